"""Checks that need no extract: mistakes in a lexicon, risky terms, and whether its examples pass."""

import csv
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA

from nlp_pheno.definitions.categories import SEPARATOR
from nlp_pheno.definitions.lexicon import Example, Lexicon
from nlp_pheno.definitions.loading import load_sourced_lexicon
from nlp_pheno.definitions.phrases import expand
from nlp_pheno.definitions.sources import Mistake, Sourced
from nlp_pheno.sql import fetch, open_database, parquet
from nlp_pheno.study.folder import StudyFolder
from nlp_pheno.study.running.run import run
from nlp_pheno.study.running.workers import Workers
from nlp_pheno.text.matching.spelling import edit_budget, english
from nlp_pheno.text.matching.terms import is_ordinary_word
from nlp_pheno.text.reader import Reader
from nlp_pheno.workbench.cases import reading_at
from nlp_pheno.workbench.code_checks import check_codes

_MOST_LOOK_ALIKES = 6
# Every table and code system is there, so that an example is never undecided for want of one.
_FILLER: list[tuple[str, dict[str, str | float]]] = [
    ("notes", {"text": "-"}),
    ("diagnoses", {"code": "Z00.00", "system": "icd10cm"}),
    ("diagnoses", {"code": "V70.0", "system": "icd9cm"}),
    ("diagnoses", {"code": "Z00.0", "system": "icd10who"}),
    ("diagnoses", {"code": "162673000", "system": "snomed"}),
    ("procedures", {"code": "99213", "system": "cpt"}),
    ("procedures", {"code": "89.7", "system": "icd9proc"}),
    ("procedures", {"code": "4A02X4Z", "system": "icd10pcs"}),
    ("problems", {"text": "-"}),
    ("medications", {"name": "none"}),
    ("labs", {"name": "none", "value": 0}),
]


@dataclass(frozen=True)
class Check:
    """The result of checking a lexicon: warnings, failures and what its codes cover."""

    reader: Reader
    warnings: list[Mistake]
    failures: list[Mistake]
    """Examples that fail, and codes that do not exist."""
    coverage: list[str]


def check_lexicon(name: str | Path) -> Check:
    """Check a lexicon's terms, codes and examples. An invalid file raises a DefinitionError."""
    lexicon, source = load_sourced_lexicon(name)
    reader = Reader(lexicon)
    failed = [
        Mistake(source.find(["examples", index]), f'example "{example.text}": {problem}')
        for index, example in enumerate(lexicon.examples)
        if (problem := example_fault(reader, example))
    ]
    for index, problem in patient_faults(lexicon, name):
        title = lexicon.example_patients[index].title
        failed.append(Mistake(source.find(["example_patients", index]), f'patient "{title}": {problem}'))
    codes = check_codes(lexicon, source)
    slow = "has no word that every match holds, so every note is read for it"
    unscreened = [Mistake(source.find(["rules"]), f"the target rule {rule} {slow}") for rule in reader.unscreened]
    warnings = sorted([*_warnings(lexicon, source), *unscreened, *codes.siblings])
    return Check(reader, warnings, failed + codes.unknown, codes.coverage)


def example_fault(reader: Reader, example: Example) -> str | None:
    """Why a lexicon's example sentence fails, or None if it passes."""
    before, _, rest = example.text.partition("[[")
    span, _, after = rest.partition("]]")
    # A mention may have a row for each side, and the first wins.
    rows = sorted(reader.read(before + span + after), key=lambda row: row["laterality"] != example.laterality)
    found = reading_at(rows, len(before), len(before) + len(span), example.concept)
    if found is None:
        return None if example.status in ("none", "excluded") else "no term matches the span; add one under `terms`"
    if found["status"] != ("excluded" if example.status == "none" else example.status):
        because = f' (rule {found["rule"]}, cue "{found["cue"]}")' if found["rule"] else ""
        return f"read as {found['status']}{because}, not as {example.status}"
    for name in ("section", "laterality", "value"):
        if getattr(example, name) not in (None, found[name]):
            return f"the {name} is {found[name]}, not {getattr(example, name)}"
    stated = found["category"].split(SEPARATOR) if found["category"] else []
    if example.category is not None and set(example.category) != set(stated):
        return f"the category is {found['category'] or 'none'}, not {SEPARATOR.join(example.category) or 'none'}"
    return None


