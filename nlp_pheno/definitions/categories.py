"""A concept's categories, such as its stages, and the SQL that selects findings by them.

A finding's `category` lists names. Those of different axes all hold. Several of one axis mean a range, or that the
sides or the sources differ.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from nlp_pheno.codes import ALONE, pattern_regex, stored
from nlp_pheno.definitions.base import Definition, Name, OneOrMore
from nlp_pheno.definitions.code_sets import Codes, by_system, has_code
from nlp_pheno.definitions.phrases import Neighbour, Phrase, expand
from nlp_pheno.sql import literal
from nlp_pheno.tables import UNDATED_ENCOUNTER

SEPARATOR = ", "
_LISTED = f"string_split(coalesce(category, ''), '{SEPARATOR}')"


def _check_name(name: str) -> str:
    if not name.strip() or re.search("[,.]", name):
        raise ValueError("is no name for a category, which holds no comma or full stop")
    return name


def _check_wording(phrase: str) -> str:
    if not all(any(map(str.isalnum, wording)) for wording in expand(phrase) or [""]):
        raise ValueError("can never match, as it has no letter or digit")
    return phrase


def _as_text(value: Any) -> Any:
    return str(value) if type(value) is int else value


CategoryName = Annotated[str, BeforeValidator(_as_text, json_schema_input_type=str | int), AfterValidator(_check_name)]


class Category(Definition):
    """A stage, grade, severity or status. A plain list stands for its `terms`."""

    terms: OneOrMore[Annotated[Phrase, AfterValidator(_check_wording)]] = Field(default=[])
    """Wordings that stand beside a mention, or inside it."""
    codes: Codes = Field(default=Codes())
    """The codes that state it. They are the concept's codes too."""
    axis: Name | None = None
    """Categories of one axis are alternatives. Those with no axis share one."""
    not_for: OneOrMore[Neighbour] = Field(default=[])
    """The concept's terms that hold one of these words never take it."""


def _as_category(value: Any) -> Any:
    return {"terms": value} if isinstance(value, list | str) else value


ListedCategory = Annotated[Category, BeforeValidator(_as_category, json_schema_input_type=Category | list[str] | str)]
Categories = Mapping[str, Category]


def added_codes(categories: Categories, known: Mapping[str, list[str]]) -> dict[str, list[str]]:
    """The categories' codes that these patterns do not already cover, by system."""
    added = defaultdict(list)
    for category in categories.values():
        for system, patterns in by_system(category.codes).items():
            covers = re.compile("|".join(pattern_regex(pattern, system) for pattern in known.get(system, [])))
            for pattern in patterns:
                if not covers.fullmatch(stored(pattern.removesuffix(ALONE), system)):
                    added[system].append(pattern)
    return added


def category_of_code(concepts: Mapping[str, Categories], with_wording: bool = False) -> str:
    """SQL for what a row's code states. `with_wording` adds the names in its column `category`."""
    cases = ""
    for concept, categories in concepts.items():
        names = []
        for name, category in categories.items():
            is_worded = f"list_contains({_LISTED}, {literal(name)})" if with_wording else "false"
            names.append(f"CASE WHEN {has_code(category.codes)} OR {is_worded} THEN {literal(name)} END")
        cases += f"WHEN {literal(concept)} THEN nullif(concat_ws('{SEPARATOR}', {', '.join(names)}), '') "
    return f"CASE concept {cases}END" if cases else "NULL::VARCHAR"


class CategoryChoice:
    """SQL on findings or observations for a selection's `category`. With no names, everything fits."""

    def __init__(self, concepts: Mapping[str, Categories], wanted: list[str]) -> None:
        self._concepts, self._wanted = concepts, wanted

    def fits(self, counts: str | None = None) -> str:
        """Whether a row has a wanted category: null if it states none, or a range that is wanted only in part.

        Given `counts`, a row that states none gives way to one that does and counts, at its encounter and on its
        side. That takes a window function.
        """
        if not self._wanted:
            return "true"
        cases, wanted = "", _list(self._wanted)
        for concept in self._concepts:
            tests = []
            for stated in self._stated(concept):
                test = f"WHEN len({stated}) > 0 THEN CASE WHEN list_has_all({wanted}, {stated}) THEN true "
                test += f"WHEN NOT list_has_any({wanted}, {stated}) THEN false END"
                if counts:
                    test += f""" WHEN encounter_id IS DISTINCT FROM '{UNDATED_ENCOUNTER}'
                        AND bool_or(len({stated}) > 0 AND {counts})
                            OVER (PARTITION BY patient_id, encounter_id, date, concept, laterality) THEN false"""
                tests.append(f"CASE {test} END")
            cases += f"WHEN {literal(concept)} THEN {' OR '.join(tests) or 'NULL::BOOLEAN'} "
        return f"(CASE concept {cases}END)"

    def is_stated(self) -> str:
        """Whether a row has a category, wanted or not, on an axis that is asked about."""
        tests = [f"concept = {literal(c)} AND len({stated}) > 0" for c in self._concepts for stated in self._stated(c)]
        return f"({' OR '.join(tests)})"

    def _stated(self, concept: str) -> Iterator[str]:
        """For each axis that is asked about, the list of a row's categories on it."""
        categories = self._concepts[concept]
        for axis in dict.fromkeys(categories[name].axis for name in self._wanted if name in categories):
            yield f"list_intersect({_LISTED}, {_list(name for name, own in categories.items() if own.axis == axis)})"


def _list(names: Iterable[str]) -> str:
    return f"[{', '.join(map(literal, names))}]"
