"""The labelled corpora, and the examples inside the bundled lexicons."""

import json

import pytest

from nlp_pheno.definitions.loading import bundled_lexicons, load_lexicon
from nlp_pheno.workbench.cases import reading_at
from nlp_pheno.workbench.checking import example_fault
from tests.extracts import CORPORA


@pytest.mark.parametrize(
    ("name", "example"),
    [
        pytest.param(name, each, id=f"{name}: {each.text}")
        for name in bundled_lexicons()
        for each in load_lexicon(name).examples
    ],
)
def test_lexicon_example(reader, name, example):
    assert example_fault(reader(name), example) is None


def reading_of(reader, case):
    if "phenotype" not in case:
        return reader("asthma").qualify(case["text"], [(case["start"], case["end"])])[0]
    name = case["phenotype"]
    return (
        reading_at(
            reader(CORPORA / name if name.endswith(".yaml") else name).read(case["text"]),
            case["start"],
            case["end"],
            case["concept"],
        )
        or {}
    )


@pytest.mark.parametrize(
    ("corpus", "field", "floor"),
    [
        ("reported", "status", 1),
        ("reported", "section", 1),
        *[
            (corpus, field, floor)
            for corpus in ("invented", "fresh")
            for field, floor in (("status", 0.99), ("section", 1), ("laterality", 0.96), ("value", 1))
        ],
        ("measurements", "status", 0.97),
        ("measurements", "value", 0.97),
        ("measurements", "laterality", 0.96),
        ("time", "historical", 0.93),
        ("status", "status", 0.96),
        ("sections", "section", 0.96),
        ("sections", "laterality", 0.93),
        ("wordings", "status", 0.95),
        ("reports_and_notes", "status", 0.96),
        ("other_diseases", "status", 0.97),
    ],
)
def test_corpus(reader, corpus, field, floor):
    cases = [json.loads(line) for line in (CORPORA / f"{corpus}.jsonl").read_text(encoding="utf-8").splitlines()]
    cases = [case for case in cases if field == "status" or (field in case and case["status"] != "none")]
    wrong = []
    for case in cases:
        found = reading_of(reader, case)
        value = found.get(field)
        if field == "status" and value in (None, "excluded"):
            value = "none"
        if field == "section" and value not in ("iris", "lens"):
            value = "other"
        if value not in (case[field], *case.get("also", [])):
            wrong.append(case["id"])
    assert 1 - len(wrong) / len(cases) >= floor, wrong
