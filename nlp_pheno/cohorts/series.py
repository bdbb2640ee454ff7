"""Criteria on the order of a patient's findings: a change from an earlier value, and a run that nothing interrupts.

Each is worked out twice: for what the record shows, and for what it leaves possible. Only windows and as-of joins are
used, so the work does not grow with the square of a patient's rows.
"""

from decimal import Decimal

from nlp_pheno.definitions.values import IS_RESTATED, Change

_DAY = 86_400
_DAY_NUMBER = "(date - DATE '1970-01-01')::BIGINT"
# In seconds. A row with no time of day may lie anywhere in its day.
_FIRST_MOMENT = f"{_DAY_NUMBER} * {_DAY} + coalesce(epoch(time)::BIGINT, 0)"
_LAST_MOMENT = f"{_DAY_NUMBER} * {_DAY} + coalesce(epoch(time)::BIGINT, {_DAY - 1})"
_SERIES = "PARTITION BY patient_id, concept, laterality"
_INFINITY = "'infinity'::DOUBLE"


def as_measured(rows: str) -> str:
    """The rows without the values that a note gives for the past, or shares with that day's lab result.

    `is_new` is null for a value that a note may only be quoting.
    """
    return f"""
        SELECT *, CASE WHEN NOT (measured AND {IS_RESTATED}) THEN true END AS is_new FROM ({rows})
        QUALIFY NOT measured OR note_id IS NULL OR present NOT NULL
            AND NOT bool_or(note_id IS NULL) OVER (PARTITION BY patient_id, concept, date, value)"""


def new_findings(rows: str) -> str:
    """Findings of which only those that are surely of their own date still fit."""
    return f"SELECT * EXCLUDE (is_new) REPLACE (fits AND is_new AS fits) FROM ({as_measured(rows)})"


def with_changes(values: str, change: Change, is_rise: bool) -> str:
    """Observations, each with whether it has `changed` so from an earlier one, and the `baseline` that shows it."""
    least = f"CASE WHEN unread OR comparator IN ('<', '<=') THEN -{_INFINITY} ELSE value END"
    most = f"CASE WHEN unread OR comparator IN ('>', '>=') THEN {_INFINITY} ELSE coalesce(value_high, value) END"
    # A fall is a rise of the negated values.
    low, high = (least, most) if is_rise else (f"-({most})", f"-({least})")

    def lowest(end: str, among: str) -> str:
        return f"""least(
            min({end}) FILTER ({among} AND time IS NULL) OVER days,
            CASE WHEN time IS NULL THEN min({end}) FILTER ({among}) OVER days
                 ELSE min({end}) FILTER ({among} AND time NOT NULL) OVER hours END)"""

    in_no_order = """
        min(low) FILTER (time IS NULL) OVER same_day, min(low) OVER same_moment,
        CASE WHEN time IS NULL THEN min(low) OVER same_day END,
        min(low) FILTER (date IS NULL) OVER everything, CASE WHEN date IS NULL THEN min(low) OVER everything END"""
    others = "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING EXCLUDE CURRENT ROW"
    return f"""
        SELECT *, CASE WHEN is_new AND date NOT NULL AND {_reaches("low", "baseline", change)} THEN true
                       WHEN {_reaches("high", "possible_baseline", change)} IS NOT TRUE THEN false END AS changed
        FROM (
            SELECT *, {lowest("high", "is_new AND date NOT NULL")} AS baseline,
                   least({lowest("low", "date NOT NULL")}, {in_no_order}) AS possible_baseline
            FROM (SELECT *, {low} AS low, {high} AS high, {_DAY_NUMBER} AS day_number, {_FIRST_MOMENT} AS moment
                  FROM ({as_measured(f"FROM ({values}) WHERE measured OR unread")}))
            WINDOW days AS ({_SERIES} ORDER BY day_number RANGE BETWEEN {change.within_days} PRECEDING AND 1 PRECEDING),
                   hours AS ({_SERIES} ORDER BY moment
                             RANGE BETWEEN {change.within_days * _DAY} PRECEDING AND 1 PRECEDING),
                   same_day AS ({_SERIES}, date {others}), same_moment AS ({_SERIES}, date, time {others}),
                   everything AS ({_SERIES} {others}))"""


def _reaches(later: str, earlier: str, change: Change) -> str:
    """Rounded, since 1.3 less 1.0 is not quite 0.3, and nor is the same rise after a conversion of units."""
    if change.by:
        places = max(3, 2 - int(Decimal(repr(change.by)).as_tuple().exponent))
        return f"({later} > {earlier} AND round({later} - {earlier}, {places}) >= {change.by!r})"
    return f"({later} > {earlier} AND round({later} - {change.to_times!r} * {earlier}, 7) >= 0)"


