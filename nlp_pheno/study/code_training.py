"""Training Fellegi-Sunter weights on a study's codes, and choosing their threshold."""

import hashlib
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from nlp_pheno.errors import UserError
from nlp_pheno.models.fellegi_sunter import FellegiSunter
from nlp_pheno.models.odds import Array
from nlp_pheno.models.stored import CodeWeights, SiteWeights, TermKinds
from nlp_pheno.study.charts import Charts, weigh_to_population
from nlp_pheno.study.code_scores import read_sites
from nlp_pheno.study.code_terms import Terms, read_terms
from nlp_pheno.study.code_weights import Weights, choose_pairs, fit_weights
from nlp_pheno.study.model_files import Fitted
from nlp_pheno.study.model_inputs import FINDINGS, SEED, ModelInputs
from nlp_pheno.study.new_model import FEWEST_LABELS, CannotFit, new_model
from nlp_pheno.study.training_options import TrainingOptions
from nlp_pheno.validation.results import Sweep, Training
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
        return sweep(scores[self.rows][scored], self.cases[scored], self.weights[scored], self.words, site)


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
    pooled_sweep, site_of = reference.sweep(pooled.scores), read_sites(inputs)
    names = sorted(set(site_of[population.eligible]))
    members = {name: population.eligible & (site_of == name) for name in names if len(names) > 1 and not options.pooled}

    sites: dict[str, SiteWeights | None] = dict.fromkeys(members)
    tables, sweeps, notes = [pooled.table], [pooled_sweep], []
    scores = np.full(len(site_of), np.nan) if members else pooled.scores
    fits = {
        name: fit_weights(estimator, terms, rows, name)
        for name, rows in members.items()
        if _mixed(terms.seed_days[rows] > 0)
    }
    if members and not fits:
        raise CannotFit("No site has patients both with and without a seed code. Fit them together, with --pooled.")
    for name, fit in fits.items():
        scores[members[name]] = fit.scores[members[name]]
    for name, fit in fits.items():
        enough = _mixed(reference.cases[members[name][reference.rows]], _FEWEST_AT_A_SITE)
        sweeps.append(
            reference.sweep(fit.scores if enough or not np.isfinite(scores[reference.rows]).any() else scores, name)
        )
        sites[name] = _site_weights(fit, sweeps[-1])
        tables.append(fit.table)
    if unfitted := [name for name in members if name not in fits]:
        notes.append(f"Not scored, since nobody there has a seed code, or everybody does: {', '.join(unfitted)}.")

    table = pa.concat_tables(tables)
    parameters = CodeWeights(
        shrinkage=estimator.shrinkage,
        disagreement=options.disagreement,
        terms=kinds,
        marks_review_band=options.review_band,
        fingerprint=hashlib.sha256(table["as_seed"].to_numpy().round(9).tobytes()).hexdigest()[:16],
        pooled=_site_weights(pooled, pooled_sweep),
        sites=sites,
    )
    calibration = "Scores are in bits, and are not probabilities."
    model = new_model(
        inputs, "fellegi-sunter", parameters, [SEED, *([FINDINGS] if options.with_text else [])], calibration
    )
    model = model.model_copy(update={"threshold_origin": f"the best F-measure against {reference.words}"})
    labelled = reference.rows is charts.rows
    judged = np.nan_to_num(scores[reference.rows], nan=-1e3), reference.cases, reference.weights
    predictions = {
        "fellegi-sunter, one threshold, held out": held_out_predictions(*judged),
        "one seed code": terms.seed_days[reference.rows] >= 1,
        "two seed codes": terms.seed_days[reference.rows] >= 2,
    }
    training = Training(
        model=model.name,
        cases=int(charts.cases.sum()) * labelled,
        noncases=int((~charts.cases).sum()) * labelled,
        left_out=charts.left_out,
        sweeps=sweeps,
        comparisons=[count_accuracy(name, predicted, *judged[1:]) for name, predicted in predictions.items()],
        notes=notes
        if labelled
        else [*notes, "Lacking labels to judge by, the reference was a rule on the seed code, not the truth."],
    )
    return Fitted(model, training, charts.ids if labelled else [], table)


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
