"""Which heading a title is, as medspaCy's Sectionizer finds it. The layout asks only where a heading could stand."""

import functools
from collections.abc import Mapping
from typing import Any

from nlp_pheno.definitions.rules import Heading


class Titles:
    """A Sectionizer with our headings, which reads each distinct title once."""

    def __init__(self, headings: Mapping[str, Heading]) -> None:
        self._headings = headings
        self._words = {word for title in headings for word in title.split()}
        self._matched = functools.lru_cache(maxsize=50_000)(self._match)

    def heading(self, title: str) -> Heading | None:
        """The heading that matches all of a title, which is given as words in lower case."""
        # A title with any other word cannot match, and would only grow spaCy's vocabulary.
        return self._matched(title) if title and self._words.issuperset(title.split()) else None

    def _match(self, title: str) -> Heading | None:
        doc = self._sectionizer(self._sectionizer.nlp.make_doc(title))
        first = doc._.sections[0]
        return first.rule.metadata["heading"] if first.title_span == (0, len(doc)) else None

    @functools.cached_property
    def _sectionizer(self) -> Any:
        """Made late, so that a run with no text to read never loads spaCy."""
        from spacy.language import Language  # noqa: PLC0415
        from spacy.tokens import Doc  # noqa: PLC0415

        from nlp_pheno.text.medspacy_import import Sectionizer, SectionRule  # noqa: PLC0415

        nlp = Language(create_tokenizer=lambda nlp: lambda title: Doc(nlp.vocab, title.split()))
        sectionizer = Sectionizer(nlp, rules=None, phrase_matcher_attr="ORTH", span_attrs=None)
        sectionizer.add([SectionRule(title, h.section, metadata={"heading": h}) for title, h in self._headings.items()])
        return sectionizer
