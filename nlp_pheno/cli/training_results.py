"""Printing what training found."""

from collections.abc import Iterable
from itertools import islice

from rich.console import Console

from nlp_pheno.cli.result_tables import decimal_interval, percent_interval, print_table
from nlp_pheno.cli.scores import say
from nlp_pheno.models.stored import CodeWeights, Linear, StoredModel
from nlp_pheno.reports.masking.estimates import percent
from nlp_pheno.study.modelling.term_names import SEED_TERM, term_title, weight_in_words
from nlp_pheno.validation.results import Counted, Training

_TOP_TERMS = 10


def print_training(console: Console, model: StoredModel, training: Training) -> None:
    if training.cases:
        say(
            console,
            f"Trained on {training.cases:,} cases and {training.noncases:,} non-cases (with any possible ones).",
        )
    for reason, names in training.dropped_features.items():
        say(console, f"Features left out, {reason}: {', '.join(names) if len(names) <= 8 else len(names)}.")
    if isinstance(model.parameters, Linear):
        _print_lasso(console, model.parameters, training)
    elif isinstance(model.parameters, CodeWeights):
        _print_code_weights(console, model.parameters, training)


def _print_lasso(console: Console, parameters: Linear, training: Training) -> None:
    say(
        console,
        f"Penalty {training.penalty:.3g}, the best of {len(training.path)}; intercept {parameters.intercept:.3f}.\n",
    )
    if parameters.pool_only:
        inflation = training.variance_inflation
        rows = [
            [
                part.title,
                "{:.3g} ({:.3g}-{:.3g})".format(*part.odds_ratio),
                f"{inflation[part.name] or float('inf'):.2f}",
            ]
            for part in parameters.coefficients
            if part.odds_ratio
        ]
        print_table(console, "Selected by BIC", ["variable", "odds ratio (95%)", "variance inflation"], rows)
    else:
        rows = [[part.title, f"{part.weight:.3f}", percent(part.stability)] for part in parameters.coefficients]
        print_table(console, "Selected variables", ["variable", "coefficient", "% of resamples"], rows)
    rows = [[part.name, f"{part.charts:,}", decimal_interval(part.auc)] for part in training.parts]
    print_table(console, "C statistic (AUC)", ["part", "charts", "AUC (95%)"], rows)
    if parameters.pool_only:
        deciles = training.parts[1].calibration
        rows = [
            [row.name, str(row.charts), percent(row.mean_probability), percent_interval(row.observed)]
            for row in deciles
        ]
        print_table(
            console, "Calibration in the held-out third", ["decile", "charts", "predicted %", "observed %"], rows
        )
        _print_counted(console, "On the training charts, in %", "threshold", training.thresholds[1::2])


def _print_code_weights(console: Console, parameters: CodeWeights, training: Training) -> None:
    top = islice(
        ((term, bits) for term, bits in parameters.pooled.weights.items() if not term.startswith(SEED_TERM)), _TOP_TERMS
    )
    rows = [[term_title(term), f"{bits:.2f}", weight_in_words(term, bits)] for term, bits in top]
    print_table(console, "Highest weights, all sites together", ["term", "bits", "meaning"], rows)
    best = [
        found.best.model_copy(update={"name": f"{found.site or 'all together'}: {found.best.threshold:.2f}"})
        for found in training.sweeps
        if found.site or not parameters.sites
    ]
    _print_counted(console, f"Best F1 against {training.sweeps[0].reference}, in %", "threshold", best)
    if training.cases:
        _print_counted(console, "With one threshold, chosen on other charts, in %", "", training.comparisons)


def _print_counted(console: Console, title: str, first: str, rows: Iterable[Counted]) -> None:
    figures = [[row.name, *map(percent, (row.sensitivity, row.specificity, row.ppv, row.npv, row.f1))] for row in rows]
    print_table(console, title, [first, "sensitivity", "specificity", "PPV", "NPV", "F1"], figures)