def earlier_value(findings: str, changes: str, change: Change) -> str:
    """The row that each patient's first change is measured from, or else may be."""
    return f"""
        SELECT e.* EXCLUDE (changed), true AS fits FROM (
            FROM ({findings}) QUALIFY row_number() OVER (PARTITION BY patient_id ORDER BY fits IS NULL, moment, low) = 1
        ) f JOIN ({changes}) e ON e.patient_id = f.patient_id AND e.concept = f.concept
            AND e.laterality IS NOT DISTINCT FROM f.laterality
        WHERE CASE WHEN f.fits THEN e.high = f.baseline AND e.moment < f.moment AND e.is_new
                   ELSE e.low = f.possible_baseline
                    AND coalesce(f.date - e.date BETWEEN 0 AND {change.within_days}, true)
              END
        QUALIFY row_number() OVER (PARTITION BY e.patient_id ORDER BY e.moment DESC, e.source, e.code) = 1"""


def unbroken_run(rows: str, others: str, at_least: int, days_apart: int, others_may_be_missing: bool) -> str:
    """For each patient, whether the findings have a run with none of the others inside, and its first and last day."""
    at_least = max(at_least, 2)
    moments = f"patient_id, date, fits, {_FIRST_MOMENT} AS early, {_LAST_MOMENT} AS late"
    is_long = f"f.nth - s.nth + 1 >= {at_least} AND f.date - s.date >= {days_apart}"
    shown, possible = _runs(is_sure=True), _runs(is_sure=False)
    return f"""
        WITH own AS (SELECT {moments}, met_on FROM ({rows})), other AS (SELECT {moments} FROM ({others}))
        SELECT patient_id, true AS has_rows, day, first_day,
               CASE WHEN day NOT NULL AND NOT ({others_may_be_missing} OR has_undated_other IS TRUE) THEN true
                    WHEN day IS NULL AND is_possible IS NULL AND NOT (has_undated AND n >= {at_least}) THEN false
               END AS met
        FROM (SELECT patient_id, count(*) AS n, bool_or(date IS NULL) AS has_undated FROM own GROUP BY 1)
        LEFT JOIN (SELECT f.patient_id, min(f.met_on) AS day, min(s.date) AS first_day
                   FROM {shown} WHERE {is_long} GROUP BY 1) USING (patient_id)
        LEFT JOIN (SELECT DISTINCT f.patient_id, true AS is_possible FROM {possible} WHERE {is_long}) USING (patient_id)
        LEFT JOIN (SELECT patient_id, bool_or(date IS NULL) AS has_undated_other FROM other GROUP BY 1)
            USING (patient_id)"""


def _runs(is_sure: bool) -> str:
    """A FROM clause: each finding `f`, and the earliest finding `s` after the last of the others before `f`.

    A sure run is broken by whatever may lie inside it, and a possible one only by what must.
    """
    own, other, start, end = ("fits", "true", "early", "late") if is_sure else ("true", "fits", "late", "early")
    passes, follows = (">=", ">") if is_sure else (">", ">=")
    findings = f"""(SELECT *, dense_rank() OVER (PARTITION BY patient_id ORDER BY date) AS nth
                    FROM own WHERE date NOT NULL AND {own})"""
    breaks = f"""(SELECT DISTINCT patient_id, {start},
                         max({end}) OVER (PARTITION BY patient_id ORDER BY {start}) AS moment
                  FROM other WHERE date NOT NULL AND {other})"""
    return f"""
        (SELECT f.*, coalesce(b.moment, -1e15::BIGINT) AS broken_at FROM {findings} f
         ASOF LEFT JOIN {breaks} b ON f.patient_id = b.patient_id AND f.{end} {passes} b.{start}) f
        ASOF JOIN {findings} s ON f.patient_id = s.patient_id AND s.{start} {follows} f.broken_at"""


def rows_of_run(findings: str, others: str, run: str) -> str:
    """The findings at both ends of each patient's run. With no run, all of them and all of the others."""
    return f"""
        SELECT r.* FROM (FROM ({findings}) UNION ALL BY NAME SELECT *, true AS is_other FROM ({others})) r
        JOIN ({run}) run USING (patient_id)
        WHERE run.met IS NOT TRUE OR is_other IS NULL AND fits AND (date = run.first_day OR met_on = run.day)"""
