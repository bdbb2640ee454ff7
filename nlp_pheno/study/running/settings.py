"""What a run is asked for. Whatever it does not say stays as the study's last run had it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import permutations
from operator import getitem
from pathlib import Path
from typing import cast

import pyarrow.parquet as pq

from nlp_pheno.codes import SYSTEMS, system_title, systems_of
from nlp_pheno.definitions.code_sets import Codes, with_who_codes
from nlp_pheno.definitions.edits import files_hash
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.loading import BUNDLED, bundled_lexicons, load_lexicon
from nlp_pheno.errors import UserError
from nlp_pheno.readers.extract import Extract
from nlp_pheno.readers.options import Data, ReadOptions
from nlp_pheno.sources import ON_DEMAND_TABLES
from nlp_pheno.study.folder import Limits, PhenotypeFolder, StudyFolder, StudyRecord

LIBRARY = f"{BUNDLED}all"


@dataclass
class Lexicons:
    """A run's lexicons, the file or bundled name of each, and notes for the user."""

    by_name: dict[str, Lexicon] = field(default_factory=dict)
    sources: dict[str, str | None] = field(default_factory=dict)
    files_hashes: dict[str, str | None] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def choose_lexicons(study: StudyFolder, earlier: StudyRecord | None, named: Sequence[str | Path]) -> Lexicons:
    """Load the named lexicons, then the study's others. A name that the study has means its stored lexicon."""
    known = earlier.phenotypes if earlier else {}
    own = {name: folder for name in known if (folder := PhenotypeFolder(study, name)).stored_lexicon.exists()}
    if not named and not own:
        raise UserError("Say which condition with `phenotypes=`: a bundled name, such as xfs, or a YAML file.")
    chosen = Lexicons()
    named = [each for name in named for each in (bundled_lexicons() if name == LIBRARY else [name])]
    for given in (str(name) for name in named if str(name).lower() not in own):
        lexicon, bare = load_lexicon(given), given.removeprefix(BUNDLED).lower()
        if chosen.by_name.setdefault(lexicon.name, lexicon) != lexicon:
            raise UserError(f"Two different lexicons have the name {lexicon.name}. Change `name` in one of them.")
        chosen.sources[lexicon.name] = BUNDLED + bare if bare in bundled_lexicons() else str(Path(given).resolve())
        chosen.files_hashes[lexicon.name] = files_hash(given, lexicon)
    differing = {}
    for name in (name for name in own if name not in chosen.by_name):
        chosen.by_name[name], chosen.sources[name] = own[name].lexicon(), known[name].lexicon_source
        chosen.files_hashes[name] = known[name].files_hash
        source = known[name].lexicon_source or BUNDLED + name
        if _differs(source, chosen.by_name[name]):
            differing[name] = source
    if len(bundled := [name for name, source in differing.items() if source == BUNDLED + name]) > 1:
        chosen.notes.append(
            f"{', '.join(bundled)} keep the study's lexicons. To change one to the bundled lexicon, give "
            f'`phenotypes="{BUNDLED}NAME"`.'
        )
        differing = {name: source for name, source in differing.items() if name not in bundled}
    for name, source in differing.items():
        chosen.notes.append(f'{name} keeps the study\'s lexicon. To change to {source}, give `phenotypes="{source}"`.')
    return chosen


def _differs(source: str, lexicon: Lexicon) -> bool:
    try:
        return load_lexicon(source) != lexicon
    except UserError:
        return Path(source).exists()


