"""SQL for the rows behind a feature, and for summaries of their values."""

from nlp_pheno.definitions.features import VALUE_MEASURES, Feature
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.selections import BY_INDEX_DATE, Selection

_MAY_FIT = "fits IS NOT FALSE"
# A range such as 55-60% stands for its middle, and "<5" for its limit.
_NUMBER = "(value + coalesce(value_high, value)) / 2"


def findings_of(feature: Feature, lexicon: Lexicon, selected: str | None = None) -> str:
    """A query for the rows behind a feature. Needs the tables `findings`, `observations` and `summary`.

    `fits` is null for a row that may or may not lie in the feature's `window`, or be of its `category`.
    `selected` takes the place of the feature's own `condition`.
    """
    query = _rows(feature, lexicon, selected or feature.condition(), is_of_values=feature.measure in VALUE_MEASURES)
    if other := feature.same_encounter_as:
        others = _rows(other, lexicon, other.condition())
        query = f"FROM ({query}) SEMI JOIN ({others} AND fits) USING (patient_id, encounter_id)"
    return query


def _rows(selection: Selection, lexicon: Lexicon, selected: str, is_of_values: bool = False) -> str:
    of_category = lexicon.category_choice(selection).fits(counts="true")
    if not (selection.window or selection.value or is_of_values):
        return f"FROM (SELECT *, {of_category} AS fits FROM findings WHERE {selected}) WHERE {_MAY_FIT}"
    is_taken = "measured" if is_of_values and not selection.value else selection.counts()
    # A window around the index date looks back past the start of the study's window.
    scope = "NOT after_window" if selection.window else "in_window"
    is_last = isinstance(selection, Feature) and selection.measure == "last" and not selection.window
    return f"""FROM (
        SELECT observations.*, {BY_INDEX_DATE if is_last else selection.in_window()} AND {of_category} AS fits
        FROM observations JOIN (SELECT patient_id, index_date, as_of FROM summary) USING (patient_id)
        WHERE {selected} AND {is_taken} AND {scope}) WHERE {_MAY_FIT}"""


def summary_of(measure: str, among: str = "true") -> str:
    """SQL for a summary of measured values. One day's have no order, so `first` and `last` are their mean."""
    if measure in ("min", "max"):
        return f"{measure}({_NUMBER}) FILTER ({among})"
    if measure == "mean":
        return f"round(avg({_NUMBER}) FILTER ({among}), 9)"
    end = f"{'min' if measure == 'first' else 'max'}(date) FILTER ({among})"
    of_day = f"list_filter(list((date, {_NUMBER})) FILTER ({among}), lambda pair: pair[1] IS NOT DISTINCT FROM {end})"
    is_ordered = f"count(*) FILTER ({among} AND date IS NULL) = 0 OR count(DISTINCT encounter_id) FILTER ({among}) = 1"
    return f"CASE WHEN {is_ordered} THEN round(list_avg(list_transform({of_day}, lambda pair: pair[2])), 9) END"
