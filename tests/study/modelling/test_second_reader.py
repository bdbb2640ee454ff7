"""What a language model's answers do in `sample`, `validate`, `train` and the report."""

import json
import zlib

import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

from nlp_pheno import Study
from nlp_pheno.errors import UserError
from nlp_pheno.study.labelling.charts import trained_on
from nlp_pheno.study.labelling.labels import verdicts
from nlp_pheno.study.labelling.model_labels import ModelLabel, store_model_labels
from nlp_pheno.study.modelling.first_phase import choose_for_model
from nlp_pheno.study.modelling.model_agreement import model_agreement
from nlp_pheno.study.modelling.model_files import read_training
from nlp_pheno.study.modelling.sampling import draw_sample
from nlp_pheno.study.modelling.validating import validate
from tests.models.clinic import CHILD, copy_of_clinic

clinic = pytest.fixture(copy_of_clinic)


def assist(clinic, charts, selection="bands", model="reader", says=None):
    """Store answers, which tell the truth unless `says` gives them."""
    says = says or (lambda patient: "definite" if clinic.truth[patient] else "no")
    answers = {patient: says(patient) for patient in choose_for_model(clinic.folder, charts, selection)}
    store_model_labels(clinic.folder, [ModelLabel(*each, [], "", model, "0123abcd") for each in answers.items()])
    return pd.Series(answers)


def at_random(patient):
    return ("definite", "no", "no", "definite", "")[zlib.crc32(patient.encode()) % 5]


def review(clinic, charts):
    sample = draw_sample(clinic.folder, charts, "validation")
    ids = [chart.patient_id for chart in sample.charts]
    clinic.command("labels", "--import", clinic.labels(ids), "--reviewer", "ann")
    return sample, ids


def with_many_false_cases(clinic):
    """A cohort of everyone with a code, half of whom are no cases."""
    clinic.lexicon.write_text(clinic.lexicon.read_text().replace("{codes: 2}", "{codes: 1}"))
    clinic.run()
    clinic.command("train", "--model", "rule")
    return clinic.truth[clinic.coded].mean()


def test_disagreements_are_drawn_more_often_and_weighted_back(clinic):
    true_ppv = with_many_false_cases(clinic)
    assist(clinic, 5000)
    sample, ids = review(clinic, 80)
    chance = {clinic.truth[each.patient_id]: each.chance for each in sample.charts if each.patient_id in clinic.coded}
    assert chance[False] > 1.2 * chance[True]
    assert clinic.truth[[patient for patient in ids if patient in clinic.coded]].mean() < true_ppv - 0.05
    # A faultless model that read everyone leaves strata of one class each, and so no error.
    found = validate(clinic.folder)
    assert found.accuracy.measures["ppv"].value == pytest.approx(true_ppv)
    assert "two phases" in found.design

    assist(clinic, 5000, model="another", says=at_random)
    assert validate(clinic.folder).accuracy == found.accuracy
    others = clinic.labels(sorted(set(clinic.truth.index) - {*ids})[:200])
    clinic.command("labels", "--import", others, "--for", "validation")
    mixed = validate(clinic.folder)
    assert mixed.accuracy.measures["ppv"].value == pytest.approx(true_ppv)
    assert "not drawn" in mixed.design


def test_answers_change_no_figure_of_a_sample_that_was_drawn_before_them(clinic):
    _, ids = review(clinic, 60)
    before = validate(clinic.folder)
    answers = assist(clinic, 5000, says=at_random)[ids]
    found = validate(clinic.folder)
    changed = {"time", "model_agreement"}
    assert found.model_dump(exclude=changed) == before.model_dump(exclude=changed)

    (reader,) = found.model_agreement
    said = answers[answers != ""] == "definite"
    truth = clinic.truth[said.index]
    assert (reader.answers, reader.without_label) == (899, 60 - len(said))
    assert (reader.missed, reader.added) == ((truth & ~said).sum(), (said & ~truth).sum())
    assert reader.agreement.kappa.value == pytest.approx(cohen_kappa_score(truth, said))
    assert f"agreed with people on {(truth == said).sum()} of {len(said)} charts" in clinic.command("validate")
    methods = (Study(clinic.study).report().with_name("report") / "methods.txt").read_text()
    assert "model-labelled by the language model reader (prompt hash 0123abcd)" in methods
    assert f"agreement with people was {(truth == said).mean():.0%}" in methods


