"""Printing samples, validations, the demo, and where evidence comes from."""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from pandas import DataFrame

from nlp_pheno.cli.render.console import print_table, say
from nlp_pheno.reports.masking.estimates import MEASURE_TITLES, decimal_interval, percent, percent_interval
from nlp_pheno.reports.wording import plural, sentence_case
from nlp_pheno.study.demo import Demo
from nlp_pheno.study.labelling.samples import OUTSIDE, Sample
from nlp_pheno.validation.results import Accuracy, Estimate, Measure, ModelAgreement, Validation

_LISTED = 20
_COMPARED: list[Measure] = ["sensitivity", "specificity", "ppv"]


def print_sample(sample: Sample, asked: int) -> None:
    """Print how many charts were drawn from each band."""
    chances = {chart.band: chart.chance for chart in sample.charts}
    rows = [
        [band.name, f"{band.patients:,}", f"{band.drawn:,}", percent(chances.get(band.name, 0))]
        for band in sample.bands
        if band.name != OUTSIDE
    ]
    title = f"Drew {len(sample.charts):,} charts for {sample.purpose}, with seed {sample.seed}"
    print_table(title, ["band", "patients", "drawn", "chance %"], rows)
    if len(sample.charts) < asked:
        say(f"Fewer than the {asked:,} asked for were left to draw.")
    if sample.is_two_phase:
        say("Charts where the language model and the cohort disagree are drawn more often. `validate` weights for it.")
    if twice := sum(chart.two_reviewers for chart in sample.charts):
        say(f"{twice:,} of them go to two reviewers.")


def print_validation(found: Validation) -> None:
    """Print accuracy overall, by band, subgroup and threshold, and how many more charts are needed."""
    patients = f"{found.accuracy.patients:,}{' synthetic' * found.synthetic} patients"
    say(f"{sentence_case(found.judged)}: {found.charts:,} charts represent {patients}.", "bold")
    for line in (found.design, *found.notes, ""):
        say(line)
    rows = [
        [band.name, f"{band.patients:,}", str(band.charts), str(band.cases), percent_interval(band.observed)]
        for band in found.bands
    ]
    print_table("Review by score band", ["band", "patients", "charts", "cases", "% cases (95%)"], rows)
    _print_measures(found)
    _print_accuracies("Beside simple rules", [found.accuracy, *found.baselines])
    for column, groups in found.subgroups.items():
        if column == "group":
            rows = [[row.name, str(row.charts), percent_interval(row.measures["prevalence"])] for row in groups]
            print_table("True cases by group", ["group", "charts", "% cases (95%)"], rows)
        else:
            _print_accuracies(f"By {column}", groups)
    if found.thresholds:
        _print_scores(found)
    say("n/a: the sample cannot estimate it.")
    _print_advice(found)


def _print_scores(found: Validation) -> None:
    if found.is_defined:
        say(f"The rest is of the scores of {found.model_id}, which do not decide the cohort.", "bold")
    say(f"AUC {_figure(found.auc)}")
    say(f"Brier score {_figure(found.brier)}")
    say(f"Observed over expected cases {_figure(found.calibration_ratio)}\n")
    _print_accuracies("By threshold", found.thresholds[:: 2 if len(found.thresholds) > 12 else 1])
    rows = [
        [row.name, str(row.charts), percent(row.mean_probability), percent_interval(row.observed)]
        for row in found.calibration
    ]
    print_table("Yield by probability", ["probability", "charts", "predicted %", "observed % (95%)"], rows)


def _print_measures(found: Validation) -> None:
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
    print_table("Accuracy in % (95% interval)", ["", *columns], rows)
    withheld: dict[str, list[str]] = {}
    for measure, estimate in found.accuracy.measures.items():
        if estimate.why_not:
            withheld.setdefault(estimate.why_not, []).append(MEASURE_TITLES[measure])
    for why_not, titles in withheld.items():
        say(f"{', '.join(titles)} cannot be estimated: {why_not}.", "yellow")
    if found.agreement:
        twice = f"reviewers agreed on {found.agreement.agreed:,} of {found.agreement.charts:,} charts read twice"
        say(f"Kappa {_figure(found.agreement.kappa)}; {twice}")
    for reader in found.model_agreement:
        say(" ".join(_model_agreement(reader, found.is_two_phase)))
    say("")


