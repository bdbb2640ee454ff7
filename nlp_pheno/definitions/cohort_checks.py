"""Mistakes that show only in a whole lexicon: a selection that can find nothing, or a row that fits no table."""

from collections.abc import Iterator

from nlp_pheno.definitions.features import VALUE_MEASURES
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.mistakes import nearest
from nlp_pheno.definitions.selections import Selection
from nlp_pheno.definitions.sources import Location, Mistake, Sourced
from nlp_pheno.tables import NATIVE


def check_cohort(lexicon: Lexicon, source: Sourced) -> Iterator[Mistake]:
    for location, message in (*_criteria(lexicon), *_features(lexicon), *_example_patients(lexicon)):
        path = ".".join(step for step in location if isinstance(step, str))
        yield Mistake(source.find(location), f"{path}: {message}")


def _criteria(lexicon: Lexicon) -> Iterator[tuple[Location, str]]:
    for location, selection in lexicon.cohort.selections():
        possible = lexicon.sources_of(Selection(concept=selection.concept))
        if selection.source and not possible & set(selection.source):
            names = " or ".join(selection.concept or lexicon.defining)
            yield (*location, "source"), f"{names} cannot come from there; choose from {', '.join(sorted(possible))}"
        if selection.value:
            yield from _not_measured(lexicon, selection, location, "`value`")


def _features(lexicon: Lexicon) -> Iterator[tuple[Location, str]]:
    for name, feature in lexicon.features.items():
        if feature.measure in VALUE_MEASURES or feature.value:
            key = "`value`" if feature.value else f"`measure: {feature.measure}`"
            yield from _not_measured(lexicon, feature, ("features", name), key)


def _not_measured(lexicon: Lexicon, selection: Selection, at: Location, key: str) -> Iterator[tuple[Location, str]]:
    for name in selection.concept or lexicon.defining:
        if name not in lexicon.measurements:
            yield at, f"{key} needs a measurement, which `{name}` is not; {nearest(name, lexicon.measurements)}"


def _example_patients(lexicon: Lexicon) -> Iterator[tuple[Location, str]]:
    if lexicon.example_patients and not lexicon.case_criterion:
        yield ("example_patients",), "no model can be fitted on these; add `cases` under `cohort`"
    columns: dict[str, set[str]] = {
        name: set(schema.names) - {"patient_id", "shard", "row"} for name, schema in NATIVE.items() if name != "labels"
    }
    columns["notes"].add("text")
    for number, patient in enumerate(lexicon.example_patients):
        for table, rows in patient.rows.items():
            at = ("example_patients", number, "rows", table)
            if table not in columns:
                yield at, f"unknown table; {nearest(table, columns)}"
                continue
            for index, row in enumerate(rows):
                for column in row.keys() - columns[table]:
                    yield (*at, index, column), f"unknown column; {nearest(column, columns[table])}"
                if isinstance(row.get("code"), float):
                    yield (*at, index, "code"), "YAML reads this as a number; write it in quotes"
