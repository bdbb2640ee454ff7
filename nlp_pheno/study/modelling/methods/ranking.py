"""The ranking: patients in order of their evidence, with no predictions. Only studies of format 1 hold one."""

from typing import Literal, Self

import numpy as np

from nlp_pheno.models.stored import Stored, StoredModel
from nlp_pheno.reports.charts import Painter
from nlp_pheno.reports.study_facts import ModelDescription
from nlp_pheno.sources import SOURCES
from nlp_pheno.study.folder import PhenotypeFolder
from nlp_pheno.study.labelling.charts import Charts
from nlp_pheno.study.modelling.methods.additive import AdditiveMethod, Columns, Term
from nlp_pheno.study.modelling.methods.base import CannotFit, Fitted, Options
from nlp_pheno.study.modelling.model_inputs import ModelInputs
from nlp_pheno.validation.results import Training

_CALIBRATION = "Patients are only ranked by their evidence: there are no probabilities and no predictions."


class RankingParameters(Stored):
    kind: Literal["ranking"] = "ranking"


class Ranking(AdditiveMethod[RankingParameters, Options]):
    name, title, unit, predicts = "ranking", "ranking by evidence", "points", False
    parameters_type = RankingParameters

    @classmethod
    def fit(cls, inputs: ModelInputs, charts: Charts, options: Options) -> Fitted:
        raise CannotFit("A ranking gives no cohort.")

    @classmethod
    def in_place_of(cls, stale: StoredModel) -> Self:
        own = {"origin": "automatic", "kept": False, "synthetic": False, "calibration": _CALIBRATION}
        return cls(StoredModel(name=cls.name, phenotype=stale.phenotype, parameters=RankingParameters(), **own))

    def terms(self, patients: Columns, features: Columns) -> tuple[float, list[Term]]:
        return 0, [
            Term(name, f"ln(1 + encounters with {source.singular})", np.log1p(patients[name]), 1, sources=[name])
            for name, source in SOURCES.items()
            if not np.isnan(patients[name]).all()
        ]

    def describe(self, folder: PhenotypeFolder, training: Training | None, painter: Painter) -> ModelDescription:
        return self.description(
            "Patients were ranked by the sum, over the sources, of ln(1 + encounters with evidence). "
            "The ranking gives no probabilities, and predicts nobody to be a case."
        )
