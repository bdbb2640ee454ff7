"""Which of a language model's answers may train a model."""

from collections.abc import Collection

import numpy as np

from nlp_pheno.arrays import Array
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.model_labels import ModelLabel, model_labels
from nlp_pheno.study.population import Population
from nlp_pheno.validation.first_phase import permanent_numbers


def kept_for_validation(folder: PhenotypeFolder, ids: Array) -> Array:
    """A fixed random half of the patients, on whom an answer alone never trains.

    A model may have read every case, and a chart that trains cannot judge. This half is always a fair sample.
    """
    return np.asarray(permanent_numbers(ids, f"{folder.name}, kept for validation") < 0.5)


def training_answers(
    folder: PhenotypeFolder, population: Population, labelled: Collection[str], set_aside: Collection[str]
) -> list[ModelLabel]:
    """The answers that may train, in order of id. Those on `labelled` training charts show the model's error rate."""
    answers = [answer for _, answer in sorted(model_labels(folder).items()) if answer.says_case is not None]
    ids = [answer.patient_id for answer in answers]
    return [
        answer
        for answer, row, is_kept in zip(
            answers, population.rows(ids), kept_for_validation(folder, np.array(ids)), strict=True
        )
        if row >= 0 and answer.patient_id not in set_aside and (answer.patient_id in labelled or not is_kept)
    ]
