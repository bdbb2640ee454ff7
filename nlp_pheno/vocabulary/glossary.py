"""The entries of `glossary.yaml`: names and wordings that no installed vocabulary has."""

import functools
from dataclasses import dataclass, field
from typing import Literal

from nlp_pheno.vocabulary.names import table

Kind = Literal["condition", "ambiguous", "procedure", "device", "social fact"]


@dataclass(frozen=True)
class Topic:
    """What a name may stand for, with its wordings as a lexicon's phrases."""

    title: str
    kind: Kind
    terms: list[str] = field(default_factory=list)
    """Wordings that mean the same as the title. A draft is found by any of them."""
    kinds: list[str] = field(default_factory=list)
    """Wordings of something narrower. They are terms, but do not name the topic."""
    names: list[str] = field(default_factory=list)
    """Names by which a draft is found, but which are too loose for terms."""
    coded_as: list[str] = field(default_factory=list)
    """What only ICD's titles call it."""
    codes: dict[str, list[str]] = field(default_factory=dict)
    """Codes whose titles do not name it."""
    other_senses: dict[str, list[str]] = field(default_factory=dict)
    """The words `before`, `after` or `near` a term that show another meaning."""
    context: list[str] = field(default_factory=list)
    """Words near which an ambiguous abbreviation is accepted."""
    others: list[str] = field(default_factory=list)
    """Other or narrower meanings of its names."""
    lacks: str = ""
    """A limit of the draft that its user must know."""
    is_ongoing: bool = False
    """Whether a procedure is a lasting treatment, and not one event."""


@functools.cache
def glossary() -> list[Topic]:
    """Every entry of the glossary."""
    return [Topic(title, kind, **keys) for kind, topics in table("glossary").items() for title, keys in topics.items()]
