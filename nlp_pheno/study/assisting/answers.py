"""The form of an answer, and the check that its quotes are in the chart. All that a model writes is untrusted."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ValidationError

from nlp_pheno.errors import printable
from nlp_pheno.study.assisting.entries import Entry
from nlp_pheno.study.assisting.prompts import Prompt, written
from nlp_pheno.study.labelling.history import LABELS, Label

# The label comes last, so that the model has looked for evidence before it decides.
SCHEMA: dict[str, object] = {
    "type": "object",
    "properties": {
        "quotes": {"type": "array", "items": {"type": "string"}, "maxItems": 3},
        "reason": {"type": "string"},
        "label": {"type": "string", "enum": list(LABELS)},
    },
    "required": ["quotes", "reason", "label"],
    "additionalProperties": False,
}
_LONGEST_REASON = 1000
# A quote with no term, code or name in it needs this many letters and digits, in two words or more.
_FEWEST_LETTERS = 12
_LOOK_ALIKES = str.maketrans('‘’“”"–—‹⟦', "'''''--<[")
_EDGE = r"(?!(?<=\w)\w|(?<=\d)\.\d|(?<=\d\.)\d)"
# A code fence, and the thoughts of a model that reasons first.
_WRAPPING = re.compile(r"\A(?:<think>.*?</think>\s*)?(?:```(?:json)?)?|```\Z", re.DOTALL)


class _Reply(BaseModel):
    label: Annotated[Label, BeforeValidator(lambda label: str(label).lower())]
    quotes: list[str]
    reason: str


@dataclass(frozen=True)
class Answer:
    """A checked answer. A void one has an empty label, and a reason in our own words."""

    label: Label | Literal[""]
    quotes: list[str]
    reason: str


def void(why: str) -> Answer:
    """An answer that does not count."""
    return Answer("", [], why)


def checked_answer(content: str, prompt: Prompt) -> Answer:
    """The model's answer if it has the right form and every quote is in what was sent of the chart, or else void."""
    try:
        reply = _Reply.model_validate_json(_WRAPPING.sub("", content.strip()))
    except ValidationError:
        return void("The answer is malformed: it is not JSON with a valid label, quotes and reason.")
    chart = _folded(prompt.chart)
    if not all(_holds(chart, _bare(quote)) for quote in reply.quotes):
        return void("A quote is not in the chart.")
    quotes = [_plain(quote) for quote in dict.fromkeys(reply.quotes) if entry_quoted(quote, prompt.entries)]
    if reply.label == "definite" and not quotes:
        return void('The label "definite" came with no quote that says anything.')
    return Answer(reply.label, quotes, _plain(reply.reason)[:_LONGEST_REASON])


def entry_quoted(quote: str, entries: Iterable[Entry]) -> Entry | None:
    """The entry that a quote is from. None for one that is trivial, or that holds only our own words."""
    words = _bare(quote)
    for entry in entries:
        head, text = _folded(f"- {entry.head}:"), _folded(entry.text)
        if _holds(text, words):
            own = words
        elif (start := _folded(written(entry)).find(words)) >= 0:
            own = words[len(head) - start :].strip()
        else:
            own = text if _bare(text) in words else ""
        is_phrase = " " in own and sum(map(str.isalnum, own)) >= _FEWEST_LETTERS
        if is_phrase or (own and any(_holds(own, name) for name in map(_bare, entry.names) if name)):
            return entry
    return None


def _holds(text: str, words: str) -> bool:
    """Whether the text has these as whole words and numbers: "symptomatic" is no quote of "asymptomatic"."""
    return words in text and bool(re.search(f"{_EDGE}{re.escape(words)}{_EDGE}", text))


def _folded(text: str) -> str:
    """Without the differences that copying makes: letter case, white space, and the shapes of quotes and dashes."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_LOOK_ALIKES).casefold().split())


def _bare(quote: str) -> str:
    return _folded(quote).strip(" .,;'")


def _plain(text: str) -> str:
    return " ".join(printable(text).split())