def _model_agreement(reader: ModelAgreement, is_two_phase: bool) -> Iterator[str]:
    yield f"Model-labelled by {reader.model} (prompt {reader.prompt_hash}): {plural(reader.answers, 'chart')}."
    if reader.without_label:
        yield f"It gave no label on {reader.without_label:,} that people decided."
    if not (both := reader.agreement):
        yield "No chart has a label both from it and from people, so their agreement is not known."
        return
    yield f"It agreed with people on {both.agreed:,} of {plural(both.charts, 'chart')} that both read."
    yield f"Kappa {_figure(both.kappa)}. It missed {reader.missed:,} of their cases, and added {reader.added:,}."
    if (own := reader.on_validation_charts) and own.charts < both.charts:
        yield f"On the validation charts alone, it agreed on {own.agreed:,} of {own.charts:,}."
    if is_two_phase:
        yield "These counts are unweighted, and the sample favoured charts where it disagreed with the cohort."


def _figure(estimate: Estimate) -> str:
    return f"cannot be estimated: {estimate.why_not}" if estimate.why_not else decimal_interval(estimate, 3)


def _print_accuracies(title: str, accuracies: Sequence[Accuracy]) -> None:
    rows = [
        [row.name, f"{row.predicted:,}", *(percent_interval(row.measures[measure]) for measure in _COMPARED)]
        for row in accuracies
    ]
    print_table(f"{title}, in %", ["", "cases", *(MEASURE_TITLES[measure] for measure in _COMPARED)], rows)


def _print_advice(found: Validation) -> None:
    for target in found.wanted:
        goal = f"a {MEASURE_TITLES[target.measure]} of {percent(target.wanted)}%"
        if target.found:
            reached = percent_interval(target.found.measures[target.measure])
            say(f"For {goal}, use the threshold {target.found.name}: {reached} on these charts, which also chose it.")
        else:
            say(f"On these charts, no threshold is shown to give {goal}.")
    for more in found.more_charts:
        goal = f"{MEASURE_TITLES[more.measure]} to within {100 * more.half_width:g} points"
        if more.best_half_width:
            left = f"the {more.charts:,} that bear on it" if more.charts else "none is left, and these"
            say(f"Too few charts exist to know {goal}: {left} give {100 * more.best_half_width:.1f} points.")
        elif more.charts:
            say(f'To know {goal}, draw about {more.charts:,} more charts, with `measure="{more.measure}"`.')
        else:
            say(f"These charts give {goal}.")


def print_overlap(both: DataFrame) -> None:
    """Print `Study.overlap` as percentages of each row's patients."""
    rows = [
        [area, f"{row[area]:,}", *("" if other == area else f"{100 * row[other] / row[area]:.0f}" for other in both)]
        for area, row in zip(both.columns, both.to_dict("records"), strict=True)
    ]
    title = "Of the patients with evidence in one area, the % who have it in another"
    print_table(title, ["area", "patients", *both.columns], rows)
    if both.empty:
        say("No patient has evidence.")


def print_uncoded(cases: DataFrame) -> None:
    """Print the highest-scoring cases with no billing code, and how many there are."""
    shown = cases.drop(columns="laterality").head(_LISTED).round(3).convert_dtypes().astype("string").fillna("")
    columns = [name.replace("_", " ") for name in shown.columns]
    print_table("The likeliest, with their encounters by source", columns, shown.to_numpy().tolist())
    say(f"{len(cases):,} cases have no billing code for the condition.")


def print_demo(demo: Demo, path: Path) -> None:
    """Print the demo's results on one screen, with commands to try next."""
    say(
        f"\nAll {demo.validation.accuracy.patients:,} patients are synthetic, and so is every figure below.\n", "yellow"
    )
    rows = [
        [name, found.model, f"{found.with_evidence:,}", f"{found.cases:,}", f"{len(demo.uncoded[name]):,}"]
        for name, found in demo.scoring.items()
    ]
    print_table("Cases found", ["condition", "model", "with evidence", "cases", "missed by codes"], rows)
    found = demo.validation
    title = f"Accuracy for {found.phenotype} on {found.charts} charts of simulated review"
    _print_accuracies(title, [found.accuracy, *found.baselines])
    study, name = shlex.quote(str(path)), found.phenotype
    say("Open next", "bold")
    say(f"  {path / name / 'report.html'}")
    say(f"  nlp-pheno audit {study} {demo.uncoded[name][0]} -p {name}    # a case that the codes missed")
    say(f"  nlp-pheno review {study} -p {name}           # label charts in a browser")
