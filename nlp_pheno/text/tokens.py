"""The tokenizer, and the link from a Doc back to the note that it is part of."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field

from spacy.attrs import NORM  # type: ignore[import-not-found]
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from nlp_pheno.text.grammar import Grammar
from nlp_pheno.text.mention import Mention
from nlp_pheno.text.segmentation.layout import Layout

# The norm of all white space but a single space, so that one variant of a cue covers every way to wrap it.
WRAP = "\n"
_TOKEN = re.compile(r"([^\W\d_]+|\d+(?:\.\d+)?|\s+|.)( (?!\s))?", re.DOTALL)
_PASSAGE = "nlp_pheno"


class Tokenizer:
    """Runs of letters, numbers, single signs and odd white space. Shorthand such as w/o splits the same everywhere."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab
        vocab.lex_attr_getters = {**vocab.lex_attr_getters, NORM: _norm}  # type: ignore[attr-defined]

    def __call__(self, text: str) -> Doc:
        tokens = _TOKEN.findall(text)
        return Doc(self.vocab, words=[word for word, _ in tokens], spaces=[bool(space) for _, space in tokens])


def first_norms(phrase: str, count: int) -> tuple[str, ...]:
    return tuple(_norm(word) for word, _ in _TOKEN.findall(phrase)[:count])


def _norm(word: str) -> str:
    return WRAP if word.isspace() else word.lower().replace("’", "'")


@dataclass
class Passage:
    """The part of a note that a Doc holds. `mentions` is None until terms have been looked for."""

    grammar: Grammar
    layout: Layout
    start: int
    end: int
    mentions: list[Mention] | None = None
    _token_starts: list[int] = field(default_factory=list)

    def attach(self, doc: Doc) -> Doc:
        self._token_starts = [token.idx + self.start for token in doc]
        doc.user_data[_PASSAGE] = self
        return doc

    @staticmethod
    def of(doc: Doc) -> "Passage":
        passage: Passage = doc.user_data[_PASSAGE]
        return passage

    @staticmethod
    def detach(doc: Doc) -> None:
        del doc.user_data[_PASSAGE]

    def token_from(self, position: int) -> int:
        """The first token that starts at or after a position in the note."""
        return bisect_left(self._token_starts, position)

    def span(self, doc: Doc, mention: Mention) -> Span:
        first = bisect_right(self._token_starts, mention.start) - 1
        return Span(doc, first, self.token_from(mention.end), mention.concept)

    def in_note(self, span: Span) -> tuple[int, int]:
        return span.start_char + self.start, span.end_char + self.start
