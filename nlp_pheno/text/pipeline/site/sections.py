"""A site's section rules: the titles that medspaCy's Sectionizer finds with them in a whole note."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from nlp_pheno.definitions.site_rules import SiteSection
from nlp_pheno.text.medspacy_import import Sectionizer, SectionRule
from nlp_pheno.text.pipeline.site.patterns import patterns_of


class Title(NamedTuple):
    """A section that a site's rule opens, with offsets into the plain text."""

    start: int
    title_end: int
    end: int
    rule: Any
    parent: int | None
    """Where its parent starts."""


class SiteSections:
    """medspaCy's Sectionizer with only the site's rules."""

    def __init__(self, nlp: Language, rules: Sequence[SiteSection]) -> None:
        self._sectionizer = Sectionizer(nlp, rules=None, span_attrs=None)
        # It warns of each further rule of a category that has parents.
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            for rule in rules:
                settings = rule.model_dump(exclude={"id", "pattern"}) | {"metadata": {"id": rule.id}}
                self._sectionizer.add([SectionRule(pattern=pattern, **settings) for pattern in patterns_of(rule, nlp)])

    def find(self, text: str) -> list[Title]:
        """The sections of a note, in order."""
        return titles_in(self._sectionizer(self._sectionizer.nlp.make_doc(text)), int)


def titles_in(doc: Doc, in_plain: Callable[[int], int]) -> list[Title]:
    """The sections that a Sectionizer has set on a Doc."""

    def offset(token: int) -> int:
        return in_plain(doc[token].idx if token < len(doc) else doc[-1].idx + len(doc[-1]))

    return [
        Title(
            offset(each.title_start),
            in_plain(doc[each.title_start : each.title_end].end_char),
            offset(each.body_end),
            each.rule,
            offset(each.parent.title_start) if each.parent else None,
        )
        for each in doc._.sections
        if each.rule
    ]
