import json
from math import exp

import pytest

from nlp_pheno import Study
from nlp_pheno.simulate import write_extract as simulate
from tests.extracts import GOUT, command, write_extract, write_lexicon


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("audit")
    data = write_extract(
        folder / "data",
        notes=[
            "patient_id|note_id|date|text",
            "-07|n2|2021-01-01|Well. Gout \x1b[2J again.",
            "-07|n1|2019-01-01|Denies gout.",
        ],
        diagnoses=["patient_id|date|code", "-07|2020-01-01|m109"],
        problems=["patient_id|date|text", "-07|2020-01-01|Podagra", "-07|2020-02-01|FH: gout"],
    )
    Study(folder / "study").run(data, write_lexicon(folder, GOUT))
    return folder / "study"


def test_entries_come_in_date_order_with_the_rejected_ones(study):
    entries = json.loads(command("audit", study, "-07", "--format", "json").stdout)["entries"]
    assert [
        (e["date"], e["source"], e["status"], e["code"] or e["text"] or e["wording"], e["cue"]) for e in entries
    ] == [
        ("2019-01-01", "text", "negated", "gout", "Denies"),
        ("2020-01-01", "billing", "affirmed", "M10.9", None),
        ("2020-01-01", "problem_list", "affirmed", "Podagra", None),
        ("2020-02-01", "problem_list", "family", "gout", "FH"),
        ("2021-01-01", "text", "affirmed", "Gout", None),
    ]
    assert entries[2]["encounters"] == 2


def test_the_text_quotes_sentences_and_names_rule_and_cue(study):
    text = command("audit", study, "-07", "-p", "gout").stdout
    assert '"Denies [gout]."' in text and 'negated: rule negation.denies, cue "Denies"' in text
    assert "\x1b" not in text


def test_an_unknown_patient(study):
    result = command("audit", study, "7")
    assert result.exit_code == 2 and "no patient '7'" in result.stderr


@pytest.fixture(scope="module")
def simulated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("simulated")
    simulate(folder / "data", patients=800, seed=1)
    study = Study(folder / "study")
    study.run(folder / "data", "xfs")
    return study


def test_contributions_add_up_to_the_log_odds(simulated):
    for row in simulated.train().nlargest(5, "score").itertuples():
        audit = simulated.audit(row.patient_id)
        total = audit.baseline + sum(part.contribution for part in audit.contributions)
        assert 1 / (1 + exp(-total)) == pytest.approx(row.probability)
        for part in audit.contributions:
            if part.name.endswith("_share"):
                behind = sum(entry.encounters for entry in audit.entries if part.name in entry.terms)
                assert (behind > 0) == (part.value > 0)


def test_every_code_weight_leads_to_its_entries(simulated):
    scores = simulated.train(model="fellegi-sunter", with_text=True, pairs=True, repeats=True, pooled=True)
    audit = simulated.audit(scores.nlargest(1, "score")["patient_id"].item())
    assert len(audit.contributions) > 5
    assert {part.name for part in audit.contributions} == {term for entry in audit.entries for term in entry.terms}
