"""The tokenizer, and the link from a Doc to the note that it holds."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import cast

from spacy.attrs import NORM  # type: ignore[import-not-found]
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import DummyTokenizer, registry
from spacy.vocab import Vocab

from nlp_pheno.text.grammar import Grammar
from nlp_pheno.text.mention import Mention
from nlp_pheno.text.plain_text import PlainText
from nlp_pheno.text.segmentation.layout import Layout

TOKENIZER = "nlp_pheno.Tokenizer.v1"
NOTE, SPANS = "nlp_pheno", "mentions"
# Stands for all white space but a single space, so that one variant of a cue covers every way to wrap it.
WRAP = ""
_TOKEN = re.compile(r"(?:([^\W\d_]+|\d+(?:\.\d+)?|\S)|\s+)(?: (?!\s))?")


def norms_of(text: str) -> tuple[str, ...]:
    """A text's tokens in lower case."""
    return tuple(map(str.lower, _TOKEN.findall(text)))


class Tokens:
    """The tokens that `Tokenizer` makes of a sentence, with no Doc."""

    def __init__(self, text: str) -> None:
        self.text, self.norms = text, norms_of(text)
        self._found: list[re.Match[str]] = []

    def _matches(self) -> list[re.Match[str]]:
        """Only a sentence with a cue needs offsets."""
        self._found = self._found or list(_TOKEN.finditer(self.text))
        return self._found

    def offsets(self, start: int, end: int) -> tuple[int, int]:
        """Where a range of tokens starts and ends in the text."""
        found = self._matches()
        return found[start].start(), _end(found[end - 1])

    def covering(self, start: int, end: int) -> tuple[int, int]:
        """The range of tokens that covers a span of the text."""
        found = self._matches()
        return bisect_right(found, start, key=_end), bisect_left(found, end, key=re.Match.start)


def _end(token: re.Match[str]) -> int:
    return token.end(token.lastindex or 0)


class Tokenizer(DummyTokenizer):
    """Splits text into letters, numbers, single signs and odd white space, so that w/o always splits alike."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab
        vocab.lex_attr_getters = {**vocab.lex_attr_getters, NORM: _norm}  # type: ignore[attr-defined]

    def __call__(self, text: str) -> Doc:
        tokens = list(_TOKEN.finditer(text))
        words = [token[1] or token[0] for token in tokens]
        return Doc(self.vocab, words, [token[0] != word for token, word in zip(tokens, words, strict=True)])


@registry.tokenizers(TOKENIZER)  # type: ignore[untyped-decorator]
def create_tokenizer() -> Callable[[Language], Tokenizer]:
    """The factory by which spaCy makes our tokenizer."""
    return lambda nlp: Tokenizer(nlp.vocab)


def _norm(word: str) -> str:
    return "\n" if word.isspace() else word.lower()


@dataclass
class Note:
    """What the components know of a Doc's text. `mentions` is None until terms have been looked for."""

    grammar: Grammar
    text: PlainText
    layout: Layout
    mentions: list[Mention] | None = None
    _token_starts: list[int] = field(default_factory=list)

    def attach(self, doc: Doc) -> None:
        """Keep this note in the Doc's user data, for the components that follow."""
        self._token_starts = [token.idx for token in doc]
        doc.user_data[NOTE] = self

    @staticmethod
    def of(doc: Doc) -> "Note":
        """The note that is attached to a Doc."""
        return cast(Note, doc.user_data[NOTE])

    def token_from(self, position: int) -> int:
        """The first token that starts at or after a position in the plain text."""
        return bisect_left(self._token_starts, self.text.in_stored(position))

    def tokens(self, start: int, end: int) -> tuple[int, int]:
        """The range of tokens that covers a span of the plain text."""
        return bisect_right(self._token_starts, self.text.in_stored(start)) - 1, self.token_from(end)

    def span(self, doc: Doc, mention: Mention) -> Span:
        """A mention as a spaCy Span, labelled with its concept."""
        return Span(doc, *self.tokens(mention.start, mention.end), mention.concept)
