"""The report's section on the model: what it weighs, in numbers and in words, and how it fitted its own charts."""

import math

from nlp_pheno.models.stored import CodeWeights, Coefficient, Linear, Votes
from nlp_pheno.reports.charts import Painter
from nlp_pheno.reports.document import Block, Chart, Row, Section, Table
from nlp_pheno.reports.masking.counts import FEWEST, mask_numbers
from nlp_pheno.reports.masking.estimates import NOT_ESTIMABLE, coarse, decimal_interval
from nlp_pheno.reports.sections import performance
from nlp_pheno.reports.sections.methods import model_in_words
from nlp_pheno.reports.study_facts import StudyFacts
from nlp_pheno.reports.wording import odds_ratio, sentence_case, signed, times
from nlp_pheno.validation.results import Training

_HELD_OUT = ("cross-validation", "held-out third")
# Against the seed code every patient is counted, and five points of a share must hold more than a small count.
_FEWEST_SEEDS = 20 * FEWEST
# For each measure of a feature: a change that is easy to picture, and its size on the feature's own scale.
_CHANGES = {
    "age": ("per 10 years", 10.0),
    "log": ("per doubling", math.log(2)),
    "share": ("per 10 points", 0.1),
    "count": ("for each one", 1.0),
    "encounters": ("per encounter", 1.0),
}
_CHANGES_NOTE = "A doubling is of 1 + the count, as from 0 to 1 or from 1 to 3, and points are percentage points."


def model_section(facts: StudyFacts, distribution: list[Block], painter: Painter) -> Section:
    blocks: list[Block] = [model_in_words(facts), *distribution]
    parameters = None if facts.model.stale else facts.model.parameters
    if isinstance(parameters, Linear):
        blocks += _coefficients(facts, parameters, painter)
    elif isinstance(parameters, CodeWeights):
        blocks += _code_weights(facts, parameters, painter)
    elif isinstance(parameters, Votes):
        blocks.append(_votes(parameters))
    if parameters and facts.training:
        blocks += map(mask_numbers, facts.training.notes)
        blocks += _training(facts, facts.training, painter)
    return Section("Model and scores", blocks)


def _effect(change: str, log_odds: float) -> str:
    return f"{times(odds_ratio(log_odds))} times the odds {change}"


def _coefficients(facts: StudyFacts, model: Linear, painter: Painter) -> list[Block]:
    def change(part: Coefficient) -> tuple[str, float]:
        feature = facts.lexicon.all_features.get(part.name.partition(":")[0])
        words, size = _CHANGES.get(feature.measure if feature else "flag", ("if so", 1.0))
        return words, size * part.weight

    parts = sorted(model.coefficients, key=lambda part: -change(part)[1])
    ratios = [(sentence_case(part.title), part.odds_ratio) for part in parts if part.odds_ratio]
    rows = []
    for part in parts:
        if part.odds_ratio:
            third = "{} ({} to {})".format(*map(times, part.odds_ratio))
        else:
            third = NOT_ESTIMABLE if part.stability is None else f"{part.stability:.0%}"
        rows.append(Row([sentence_case(part.title), signed(part.weight, 3), third, _effect(*change(part))]))
    rows.append(Row(["Intercept", signed(model.intercept, 3), "", ""]))
    columns = ["Feature", "Coefficient", "Odds ratio (95% CI)" if ratios else "Selected", "In words"]
    note = "Coefficients are log-odds for one unit of a feature, the others being equal. " + (
        "The intervals do not allow for the selection of variables."
        if ratios
        else "They are shrunk towards zero, and have no intervals. "
        "“Selected” is the share of bootstrap samples in which the feature was kept."
    )
    if any(change(part)[0].endswith(("doubling", "points")) for part in parts):
        note += f" {_CHANGES_NOTE}"
    blocks: list[Block] = [Table("coefficients", "Coefficients", columns, rows, note, words=(0, 3))]
    if ratios:
        return [*blocks, Chart("odds-ratios", "Odds ratios", painter.odds_ratios(ratios))]
    if parts:
        svg = painter.weights([(sentence_case(part.title), change(part)[1]) for part in parts], "Change in log-odds")
        note = "Each bar is for the change that the table puts in words, such as 10 years or one doubling."
        blocks.append(Chart("coefficients", "What moves the odds", svg, note))
    return blocks