def test_possible_counts_alike_for_both_readers_and_each_model_is_judged_apart(clinic):
    people = {"0001": "possible", "0002": "no", "0003": "undetermined", "0004": "definite"}
    clinic.command("labels", "--import", clinic.labels(list(people), label=list(people.values())))
    said = [("0001", "definite", "a"), ("0002", "possible", "a"), ("0003", "no", "a"), ("0004", "undetermined", "b")]
    store_model_labels(clinic.folder, [ModelLabel(patient, label, [], "", model) for patient, label, model in said])
    for possible, agreed_alone in (("non-case", 0), ("case", 1)):
        a, b = model_agreement(clinic.folder, verdicts(clinic.folder), ["0001"], possible)
        assert (a.agreement.charts, a.agreement.agreed, a.added, a.missed) == (2, 1, 1, 0)
        assert a.on_validation_charts.agreed == agreed_alone
        assert (b.without_label, b.agreement) == (1, None)


def test_after_any_history_a_review_of_every_chart_gives_the_truth(clinic):
    review(clinic, 20)
    assist(clinic, 40, "uncertain", says=at_random)
    assist(clinic, 150, "cases", says=at_random)
    assert review(clinic, 40)[0].is_two_phase
    clinic.command("score", "--threshold", "0.1")
    assist(clinic, 400, model="another")
    review(clinic, 60)
    partway = validate(clinic.folder).accuracy
    review(clinic, 5000)
    found = validate(clinic.folder).accuracy
    truth, predicted = clinic.truth.drop(CHILD), clinic.scores().predicted.drop(CHILD).astype(bool)
    assert (partway.patients, partway.charts, partway.predicted) == (899, 120, predicted.sum())
    for measure, value in (("ppv", truth[predicted].mean()), ("sensitivity", predicted[truth].mean())):
        assert (found.measures[measure].low, found.measures[measure].high) == pytest.approx((value, value))
        assert partway.measures[measure].low <= value <= partway.measures[measure].high


def test_patients_who_join_later_take_no_answer_from_others(clinic):
    with_many_false_cases(clinic)
    assist(clinic, 5000)
    review(clinic, 80)
    for name, table in (("patients", clinic.patients), ("diagnoses", clinic.diagnoses)):
        copies = table[table.patient_id.isin(clinic.truth[clinic.truth].index)]
        pd.concat([table, copies.assign(patient_id="new" + copies.patient_id)]).to_csv(
            clinic.data / f"{name}.csv", index=False
        )
    clinic.run()
    cases = clinic.truth[clinic.coded].sum()
    clinic.truth = pd.concat([clinic.truth, clinic.truth[clinic.truth].add_prefix("new")])
    review(clinic, 200)
    found = validate(clinic.folder)
    assert found.accuracy.measures["ppv"].value == pytest.approx(2 * cases / (len(clinic.coded) + cases), abs=0.02)
    assert "until `assist` is rerun" in " ".join(found.notes)
    with pytest.warns(UserWarning, match="until `assist` is rerun"):
        Study(clinic.folder.study.path).sample(charts=5, purpose="validation")


def test_training_on_answers_is_asked_for_and_spares_validation(clinic):
    with pytest.raises(UserError, match="--with-model-labels needs 10 model-labelled charts"):
        clinic.command("train", "--with-model-labels")
    before = clinic.scores()
    # This model takes any code for the condition.
    answers = assist(clinic, 5000, says=lambda patient: "definite" if patient in clinic.coded else "no")
    assert Study(clinic.study).train().set_index("patient_id").score.dropna().sort_index().equals(before.score.dropna())
    _, early = review(clinic, 40)
    assert "model-labelled charts" in clinic.command("train", "--with-model-labels")
    assert clinic.scores().probability.sum() > before.probability.sum()

    trained = trained_on(clinic.folder, read_training(clinic.folder).model_id)
    _, later = review(clinic, 5000)
    assert 0.4 < len(trained) / len(answers) < 0.55 and len(later) > 300
    assert not trained & {*early, *later}
    assert json.loads(clinic.command("validate", "--format", "json"))["charts"] == len(early) + len(later)
    page = Study(clinic.study).report().read_text()
    assert f"{len(trained)} model-labelled charts from the language model reader" in page


