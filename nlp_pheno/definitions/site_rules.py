"""A site's own medspaCy rules, with the keys and meanings that they have in medspaCy 1.3's JSON files."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt, model_validator

from nlp_pheno.definitions.base import Definition

CUE_CATEGORIES = ("NEGATED_EXISTENCE", "POSSIBLE_EXISTENCE", "HYPOTHETICAL", "HISTORICAL", "FAMILY")
Flag = Literal["is_negated", "is_uncertain", "is_hypothetical", "is_historical", "is_family"]
Direction = Literal["FORWARD", "BACKWARD", "BIDIRECTIONAL", "TERMINATE", "PSEUDO"]

# The token attributes that a tokenizer alone does not set.
_NOT_SET = {"POS": "a tagger", "TAG": "a tagger", "MORPH": "a tagger", "LEMMA": "a lemmatizer", "DEP": "a parser"}
_NOT_SET |= dict.fromkeys(("ENT_TYPE", "ENT_IOB", "ENT_ID", "ENT_KB_ID"), "an entity recogniser")
_NOT_SET |= dict.fromkeys(("SENT_START", "IS_SENT_START"), "a sentence splitter")
_NOT_SET["_"] = "a custom component"


def _check_pattern(pattern: Any) -> Any:
    if isinstance(pattern, str):
        try:
            matches_nothing = re.compile(pattern).fullmatch("")
        except re.error as error:
            raise ValueError(f"is a broken regular expression: {error}") from None
        if matches_nothing:
            raise ValueError("matches empty text")
    elif pattern is not None:
        if not (isinstance(pattern, list) and pattern and all(isinstance(token, dict) for token in pattern)):
            raise ValueError('must be a regular expression, or a list of tokens such as [{"LOWER": "no"}]')
        pattern = [{key.upper(): value for key, value in token.items()} for token in pattern]
        for key in (key for token in pattern for key in token if key in _NOT_SET):
            raise ValueError(f"`{key}` needs {_NOT_SET[key]}, which does not run here; list the words under LOWER")
    return pattern


_Upper = Annotated[str, AfterValidator(str.upper)]


class SiteRule(Definition):
    """What the three kinds of rule share. With no `pattern`, the `literal` is what is matched."""

    id: str
    """Set by loading: the file's name and the rule's number in it, as in `context.json#3`."""
    literal: str
    category: str = Field(min_length=1)
    pattern: Annotated[str | list[dict[str, Any]] | None, BeforeValidator(_check_pattern)] = None

    @model_validator(mode="after")
    def _has_words(self) -> Self:
        if self.pattern is None and not self.literal.strip():
            raise ValueError("has an empty `literal` and no `pattern`")
        return self


class SiteCue(SiteRule):
    """A ConTextRule."""

    category: _Upper = Field(min_length=1)
    direction: Annotated[Direction, BeforeValidator(lambda given: str(given).upper())] = "BIDIRECTIONAL"
    allowed_types: list[_Upper] | None = None
    excluded_types: list[_Upper] | None = None
    max_scope: PositiveInt | None = None
    max_targets: PositiveInt | None = None
    terminated_by: list[_Upper] | None = None

    @model_validator(mode="after")
    def _has_one_list_of_types(self) -> Self:
        if self.allowed_types is not None and self.excluded_types is not None:
            raise ValueError("has both `allowed_types` and `excluded_types`; keep one")
        return self


class SiteSection(SiteRule):
    """A SectionRule."""

    max_scope: int | None = Field(default=None, ge=0)
    parents: list[str] | None = None
    parent_required: bool = False

    @model_validator(mode="after")
    def _has_parents(self) -> Self:
        if self.parent_required and not self.parents:
            raise ValueError("has `parent_required` and no `parents`")
        return self


class SiteTarget(SiteRule):
    """A TargetRule. Its category is the name of a concept."""

    attributes: dict[Flag, bool] | None = None