def _code_weights(facts: StudyFacts, model: CodeWeights, painter: Painter) -> list[Block]:
    if facts.training:
        note = f"Only codes of at least {FEWEST} seed patients, and of none or at least {FEWEST} others, are listed."
    else:
        note = "The weights were learnt in another study."
    if not facts.code_weights:
        return [f"No code weight can be shown. {note}"]
    note += " These are the weights for all sites together." * bool(model.sites)
    rows = [
        Row([sentence_case(code.title), signed(code.bits), sentence_case(code.in_words)]) for code in facts.code_weights
    ]
    svg = painter.weights([(sentence_case(code.title), round(code.bits, 2)) for code in facts.code_weights], "Bits")
    title = "The highest code weights, other than the seed's"
    return [
        Table("code-weights", title, ["Term", "Bits", "In words"], rows, note, words=(0, 2)),
        Chart("code-weights", title, svg),
    ]


def _votes(model: Votes) -> Table:
    both = ["codes and mentions"] if len(model.surrogates) > 1 else []
    counted = [f"encounters with {name}" for name in (*model.surrogates, *both)]
    names = [*counted, *(name.replace("_", " ") for name in model.features), "all encounters"]
    rows = []
    for column, name in enumerate(names):
        weight = sum(vote.weights[column] for vote in model.votes) / len(model.votes)
        words, size = _CHANGES["log" if name in (*counted, names[-1]) else "count"]
        rows.append(Row([sentence_case(name), signed(weight, 3), _effect(words, size * weight)]))
    note = "The weights are log-odds for ln(1 + count), averaged over the mixtures. A doubling is of 1 + the count."
    return Table("coefficients", "PheNorm's weights", ["Input", "Weight", "In words"], rows, note, words=(0, 2))


def _training(facts: StudyFacts, training: Training, painter: Painter) -> list[Block]:
    fewest = min(training.cases, training.noncases)
    if not training.cases:
        seeds = int(facts.census.patients[facts.census.flags["billing"]].sum())
        sweep = [step for sweep in training.sweeps[:1] for step in sweep.steps if seeds >= _FEWEST_SEEDS]
        return [*performance.trade_off_chart(facts, sweep, seeds, "training", "against the seed code", painter)]
    if fewest < FEWEST:
        return [performance.TOO_FEW]
    note = "These figures come from the training labels, and are no validation."
    blocks: list[Block] = []
    if training.parts:
        rows = [Row([sentence_case(part.name), decimal_interval(part.auc)]) for part in training.parts]
        blocks.append(Table("training", "Fit to the training charts", ["Charts", "AUC (95% CI)"], rows, note))
    if training.comparisons:
        rows = [
            Row([sentence_case(way.name), *(_rounded(s, fewest) for s in (way.sensitivity, way.specificity, way.ppv))])
            for way in training.comparisons
        ]
        columns = ["Rule", "Sensitivity, %", "Specificity, %", "PPV, %"]
        blocks.append(Table("training", "Fit to the training charts", columns, rows, f"{note} They are rounded."))
    if facts.validation and facts.validation.curves:
        return blocks
    for part in training.parts:
        if part.name in _HELD_OUT and fewest * part.charts >= FEWEST * (training.cases + training.noncases):
            blocks += performance.curve_charts(part.curves, "training", part.name, painter)
            blocks += performance.calibration_chart(part.calibration, "training", part.name, painter)
    steps = training.thresholds or [step for sweep in training.sweeps[:1] for step in sweep.steps]
    return [*blocks, *performance.trade_off_chart(facts, steps, training.cases, "training", "training charts", painter)]


def _rounded(share: float | None, patients: int) -> str:
    return NOT_ESTIMABLE if share is None else f"{100 * coarse(share, patients):.0f}"
