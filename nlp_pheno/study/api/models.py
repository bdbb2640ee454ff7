"""`Study`'s methods for fitting and applying models."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nlp_pheno.reports.document import Block
from nlp_pheno.study.api.tables import File, Phenotype, StudyTables, as_path
from nlp_pheno.study.modelling import scoring, training

if TYPE_CHECKING:
    from pandas import DataFrame


class StudyModels(StudyTables):
    """`train` and `score`."""

    def train(
        self,
        phenotype: Phenotype = None,
        *,
        model: str | None = None,
        labels: File = None,
        threshold: float | None = None,
        as_published: bool = False,
        with_text: bool = False,
        chosen_by_outcome: bool = False,
        prevalence: float | None = None,
        shrinkage: float | None = None,
        pooled: bool = False,
        disagreement: bool = False,
        repeats: bool = False,
        pairs: bool = False,
        review_band: bool = False,
        denoise: bool = False,
        with_model_labels: bool = False,
    ) -> DataFrame:
        """Fit `model` on the study's labels or on those in the file `labels`, and return the scores.

        With no `model`, cross-validation chooses one. The options after `threshold` each belong to some
        models only: see docs/methods.md.
        """
        options: dict[str, bool | float | None] = {
            "as_published": as_published,
            "with_text": with_text,
            "chosen_by_outcome": chosen_by_outcome,
            "prevalence": prevalence,
            "shrinkage": shrinkage,
            "pooled": pooled,
            "disagreement": disagreement,
            "repeats": repeats,
            "pairs": pairs,
            "review_band": review_band,
            "denoise": denoise,
            "with_model_labels": with_model_labels,
        }
        training.train(self.folder.phenotype(phenotype), model, as_path(labels), threshold, options)
        return self.scores(phenotype)

    def training_results(self, phenotype: Phenotype = None) -> list[Block]:
        """What fitting the model found, as sentences and tables."""
        return list(training.training_results(self.folder.phenotype(phenotype)))

    def score(
        self, phenotype: Phenotype = None, *, model_file: File = None, threshold: float | None = None
    ) -> DataFrame:
        """Apply the study's model or the one in `model_file`, perhaps at another `threshold`, and return the scores."""
        scoring.score(self.folder.phenotype(phenotype), as_path(model_file), threshold)
        return self.scores(phenotype)
