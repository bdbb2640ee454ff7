"""The models that need no labels and no heavy import: PheNorm, the lexicon's plain rule, and the ranking."""

import numpy as np

from nlp_pheno.models import mixtures
from nlp_pheno.models.addends import phenorm_inputs
from nlp_pheno.models.odds import Array
from nlp_pheno.models.stored import Ranking, Rule, Vote, Votes
from nlp_pheno.study.modelling.model_files import Fitted
from nlp_pheno.study.modelling.model_inputs import ENCOUNTERS, RULE, ModelInputs, evidence_from, read_features
from nlp_pheno.study.modelling.new_model import CannotFit, new_model
from nlp_pheno.study.population import CODED, WRITTEN
from nlp_pheno.validation.results import Training

# Patients with evidence that PheNorm needs before `run` uses it unasked, and before `train` does when asked.
ENOUGH_FOR_PHENORM, FEWEST_FOR_PHENORM = 100, 20


def ranking(inputs: ModelInputs) -> Fitted:
    calibration = "Patients are only ranked by their evidence: there are no probabilities and no predictions."
    return Fitted(new_model(inputs, "ranking", Ranking(), [], calibration), Training(model="ranking"))


def train_rule(inputs: ModelInputs) -> Fitted:
    if not inputs.lexicon.rule:
        raise CannotFit(
            f"The lexicon {inputs.lexicon.name} has no rule. Add one, such as `rule: [{{codes: 2}}]`, and run again."
        )
    if not inputs.is_available(RULE):
        raise CannotFit("This extract lacks the tables or dates that the lexicon's rule needs.")
    words = rule_in_words(inputs)
    calibration = f"The cohort is the lexicon's rule, with no probabilities: {words}."
    return Fitted(new_model(inputs, "rule", Rule(words=words), [RULE], calibration), Training(model="rule"))


def rule_in_words(inputs: ModelInputs) -> str:
    return ", or ".join(
        " and ".join(f"{kind} on {days} {'day' if days == 1 else 'days'}" for kind, days in way.items())
        for way in inputs.lexicon.rule
    )


def train_phenorm(inputs: ModelInputs, asked: bool = False, denoise: bool = False) -> Fitted:
    """Fit PheNorm on codes and mentions. Unless it was `asked` for, a doubtful fit is refused."""
    population = inputs.population
    fitted_on = population.eligible & population.has_evidence
    fewest = FEWEST_FOR_PHENORM if asked else ENOUGH_FOR_PHENORM
    if fitted_on.sum() < fewest:
        raise CannotFit(f"PheNorm needs {fewest} patients with evidence, and this study has {fitted_on.sum():,}.")
    sources = {"codes": population.available(CODED), "mentions": population.available(WRITTEN)}
    surrogates = {name: group for name, group in sources.items() if group and population.count(group)[fitted_on].any()}
    declared = inputs.lexicon.all_features
    names = [name for name in inputs.columns if name in declared and declared[name].reads_findings] if denoise else []
    groups: list[list[str]] = [list(group) for group in surrogates.values()]
    every = phenorm_inputs(groups, names, population.columns, read_features(inputs.folder, names))
    counts, encounters, others = (values[fitted_on] for values in every)
    if not np.ptp(counts, axis=0).any():
        raise CannotFit("PheNorm has nothing to learn from: every patient with evidence has the same amount of it.")

    fit = mixtures.fit_phenorm(counts, encounters, others)
    log_odds = mixtures.log_odds(
        mixtures.design(counts, encounters, others) @ fit.coefficients.T + fit.intercepts, np.array(True)
    )
    doubt = _doubt(fit, counts, log_odds >= 0)
    if doubt and not asked:
        raise CannotFit(f"PheNorm was not used: {doubt}.")
    votes = [
        Vote(alpha=alpha, intercept=intercept, weights=list(weights))
        for alpha, intercept, weights in zip(fit.alphas, fit.intercepts, fit.coefficients, strict=True)
    ]
    parameters = Votes.model_validate({"surrogates": surrogates, "features": names, "votes": votes})
    reads = [*(evidence_from(source) for group in groups for source in group), ENCOUNTERS, *names]
    calibration = "Probabilities come from PheNorm, with no labels: they are unvalidated and calibrated to nobody."
    notes = [f"The fit is doubtful: {doubt}. Validate it before any use."] if doubt else []
    return Fitted(new_model(inputs, "phenorm", parameters, reads, calibration), Training(model="phenorm", notes=notes))


def _doubt(fit: mixtures.PheNormFit, counts: Array, predicted: Array) -> str | None:
    """Why the two components cannot be taken for cases and non-cases, if they cannot."""
    total, overall = counts.sum(axis=1), fit.mixtures[-1]
    if np.mean(total >= 3) < 0.1:
        return "nearly every patient with evidence has it only once or twice"
    if not 0.05 <= predicted.mean() <= 0.95 or overall.high - overall.low < 1.5 * overall.deviation:
        return "the patients with evidence do not fall into two groups"
    if total[predicted].mean() < 1.5 * total[~predicted].mean():
        return "its two groups differ in how often they are seen, and hardly in their evidence"
    return None
