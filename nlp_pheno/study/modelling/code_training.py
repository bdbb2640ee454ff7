"""Training Fellegi-Sunter weights on a study's codes, and choosing their threshold."""

import hashlib
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from nlp_pheno.errors import UserError
from nlp_pheno.models.fellegi_sunter import FellegiSunter
from nlp_pheno.models.odds import Array
from nlp_pheno.models.stored import CodeWeights, SiteWeights, TermKinds
from nlp_pheno.study.labelling.charts import Charts, weigh_to_population
from nlp_pheno.study.modelling.code_scores import read_sites
from nlp_pheno.study.modelling.code_terms import Terms, read_terms
from nlp_pheno.study.modelling.code_weights import Weights, choose_pairs, fit_weights
from nlp_pheno.study.modelling.model_files import Fitted
from nlp_pheno.study.modelling.model_inputs import FINDINGS, SEED, ModelInputs
from nlp_pheno.study.modelling.new_model import FEWEST_LABELS, CannotFit, new_model
from nlp_pheno.study.modelling.training_options import TrainingOptions
from nlp_pheno.validation.results import Counted, Sweep, Training
from nlp_pheno.validation.thresholds import count_accuracy, held_out_predictions, review_band, sweep

# Below this many cases or non-cases, a site takes the threshold that suits the whole study.
_FEWEST_AT_A_SITE = 10


@dataclass(frozen=True)
class _Reference:
    """What thresholds are judged against: labelled charts, or a rule on the seed code."""

    words: str
    rows: Array
    cases: Array
    weights: Array

    def sweep(self, scores: Array, site: str | None = None) -> Sweep:
        scored = ~np.isnan(scores[self.rows])
        if not self.cases[scored].any():
            raise CannotFit("Every labelled case is at a site with no seed patient. Fit all together, with --pooled.")
        return sweep(scores[self.rows][scored], self.cases[scored], self.weights[scored], self.words, site)

    def sweep_site(self, own: Array, everyones: Array, site: str) -> Sweep:
        enough = _mixed(self.cases[np.isfinite(own[self.rows])], _FEWEST_AT_A_SITE)
        return self.sweep(own if enough else everyones, site)

    def comparisons(self, scores: Array, seed_days: Array) -> list[Counted]:
        lowest_if_unscored = np.nan_to_num(scores[self.rows], nan=np.nanmin(scores) - 1)
        predictions = {
            "fellegi-sunter": held_out_predictions(lowest_if_unscored, self.cases, self.weights),
            "one seed code": seed_days[self.rows] >= 1,
            "two seed codes": seed_days[self.rows] >= 2,
        }
        return [count_accuracy(name, predicted, self.cases, self.weights) for name, predicted in predictions.items()]


