"""Training Fellegi-Sunter weights on a study's codes, and choosing their threshold."""

import hashlib
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from nlp_pheno import models
from nlp_pheno.arrays import Array
from nlp_pheno.study.labelling.charts import Charts, weigh_to_population
from nlp_pheno.study.modelling.methods.base import FEWEST_LABELS, CannotFit
from nlp_pheno.study.modelling.methods.fellegi_sunter.parameters import (
    CodeWeights,
    FellegiSunterOptions,
    SiteWeights,
    TermKinds,
)
from nlp_pheno.study.modelling.methods.fellegi_sunter.terms import Terms, read_sites, read_terms
from nlp_pheno.study.modelling.methods.fellegi_sunter.weights import Weights, choose_pairs, fit_weights
from nlp_pheno.study.modelling.model_inputs import SEED, ModelInputs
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
            raise CannotFit(
                "Every labelled case is at a site with no seed patient. Fit all together, with `pooled=True`."
            )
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


def fit_code_weights(
    name: str, inputs: ModelInputs, charts: Charts, options: FellegiSunterOptions
) -> tuple[CodeWeights, Training, pa.Table]:
    """The weights that may be shared, the training results, and the table of all weights."""
    population, estimator = inputs.population, models.FellegiSunter(disagreement=options.disagreement)
    if options.shrinkage is not None or options.as_published:
        estimator.shrinkage = options.shrinkage or 0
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
    notes = []
    if unfitted := [site for site in fits if site not in fitted]:
        notes.append(f"Not scored, since nobody there has a seed code, or everybody does: {', '.join(unfitted)}.")
    if reference.rows is not charts.rows:
        notes.append("With too few labels to judge by, the reference was a rule on the seed code, not the truth.")
    training = Training(
        model=name,
        sweeps=[pooled_sweep, *sweeps.values()],
        comparisons=reference.comparisons(scores, terms.seed_days),
        notes=notes,
        **(charts.counts if reference.rows is charts.rows else {"left_out": charts.left_out}),
    )
    return parameters, training, table


def _fit_sites(estimator: "models.FellegiSunter", inputs: ModelInputs, terms: Terms) -> dict[str, Weights | None]:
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
        raise CannotFit(
            "No site has patients both with and without a seed code. Fit them together, with `pooled=True`."
        )
    return fits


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
