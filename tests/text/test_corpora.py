"""The labelled corpora, and the examples inside the bundled lexicons."""

import json

import pytest

from nlp_pheno.definitions.loading import bundled_lexicons, bundled_rules, load_lexicon
from nlp_pheno.text.assertion.marks import Marks
from nlp_pheno.workbench.cases import reading_at
from nlp_pheno.workbench.checking import example_fault
from tests.extracts import CORPORA

CASES = [
    json.loads(line)
    for path in sorted(CORPORA.glob("*.jsonl"))
    for line in path.read_text(encoding="utf-8").splitlines()
]
# For each field, the cases in which it is known to be misread. Remove a case when a rule fixes it.
MISREAD = {
    "status": """
        clause18 clause54 clause163 clause207 clause302 clause424 clause425 clause437 clause443 clause487 clause506
        clause512 clause514 clause516 clause655 clause682 clause696 clause727 clause813 clause831 clause848 clause861
        clause868 clause901 clause908 clause913 clause915 clause929 clause934 clause962 clause977 clause992 clause993
        clause1003 clause1016 clause1076 clause1096 clause1110 clause1127 clause1129 clause1133 clause1141 clause1309
        clause1332 clause1445 clause1453 clause1455 clause1468 clause1498 clause1545 clause1749 clause1760 clause1764
        clause1831 clause1860 clause1882 clause1894 clause1904 clause1907 clause2005 clause2013 clause2023 clause2036
        clause2041 clause2047 clause2082 clause2091 clause2106 clause2108 clause2127 clause2187 clause2189 clause2196
        clause2199 clause2204 clause2208 clause2217 clause2221 clause2240 clause2249 clause2270 clause2300 clause2303
        clause2305 clause2309 clause2334 clause2336 clause2353 clause2358 clause2364 clause2371 clause2374 clause2418
        clause2481 clause2482 clause2514 clause2536 clause2568 clause2591 clause2634 clause2657 clause2678 clause2706
        clause2769 clause2775 clause2829 clause2845 clause2882 clause2888 clause2952 fresh49 measurements-058
        measurements-122 measurements-150 third-212 fourth-019 fourth-031 fourth-048 fourth-061 fourth-067 fourth-138
        fourth-186 status-014 status-125 status-126 status-181 status-192 time-079 time-166 wording17 wording32
        wording89 wording102 wording129 wording136 wording153 wording161
    """,
    "laterality": """
        later53 later155 later193 a318 spans-065 third-037 third-050 third-086 third-099 third-119 third-148 third-189
        third-204 third-211 fourth-011 fourth-034 fourth-067 fourth-076 fourth-189 fourth-199 sections-028
        sections-029 sections-082 sections-087
    """,
    "historical": "time-018 time-071 time-122 time-138 time-156 time-165 time-166",
    "section": "sections-073",
    "value": "measurements-150",
}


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


def misread_fields(reader, case):
    found = reading_of(reader, case)
    read = {field: found.get(field) for field in MISREAD}
    read["status"] = "none" if read["status"] in (None, "excluded") else read["status"]
    read["section"] = read["section"] if read["section"] in ("iris", "lens") else "other"
    labelled = ["status"] if case["status"] == "none" else [field for field in MISREAD if field in case]
    return {field: read[field] for field in labelled if read[field] not in (case[field], *case.get("also", []))}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_corpus_case(reader, case):
    wrong = misread_fields(reader, case)
    assert wrong.keys() == {field for field, ids in MISREAD.items() if case["id"] in ids.split()}, (wrong, case)


def test_each_listed_misreading_is_one_case():
    ids = [case["id"] for case in CASES]
    assert len(set(ids)) == len(ids) and set(" ".join(MISREAD.values()).split()) <= set(ids)


def test_looking_marks_up_loses_none_that_trying_each_would_find():
    marks = bundled_rules().marks
    # Marks that are not the bundled ones, and that name no words, are all tried.
    quick, plain = Marks(marks), Marks([mark.model_copy(update={"needs": []}) for mark in marks])
    spans = [(case["text"], case["start"], case["end"], len(case["text"]), True) for case in CASES if "start" in case]
    found = [plain.first(*span) for span in spans]
    assert [quick.first(*span) for span in spans] == found
    assert {mark.id for mark in marks if mark.needs} <= {each[1].rule for each in found if each}