def test_a_report_names_a_model_before_validation_and_hides_a_small_count(clinic):
    assist(clinic, 5000, says=lambda patient: "definite" if clinic.truth[patient] and patient > "0030" else "no")
    assert "has not been measured" in Study(clinic.study).report().read_text()
    review(clinic, 5000)
    validate(clinic.folder)
    assert "agreement with people was at least 98%." in Study(clinic.study).report().read_text()


@pytest.mark.parametrize(("design", "read"), [("above-threshold", 5000), ("bands", 5000), ("bands", 200)])
def test_training_on_the_disagreements_does_not_hide_them_from_validation(clinic, design, read):
    ppv = with_many_false_cases(clinic)
    said = assist(clinic, read)
    wrong = [patient for patient in clinic.coded if said.get(patient) == "no"]
    clinic.command("labels", "--import", clinic.labels(wrong), "--reviewer", "ann", "--for", "training")
    with pytest.raises(UserError, match="cannot stand for the rest"):
        validate(clinic.folder)
    ids = [chart.patient_id for chart in draw_sample(clinic.folder, 60, "validation", design).charts]
    clinic.command("labels", "--import", clinic.labels(ids), "--reviewer", "ann")
    found = validate(clinic.folder)
    estimate = found.accuracy.measures["ppv"]
    assert estimate.value == pytest.approx(ppv, abs=1e-9 if read > 1000 else 0.1) and estimate.low <= ppv + 1e-9
    assert found.charts == 60 and f"wrong more often in {len(wrong)} charts" in " ".join(found.notes)


def test_picked_charts_that_the_cohort_has_right_raise_no_figure(clinic):
    with_many_false_cases(clinic)
    right = [patient for patient in clinic.coded if clinic.truth[patient]]
    clinic.command("labels", "--import", clinic.labels(right), "--reviewer", "ann", "--for", "training")
    review(clinic, 60)
    found = validate(clinic.folder)
    assert found.accuracy.measures["ppv"].value == 0 and "understate" in " ".join(found.notes)


def test_answers_whose_errors_follow_the_evidence_do_not_overrule_people(clinic):
    ids = [chart.patient_id for chart in draw_sample(clinic.folder, 100, "training").charts]
    clinic.command("labels", "--import", clinic.labels(ids), "--reviewer", "ann")
    assist(clinic, 5000)
    assert "model-labelled charts" in clinic.command("train", "--with-model-labels")
    before = clinic.scores()
    assist(clinic, 5000, says=lambda patient: "definite" if patient in clinic.coded else "no")
    with pytest.raises(UserError, match=r"non-cases that people labelled.*would pass for truth"):
        clinic.command("train", "--with-model-labels")
    assert clinic.scores().equals(before)


def test_labelling_only_a_samples_disagreements_is_refused_also_after_a_new_run(clinic):
    with_many_false_cases(clinic)
    ids = [chart.patient_id for chart in draw_sample(clinic.folder, 150, "validation", "above-threshold").charts]
    said = assist(clinic, 5000)
    chosen = {*ids[:20], *(patient for patient in ids if said[patient] == "no")}
    clinic.command("labels", "--import", clinic.labels(sorted(chosen)), "--reviewer", "ann")
    clinic.lexicon.write_text(clinic.lexicon.read_text() + "\ntitle: gouty arthritis\n")
    clinic.run()
    with pytest.raises(UserError, match="Label the rest of the sample"):
        validate(clinic.folder)


def test_labels_on_a_good_models_mistakes_do_not_discredit_it(clinic):
    said = assist(clinic, 5000, says=lambda p: "definite" if clinic.truth[p] != p.endswith("00") else "no")
    picked = [patient for patient in said.index if patient.endswith("00")] + list(said.index[1:12])
    clinic.command("labels", "--import", clinic.labels(picked), "--reviewer", "ann", "--for", "training")
    assert "to check their error rates" in " ".join(clinic.command("train", "--with-model-labels").split())
