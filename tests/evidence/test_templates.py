"""Boilerplate is no evidence, and a real sentence is, however many patients have it."""

import pandas as pd
import pytest

from nlp_pheno import Study
from tests.extracts import GOUT, command, write_lexicon

TEMPLATES = [
    "Review of systems (circle all that apply): asthma / gout / seizures",
    "Asthma ___ Gout ___ Ulcer ___",
    "Ask your doctor about gout.",
    "Water helps against gout.",
    "- Assessment of gout (procedure)",
    "Gout, asthma, ulcer, seizures",
    "Gout O Yes O No",
    "Gout: ***",
    "Use diuretics with caution in gout.",
]


def run(tmp_path, notes, coded, more=""):
    """`notes` has each patient's text, which they have at two visits. The first `coded` patients have a code."""
    visits = pd.DataFrame({"patient_id": [f"p{n:03}" for n in range(len(notes))], "text": notes})
    visits["code"] = ["M10.9"] * coded + ["I10"] * (len(notes) - coded)
    visits = visits.merge(pd.DataFrame({"date": ["2020-01-01", "2020-06-01"]}), how="cross")
    tables = {"notes": visits.drop(columns="code"), "diagnoses": visits.drop(columns="text")}
    study = Study(tmp_path / "study")
    study.run(tables, write_lexicon(tmp_path, GOUT + more))
    return study, (study.cohort().group == "case").tolist()


@pytest.mark.parametrize("template", TEMPLATES)
def test_a_template_in_every_note_makes_nobody_a_case(tmp_path, template):
    notes = [f"Gout for {n} years.\n\n{template}" for n in range(8)] + [f"Well.\n\n{template}"] * 32
    study, cases = run(tmp_path, notes, coded=8)
    assert cases == [True] * 8 + [False] * 32
    assert study.counts().templates == {" ".join(template.lower().split()): 40}
    assert {entry.not_counted_because[:10] for entry in study.audit("p020").entries} == {"a template"}


@pytest.mark.parametrize(
    ("notes", "coded", "cases"),
    [
        pytest.param(["Water helps against gout."] * 30, 0, 0, id="nobody has the condition"),
        pytest.param(["Ask your doctor about gout."] * 4 + ["Well."] * 20, 0, 0, id="few have the advice"),
        pytest.param([f"Gout, stable. {TEMPLATES[2]}"] * 27 + [TEMPLATES[2]] * 3, 27, 27, id="most have it"),
        pytest.param(["Assessment: gout"] * 38 + ["Well."] * 2, 0, 38, id="a diagnosis of nearly everyone"),
        pytest.param(["Gout."] * 30 + ["Well."] * 2, 3, 30, id="a bare name"),
        pytest.param(["Gout flare."] * 8 + ["Gout woke him twice."] * 12 + ["Well."] * 20, 8, 20, id="statements"),
        pytest.param(["Your joint tap showed gout."] * 12 + ["Well."] * 20, 0, 12, id="a letter to the patient"),
        pytest.param(["Reason for your stay: gout"] * 12 + ["Well."] * 20, 0, 12, id="a filled-in line"),
        pytest.param(["Water helps against gout."] * 12 + ["Well."] * 30, 5, 12, id="advice that only cases get"),
    ],
)
def test_what_is_common_is_judged_by_its_wording_and_its_patients(tmp_path, notes, coded, cases):
    assert run(tmp_path, notes, coded)[1] == [True] * cases + [False] * (len(notes) - cases)


def test_the_summary_names_a_template_and_the_lexicon_can_overrule_it(tmp_path):
    notes = ["Ask your doctor about gout."] * 12 + ["Gout, stable."] + ["Well."] * 20
    assert sum(run(tmp_path, notes, 0)[1]) == 1
    study, cases = run(tmp_path, notes, 0, "templates: {count: ask your doctor about, ignore: 'Gout, stable'}")
    assert cases == [True] * 12 + [False] * 21
    pd.DataFrame({"patient_id": range(33), "text": notes}).to_csv(tmp_path / "notes.csv", index=False)
    said = command("run", tmp_path / "notes.csv", "-p", write_lexicon(tmp_path, GOUT), "-o", study.folder.path).stdout
    assert '12 patients: "ask your doctor about gout."' in said
    assert "ask your doctor" not in study.report().read_text().lower()
