"""A language model's answers in the fit: which it takes, and whether people's labels bear out their error rates."""

import numpy as np

from nlp_pheno import late
from nlp_pheno.arrays import Array
from nlp_pheno.models.latent_class.fitting import MISLABELLED
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.charts import Charts
from nlp_pheno.study.labelling.labels import verdicts
from nlp_pheno.study.labelling.model_labels import ModelLabel, outdated_notes
from nlp_pheno.study.labelling.model_training import training_answers
from nlp_pheno.study.labelling.samples import samples
from nlp_pheno.study.modelling.methods.base import CannotFit
from nlp_pheno.study.modelling.model_inputs import ModelInputs
from nlp_pheno.study.population import Population
from nlp_pheno.validation.results import ModelLabelsUsed

_FEWEST = 10
_BY_CHANCE = 0.001
_UNCHECKED = (
    "Too few charts that were chosen without regard to the answers have a person's label, to check their error rates. "
    'Draw and label training charts, and have `assist` read them with `design="labelled"`.'
)


def answers_to_fit(
    inputs: ModelInputs, population: Population, labelled: list[str], charts: Charts
) -> list[ModelLabel]:
    answers = training_answers(inputs.folder, population, set(labelled), charts.set_aside)
    if len(answers) < _FEWEST:
        more = "Half of the patients are kept for validation. Have more read with `assist`."
        (why,) = outdated_notes(inputs.folder) or [more]
        raise CannotFit(
            f"`with_model_labels=` needs {_FEWEST} model-labelled charts that may train, and there are "
            f"{len(answers)}. {why}"
        )
    return answers


def answers_used(answers: list[ModelLabel], accuracy: Array) -> ModelLabelsUsed | None:
    if not answers:
        return None
    readers = sorted({(answer.model, answer.prompt_hash) for answer in answers})
    return ModelLabelsUsed(readers=readers, answers=len(answers), specificity=accuracy[0], sensitivity=accuracy[1])


def not_picked_by_answer(folder: PhenotypeFolder, answers: list[ModelLabel]) -> list[str]:
    """The patients whom `sample` drew, or a person labelled before the model answered. Others may be its mistakes."""
    if not answers:
        return []
    labelled, drawn = verdicts(folder), {chart.patient_id for sample in samples(folder) for chart in sample.charts}
    first = {patient: min(entry.time for entry in found.entries) for patient, found in labelled.items()}
    return [a.patient_id for a in answers if a.patient_id in drawn or first.get(a.patient_id, a.time) < a.time]


def check_error_rates(labels: Array, said: Array, accuracy: Array) -> list[str]:
    """Refuse answers that err far more often, where people have read too, than the fit believes. Returns notes.

    The fit takes their errors to be unrelated to the evidence. Those that follow it would pass for truth.
    """
    both = ~np.isnan(labels + said)
    for is_case, right in enumerate(accuracy):
        own = both & (labels == is_case)
        wrong, charts = int((said[own] != is_case).sum()), int(own.sum())
        if late.stats.binom.sf(wrong - 1, charts, min(1 - right + MISLABELLED, 1)) < _BY_CHANCE:
            raise CannotFit(
                f"The language model was wrong on {wrong} of the {charts} {'cases' if is_case else 'non-cases'} that "
                f"people labelled, where the fit would have it wrong on {1 - right:.0%}. Its errors follow the "
                "evidence, and would pass for truth. Train without `with_model_labels=`."
            )
    return [_UNCHECKED] if len(accuracy) and both.sum() < _FEWEST else []
