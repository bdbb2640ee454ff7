"""Printing samples, validations, and where evidence comes from."""

from collections.abc import Sequence

import pyarrow as pa
from rich.console import Console

from nlp_pheno.cli.result_tables import decimal_interval, percent_interval, print_table
from nlp_pheno.cli.scores import say
from nlp_pheno.reports.masking.estimates import MEASURE_TITLES, percent
from nlp_pheno.study.labelling.samples import OUTSIDE, Sample
from nlp_pheno.validation.results import Accuracy, Measure, Overlap, Validation

_LISTED = 20
_COMPARED: list[Measure] = ["sensitivity", "specificity", "ppv"]


def print_sample(console: Console, sample: Sample, asked: int) -> None:
    chances = {chart.band: chart.chance for chart in sample.charts}
    rows = [
        [band.name, f"{band.patients:,}", f"{band.drawn:,}", percent(chances.get(band.name, 0))]
        for band in sample.bands
        if band.name != OUTSIDE
    ]
    title = f"Drew {len(sample.charts):,} charts for {sample.purpose}, with seed {sample.seed}"
    print_table(console, title, ["band", "patients", "drawn", "chance %"], rows)
    if len(sample.charts) < asked:
        say(console, f"Fewer than the {asked:,} asked for were left to draw.")
    if twice := sum(chart.two_reviewers for chart in sample.charts):
        say(console, f"{twice:,} of them go to two reviewers.")


def print_validation(console: Console, found: Validation) -> None:
    threshold = f" at the threshold {found.threshold:g}" if found.threshold is not None else ""
    patients = "synthetic patients" if found.synthetic else "patients"
    say(
        console,
        f"{found.model_id}{threshold}: {found.charts:,} charts stand for {found.accuracy.patients:,} {patients}.",
        "bold",
    )
    for line in (found.design, *found.notes, ""):
        say(console, line)
    rows = [
        [band.name, f"{band.patients:,}", str(band.charts), str(band.cases), percent_interval(band.observed)]
        for band in found.bands
    ]
    print_table(console, "Review by score band", ["band", "patients", "charts", "cases", "% cases (95%)"], rows)
    _print_measures(console, found)
    predicts = found.model != "ranking"
    _print_accuracies(console, "Beside simple rules", [found.accuracy] * predicts + found.baselines)
    _print_accuracies(console, "By threshold", found.thresholds[:: 2 if len(found.thresholds) > 12 else 1])
    rows = [
        [row.name, str(row.charts), percent(row.mean_probability), percent_interval(row.observed)]
        for row in found.calibration
    ]
    print_table(console, "Yield by probability", ["probability", "charts", "predicted %", "observed % (95%)"], rows)
    for column, groups in found.subgroups.items() if predicts else []:
        _print_accuracies(console, f"By {column}", groups)
    say(console, "n/a: the sample cannot estimate it.")
    _print_advice(console, found)


def _print_measures(console: Console, found: Validation) -> None:
    other = "case" if found.possible == "non-case" else "non-case"
    columns = {
        f'"possible" as a {found.possible}': found.accuracy,
        f"as a {other}": found.possible_reversed,
        "patients with evidence": found.with_evidence,
    }
    rows = [
        [title, *(percent_interval(accuracy.measures[measure]) for accuracy in columns.values())]
        for measure, title in MEASURE_TITLES.items()
    ]
    print_table(console, "Accuracy in % (95% interval)", ["", *columns], rows)
    withheld: dict[str, list[str]] = {}
    for measure, estimate in found.accuracy.measures.items():
        if estimate.why_not:
            withheld.setdefault(estimate.why_not, []).append(MEASURE_TITLES[measure])
    for why_not, titles in withheld.items():
        say(console, f"{', '.join(titles)} cannot be estimated: {why_not}.", "yellow")
    say(console, f"AUC {decimal_interval(found.auc)}")
    say(console, f"Brier score {decimal_interval(found.brier)}")
    say(console, f"Observed over expected cases {decimal_interval(found.calibration_ratio)}")
    if found.agreement:
        twice = f"reviewers agreed on {found.agreement.agreed:,} of {found.agreement.charts:,} charts read twice"
        say(console, f"Kappa {decimal_interval(found.agreement.kappa)}; {twice}")
    console.print()


def _print_accuracies(console: Console, title: str, accuracies: Sequence[Accuracy]) -> None:
    rows = [
        [row.name, f"{row.predicted:,}", *(percent_interval(row.measures[measure]) for measure in _COMPARED)]
        for row in accuracies
    ]
    print_table(console, f"{title}, in %", ["", "predicted", *(MEASURE_TITLES[measure] for measure in _COMPARED)], rows)


def _print_advice(console: Console, found: Validation) -> None:
    for wish in found.wanted:
        goal = f"a {MEASURE_TITLES[wish.measure]} of {percent(wish.wanted)}%"
        if wish.found:
            reached = percent_interval(wish.found.measures[wish.measure])
            say(
                console,
                f"For {goal}, use the threshold {wish.found.name}: {reached} on these charts, which also chose it.",
            )
        else:
            say(console, f"On these charts, no threshold is shown to give {goal}.")
    for more in found.more_charts:
        goal = f"{MEASURE_TITLES[more.measure]} to within {100 * more.half_width:g} points"
        say(
            console,
            f"To know {goal}, review about {more.charts:,} more charts."
            if more.charts
            else f"These charts give {goal}.",
        )


def print_overlap(console: Console, areas: list[Overlap]) -> None:
    rows = [
        [
            row.area,
            f"{row.patients:,}",
            *("" if other is row else f"{100 * row.also[other.area] / row.patients:.0f}" for other in areas),
        ]
        for row in areas
    ]
    title = "Of the patients with evidence in one area, the % who have it in another"
    print_table(console, title, ["area", "patients", *(row.area for row in areas)], rows)
    if not areas:
        say(console, "No patient has evidence.")


def print_uncoded(console: Console, cases: pa.Table) -> None:
    def cell(value: object) -> str:
        return "" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)

    shown = cases.drop_columns("laterality").slice(0, _LISTED)
    rows = [list(map(cell, row.values())) for row in shown.to_pylist()]
    print_table(
        console,
        "The likeliest, with their encounters by source",
        [name.replace("_", " ") for name in shown.column_names],
        rows,
    )
    say(console, f"{cases.num_rows:,} likely cases have no billing code for the condition.")