def train_fellegi_sunter(inputs: ModelInputs, charts: Charts, options: TrainingOptions) -> Fitted:
    population, estimator = inputs.population, _estimator(options)
    if not inputs.is_available(SEED) or not (inputs.lexicon.seed_codes or inputs.lexicon.codes):
        raise CannotFit(
            "fellegi-sunter needs a diagnoses table in the extract, and `codes` or `seed_codes` in the lexicon."
        )
    kinds = TermKinds(repeats=options.repeats, findings=options.with_text)
    terms = read_terms(inputs, kinds)
    if not _mixed(terms.seed_days[population.eligible] > 0):
        some = "Every" if terms.seed_days[population.eligible].any() else "No"
        raise CannotFit(
            f"{some} patient has a seed code, so no weights can be learnt. It takes patients with and without one."
        )
    if options.pairs:
        kinds = kinds.model_copy(update={"pairs": choose_pairs(terms, population.eligible)})
        terms = terms.with_pairs(kinds.pairs)
    reference = _reference(inputs, charts, terms)
    pooled = fit_weights(estimator, terms, population.eligible, "")
    fits = {} if options.pooled else _fit_sites(estimator, inputs, terms)
    fitted = {site: fit for site, fit in fits.items() if fit}
    scores = np.fmax.reduce([fit.scores for fit in fitted.values() or [pooled]])
    pooled_sweep = reference.sweep(pooled.scores)
    sweeps = {site: reference.sweep_site(fit.scores, scores, site) for site, fit in fitted.items()}
    table = pa.concat_tables(fit.table for fit in (pooled, *fitted.values()))
    parameters = CodeWeights(
        shrinkage=estimator.shrinkage,
        disagreement=options.disagreement,
        terms=kinds,
        marks_review_band=options.review_band,
        fingerprint=hashlib.sha256(table["as_seed"].to_numpy().round(9).tobytes()).hexdigest()[:16],
        pooled=_site_weights(pooled, pooled_sweep),
        sites={site: fit and _site_weights(fit, sweeps[site]) for site, fit in fits.items()},
    )
    calibration = "Scores are in bits, and are not probabilities."
    model = new_model(
        inputs, "fellegi-sunter", parameters, [SEED, *([FINDINGS] if options.with_text else [])], calibration
    )
    model = model.model_copy(update={"threshold_origin": f"the best F-measure against {reference.words}"})
    training = Training(
        model=model.name,
        left_out=charts.left_out,
        sweeps=[pooled_sweep, *sweeps.values()],
        comparisons=reference.comparisons(scores, terms.seed_days),
    )
    notes = []
    if unfitted := [site for site in fits if site not in fitted]:
        notes.append(f"Not scored, since nobody there has a seed code, or everybody does: {', '.join(unfitted)}.")
    if reference.rows is not charts.rows:
        notes.append("Lacking labels to judge by, the reference was a rule on the seed code, not the truth.")
        return Fitted(model, training.model_copy(update={"notes": notes}), [], table)
    counts = {"cases": int(charts.cases.sum()), "noncases": int((~charts.cases).sum())}
    return Fitted(model, training.model_copy(update={"notes": notes, **counts}), charts.ids, table)


def _fit_sites(estimator: FellegiSunter, inputs: ModelInputs, terms: Terms) -> dict[str, Weights | None]:
    """Empty for a study of one site. None for a site where nobody has a seed code, or everybody does."""
    site_of, eligible = read_sites(inputs), inputs.population.eligible
    sites = sorted(set(site_of[eligible]))
    if len(sites) < 2:
        return {}
    fits = {
        site: fit_weights(estimator, terms, members, site) if _mixed(terms.seed_days[members] > 0) else None
        for site in sites
        for members in [eligible & (site_of == site)]
    }
    if not any(fits.values()):
        raise CannotFit("No site has patients both with and without a seed code. Fit them together, with --pooled.")
    return fits


def _estimator(options: TrainingOptions) -> FellegiSunter:
    estimator = FellegiSunter(disagreement=options.disagreement)
    if options.shrinkage is not None and not 0 <= options.shrinkage < np.inf:
        raise UserError("--shrinkage must be 0 or more.")
    if options.shrinkage is not None or options.as_published:
        estimator.shrinkage = options.shrinkage or 0
    return estimator


def _mixed(marked: Array, fewest: int = 1) -> bool:
    return bool(min(marked.sum(), (~marked).sum()) >= fewest)


def _site_weights(fit: Weights, found: Sweep) -> SiteWeights:
    threshold = found.best.threshold or 0
    return SiteWeights(baseline=fit.baseline, threshold=threshold, review_band=review_band(found), weights=fit.listed)


def _reference(inputs: ModelInputs, charts: Charts, terms: Terms) -> _Reference:
    eligible = inputs.population.eligible
    if _mixed(charts.cases, FEWEST_LABELS):
        weights = weigh_to_population(charts, inputs.population, eligible, "this study's patients").weights
        return _Reference(f"{len(charts.ids):,} labelled charts", charts.rows, charts.cases, weights)
    days = terms.seed_days[eligible]
    return _Reference("the rule of one seed code", np.flatnonzero(eligible), days >= 1, np.ones(len(days)))
