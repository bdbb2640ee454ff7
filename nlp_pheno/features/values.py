"""Summaries of measured values, as features and for each side."""

from nlp_pheno.definitions.features import VALUE_MEASURES
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.sql import identifier, literal

# A range such as 55-60% stands for its middle, and "<5" for its limit.
_NUMBER = "(value + coalesce(value_high, value)) / 2"


def summary_of(measure: str, among: str = "true") -> str:
    """An SQL aggregate over observations. The values of one day have no order, so `first` and `last` are their mean."""
    if measure in ("min", "max"):
        return f"{measure}({_NUMBER}) FILTER ({among})"
    if measure == "mean":
        return f"round(avg({_NUMBER}) FILTER ({among}), 9)"
    end = f"{'min' if measure == 'first' else 'max'}(date) FILTER ({among})"
    of_day = f"list_filter(list((date, {_NUMBER})) FILTER ({among}), lambda pair: pair[1] IS NOT DISTINCT FROM {end})"
    is_ordered = f"count(*) FILTER ({among} AND date IS NULL) = 0 OR count(DISTINCT encounter_id) FILTER ({among}) = 1"
    return f"CASE WHEN {is_ordered} THEN round(list_avg(list_transform({of_day}, lambda pair: pair[2])), 9) END"


def sides_query(lexicon: Lexicon) -> str:
    """A row for each side with defining evidence or a measured value. Needs `findings` and `observations`."""
    sided = [name for name in lexicon.measurements if lexicon.concepts[name].sided]
    summaries = "".join(
        f", {summary_of(measure, f'is_value AND concept = {literal(name)}')} AS {identifier(f'{name}_{measure}')}"
        for name in sided
        for measure in VALUE_MEASURES
    )
    columns = "patient_id, encounter_id, date, concept, laterality"
    return f"""
        SELECT patient_id, side AS laterality, bool_or(NOT is_value) AS has_evidence,
               min(date) FILTER (NOT is_value) AS first_evidence,
               count(DISTINCT encounter_id) FILTER (NOT is_value) AS encounters{summaries}
        FROM (
            SELECT {columns}, NULL AS value, NULL AS value_high, false AS is_value FROM findings WHERE defining
            UNION ALL SELECT {columns}, value, value_high, true FROM observations WHERE measured AND in_window
        ) JOIN (VALUES ('right'), ('left')) sides(side) ON laterality IN (side, 'both')
        GROUP BY patient_id, side ORDER BY patient_id, side DESC
    """
