"""What every way of fitting a model shares."""

from nlp_pheno.errors import UserError
from nlp_pheno.models.stored import Linear, ModelName, Parameters, StoredModel, Votes
from nlp_pheno.study.labelling.charts import Charts
from nlp_pheno.study.modelling.model_inputs import ModelInputs

# Fewer cases or non-cases than this cannot be cross-validated to any purpose.
FEWEST_LABELS = 5


class CannotFit(UserError):
    """This study cannot support this model. `run` then falls back on a simpler one."""


def new_model(
    inputs: ModelInputs,
    name: ModelName,
    parameters: Parameters,
    reads: list[str],
    calibration: str,
    calibrated: bool = False,
) -> StoredModel:
    """A model as `run` would make it. `reads` names the features and other inputs that it needs."""
    threshold = origin = None
    if isinstance(parameters, Linear | Votes):
        threshold, origin = (
            inputs.lexicon.threshold or 0.5,
            "from the lexicon" if inputs.lexicon.threshold else "the default",
        )
    return StoredModel(
        name=name,
        phenotype=inputs.folder.name,
        origin="automatic",
        kept=False,
        synthetic=inputs.study_record.synthetic and name not in ("ranking", "rule"),
        threshold=threshold,
        threshold_origin=origin,
        calibrated=calibrated,
        calibration=calibration,
        definitions=inputs.definitions_of(reads),
        parameters=parameters,
    )


def require_labels(charts: Charts, fewest: int = FEWEST_LABELS) -> None:
    cases, noncases = int(charts.cases.sum()), int((~charts.cases).sum())
    if min(cases, noncases) < fewest:
        fault = "The labels hold only one class" if charts.ids and not min(cases, noncases) else "Too few labels"
        counts = (
            f"{fault}: {cases:,} cases and {noncases:,} non-cases are usable, and at least {fewest} of each are needed."
        )
        mend = "Draw charts with `nlp-pheno sample`, and label them with `review` or `labels --import`."
        raise CannotFit(" ".join([counts, *charts.notes, mend]))