def code_system_notes(lexicons: Mapping[str, Lexicon], extract: Extract) -> Iterator[str]:
    """Warn of each lexicon that lacks the codes of an ICD revision that the extract has."""
    for name, lexicon in lexicons.items():
        lists = {"exclude_codes": lexicon.exclude_codes} | {own: g.codes for own, g in lexicon.all_code_groups.items()}
        for system, other in permutations(("icd9cm", "icd10cm")) if {"icd9cm", "icd10cm"} <= {*extract.systems} else ():
            if lacking := [own for own, codes in lists.items() if codes.get(other) and not codes.get(system)]:
                yield f"The extract has {system_title(system)} too; {name} has no such codes for {', '.join(lacking)}."
    names = [name for name, own in lexicons.items() if own.codes.get("icd10cm") and "icd10who" not in own.codes]
    if names and "icd10who" in extract.systems:
        yield (
            f"The extract has the WHO's ICD-10, and {'each of ' * (len(names) > 1)}{', '.join(names)} has no "
            "`icd10who` codes. Only its ICD-10-CM codes of up to four characters were looked for there. Add its own to "
            "the lexicon."
        )


def check_value_sets(lexicons: Mapping[str, Lexicon], extract: Extract, folder: Path) -> None:
    """Refuse a value set whose table is in the extract, but in other code systems than its own."""
    for name, lexicon in lexicons.items():
        for place in lexicon.from_value_sets:
            steps = place.split(".")
            codes = cast(Codes, reduce(getitem, steps, lexicon.model_dump()))
            own = {system for system, listed in with_who_codes(codes).items() if listed}
            tables = {known.tables[0] for system, known in SYSTEMS.items() if system in own}
            used = _systems_used(extract, folder, tables)
            concept = lexicon.concepts.get(lexicon.main_concept if place == "codes" else steps[-2:][0])
            # Drugs and lab results are found by their names too.
            is_named = concept and concept.has_wordings and tables & used.keys() & set(ON_DEMAND_TABLES)
            if (
                used
                and not is_named
                and own.isdisjoint([*extract.systems, *(s for each in used.values() for s in each)])
            ):
                has = "; ".join(f"{table} have {_titles(systems) or 'no'} codes" for table, systems in used.items())
                raise UserError(
                    f"The value set under `{place}` in {name} can match nothing: it has {_titles(own & codes.keys())} "
                    f"codes, and the extract's {has}. Under `vocabulary`, give the folder of OMOP's CONCEPT.csv and "
                    "CONCEPT_RELATIONSHIP.csv, which map standard concepts to source codes; or correct its `system`; "
                    "or list codes of the extract's system beside it."
                )


def _systems_used(extract: Extract, folder: Path, tables: set[str]) -> dict[str, set[str]]:
    """The code systems of each of these tables that the extract has. A problem list counts among the diagnoses."""
    used: dict[str, set[str]] = {}
    for table, paths in extract.paths(folder).items():
        if table in tables and table in ON_DEMAND_TABLES:
            batches = (batch for path in paths for batch in pq.ParquetFile(path).iter_batches(columns=["system"]))
            used[table] = {system for batch in batches for system in batch[0].unique().to_pylist() if system}
        elif ("diagnoses" if table == "problems" else table) in tables and (
            systems := set(extract.systems).intersection(systems_of(table))
        ):
            used[table] = systems
    return used


def _titles(systems: set[str]) -> str:
    return " and ".join(system_title(system) or system for system in sorted(systems))


def keep_limits(given: Limits, earlier: StudyRecord | None) -> Limits:
    """The given limits, with the last run's for any that are not given."""
    return Limits.parse(**dict(earlier.limits if earlier else given) | given.model_dump(exclude_none=True))


def keep_options(given: ReadOptions, earlier: StudyRecord | None, data: Data) -> ReadOptions:
    """The given options, filled in from the last run. Another extract inherits no date order or encoding."""
    given = replace(given, mapping=given.mapping and given.mapping.resolve())
    if not earlier or not isinstance(data, str | Path):
        return given
    old = earlier.options
    if old.mapping and not given.mapping and not old.mapping.is_file():
        raise UserError(f"The study's mapping, {old.mapping}, is gone. Give `mapping=`, or `reset=True` to use none.")
    if not Path(data).exists() or Path(earlier.extract.origin).resolve() != Path(data).resolve():
        old = ReadOptions(old.mapping)
    return ReadOptions(
        given.mapping or old.mapping,
        given.date_order or old.date_order,
        given.encoding or old.encoding,
    )
