"""Accuracy as it may be shown: an estimate from a sample as it is, but no share that reveals a small count."""

import math
from collections.abc import Iterable
from itertools import product

from nlp_pheno.reports.document import Table, plain_table
from nlp_pheno.reports.masking.counts import FEWEST, MASKED, is_small
from nlp_pheno.validation.results import Accuracy, Counted, Estimate, Measure

MEASURE_TITLES: dict[Measure, str] = {
    "sensitivity": "sensitivity",
    "specificity": "specificity",
    "ppv": "PPV",
    "npv": "NPV",
    "f1": "F1",
    "prevalence": "prevalence",
}
NOT_ESTIMABLE = "n/a"
RANGE_MARK = "†"
RANGE_NOTE = (
    f"{RANGE_MARK} All or nearly all on one side of this rule were reviewed, so the estimate would give a small count "
    "back. The range holds both the estimate and its interval."
)
# One patient among this many moves a share by a tenth of a point.
_MANY = 1000
# An interval that spans no more patients than this gives their count back.
_NEARLY_ALL = 2


def percent(share: float | None) -> str:
    """A share in percent, with a second decimal where one would round to 0 or 100."""
    if share is None:
        return NOT_ESTIMABLE
    return f"{100 * share:.{2 if 1e-9 < min(share, 1 - share) < 0.001 else 1}f}"


def percent_interval(estimate: Estimate) -> str:
    """An estimate in percent, with its interval in brackets."""
    if estimate.value is None or estimate.low is None or estimate.high is None:
        return NOT_ESTIMABLE
    return f"{percent(estimate.value)} ({percent(estimate.low)}–{percent(estimate.high)})"


def decimal_interval(estimate: Estimate, digits: int = 2) -> str:
    """An estimate as a decimal, with its interval in brackets."""
    if estimate.value is None:
        return NOT_ESTIMABLE
    return f"{estimate.value:.{digits}f} ({estimate.low:.{digits}f} to {estimate.high:.{digits}f})"


def accuracy_table(title: str, first: str, rows: Iterable[Counted]) -> Table:
    """An unmasked table of accuracy for the terminal. `first` heads the column of names."""
    measures = [measure for measure in MEASURE_TITLES if measure != "prevalence"]
    cells = [[row.name, *(percent(getattr(row, measure)) for measure in measures)] for row in rows]
    return plain_table(title, [first, *(MEASURE_TITLES[measure] for measure in measures)], cells)


def in_prose(shown: str) -> tuple[str, str]:
    """A cell of `shown_measures` as its value and its interval. Either may be empty."""
    if shown in (MASKED, NOT_ESTIMABLE):
        return "", ""
    value, _, interval = shown.removesuffix(RANGE_MARK).removesuffix(")").partition(" (")
    return f"{value}%", interval and f"95% CI {interval}"


def round_share(share: float, patients: int) -> float:
    """A share rounded to five points, or to one among many patients, so that it reveals no count."""
    steps = 100 if patients >= _MANY else 20
    return round(share * steps) / steps


def rests_on_few(accuracy: Accuracy) -> bool:
    """Whether the charts, the predicted cases or the other patients number from 1 to 10."""
    return any(map(is_small, (accuracy.charts, accuracy.predicted, accuracy.patients - accuracy.predicted)))


def is_exact(estimate: Estimate) -> bool:
    """Whether an estimate's interval has no width, as when every patient behind it was reviewed."""
    return estimate.low is not None and estimate.high is not None and estimate.high - estimate.low < 1e-9


def hides_a_count(accuracy: Accuracy) -> bool:
    """Whether any measure must be masked, or shown as a range."""
    return any(cell == MASKED or cell.endswith(RANGE_MARK) for cell in shown_measures(accuracy).values())


def shown_measures(accuracy: Accuracy) -> dict[Measure, str]:
    """Each measure as it may be shown: in percent with its interval, as a range, or masked."""
    if rests_on_few(accuracy):
        return dict.fromkeys(MEASURE_TITLES, MASKED)
    positives, negatives = accuracy.predicted, accuracy.patients - accuracy.predicted
    true_positives, hides_positives = _ends(accuracy.measures["ppv"], positives)
    true_negatives, hides_negatives = _ends(accuracy.measures["npv"], negatives)
    if not (hides_positives or hides_negatives):
        return {measure: percent_interval(estimate) for measure, estimate in accuracy.measures.items()}
    corners = [_fractions(tp, positives - tp, negatives - tn, tn) for tp, tn in product(true_positives, true_negatives)]
    return {
        measure: NOT_ESTIMABLE if estimate.value is None else _range([corner[measure] for corner in corners])
        for measure, estimate in accuracy.measures.items()
    }


def _ends(share: Estimate, patients: int) -> tuple[tuple[float, float], bool]:
    """The fewest and most patients that a share may stand for, and whether a small count is hidden between them."""
    if share.low is None or share.high is None:
        return (0, patients), False
    count, most = round(share.low * patients), round(share.high * patients)
    are_few = all(map(is_small, (count, most))) or all(map(is_small, (patients - count, patients - most)))
    if most - count > _NEARLY_ALL or not are_few:
        return (share.low * patients, share.high * patients), False
    if patients <= 2 * FEWEST:
        return (1, patients - 1), True
    return ((1, FEWEST - 1) if is_small(count) else (patients - FEWEST + 1, patients - 1)), True


def _fractions(tp: float, fp: float, fn: float, tn: float) -> dict[Measure, tuple[float, float]]:
    return {
        "sensitivity": (tp, tp + fn),
        "specificity": (tn, tn + fp),
        "ppv": (tp, tp + fp),
        "npv": (tn, tn + fn),
        "f1": (2 * tp, 2 * tp + fp + fn),
        "prevalence": (tp + fn, tp + fp + fn + tn),
    }


def _range(fractions: list[tuple[float, float]]) -> str:
    shares = [100 * part / whole for part, whole in fractions if whole] or [0, 100]
    step = 1 if min(whole for _, whole in fractions) >= _MANY else 5
    return f"{math.floor(min(shares) / step) * step} to {math.ceil(max(shares) / step - 1e-9) * step}{RANGE_MARK}"