def _warnings(lexicon: Lexicon, source: Sourced) -> Iterator[Mistake]:
    own = {term.lower() for concept in lexicon.concepts.values() for phrase in concept.terms for term in expand(phrase)}
    words = [word for word in english() if word not in own and word.removesuffix("s") not in own]
    for name, concept in lexicon.concepts.items():
        guarded = {wording for sense in concept.other_senses for phrase in sense.terms for wording in expand(phrase)}
        all_guarded = any(not sense.terms and sense.unless for sense in concept.other_senses)
        for index, phrase in enumerate(concept.terms):
            place = source.find(["concepts", name, "terms", index])
            for term in expand(phrase) if not place.file.startswith("library/") else ():
                if risk := _risk(term, all_guarded or term in guarded, words):
                    yield Mistake(place, risk)
    if not any(lexicon.codes.values()):
        yield Mistake(source.find(["codes"]), "there are no `codes`, so billing codes give no evidence")


def _risk(term: str, is_guarded: bool, words: list[str]) -> str | None:
    """A warning if a term may match other things, or lies close to some of these real words."""
    if is_ordinary_word(term) and not is_guarded:
        return (
            f"`{term}` is also the ordinary word `{term.lower()}`, so it is found in capitals only; "
            "for notes typed all in capitals, give it `other_senses`"
        )
    if len(term) <= 3 and term.isalpha() and not is_guarded and (len(term) < 3 or term in english()):
        return f"`{term}` is short, and likely to mean other things too; give it `other_senses`"
    budget = edit_budget(term)
    close = process.extract(term.lower(), words, scorer=OSA.distance, score_cutoff=budget, limit=None) if budget else []
    if alike := sorted(word for word, _, _ in close)[:_MOST_LOOK_ALIKES]:
        return (
            f"`{term}` is within its edit budget of the real words {', '.join(alike)}, which are never "
            "matched; list any that do mean it under `terms`, and medical look-alikes under `real_words`"
        )
    return None


def patient_faults(lexicon: Lexicon, name: str | Path) -> Iterator[tuple[int, str]]:
    """Run the example patients as a study, and yield the number and result of each who is not placed as stated."""
    if not lexicon.example_patients:
        return
    with tempfile.TemporaryDirectory() as place:
        data, study = Path(place, "example_patients"), StudyFolder(Path(place, "study"))
        _write_extract(lexicon, data)
        run(study, data, [name], workers=Workers(1), with_reports=False)
        with open_database(study.work) as db:
            placed = {row["patient_id"]: row for row in fetch(db, f"FROM {parquet(study.phenotype().cohort)}")}
    for number, patient in enumerate(lexicon.example_patients):
        found = placed[f"example {number + 1}"]
        if found["group"] != patient.group:
            yield number, f"the group is {found['group']}, not {patient.group} ({found['reason']})"
            continue
        for key in ("index_date", "incident", "undecided"):
            if getattr(patient, key) not in (None, found[key]):
                yield number, f"{key} is {found[key]}, not {getattr(patient, key)}"


def _write_extract(lexicon: Lexicon, folder: Path) -> None:
    tables: dict[str, list[dict[str, str | float]]] = defaultdict(list)
    for table, row in _FILLER:
        tables[table].append({"patient_id": "nobody", "date": "2000-01-01", **row})
    for number, patient in enumerate(lexicon.example_patients, 1):
        tables["patients"] += [] if "patients" in patient.rows else [{"patient_id": f"example {number}"}]
        for table, rows in patient.rows.items():
            tables[table] += [{"patient_id": f"example {number}", **row} for row in rows]
    tables["patients"].append({"patient_id": "nobody", "age": 50})
    folder.mkdir()
    for table, rows in tables.items():
        with (folder / f"{table}.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(dict.fromkeys(column for row in rows for column in row)))
            writer.writeheader()
            writer.writerows(rows)
