"""Drug eras, and drugs that are taken at the same time.

Whether drugs are taken on a day depends on no later row. It is worked out twice: for what the record shows, where a row
with no end lasts `supply_days`, and for what it leaves possible, where such a row lasts until it is said to have ended.
"""

from datetime import date

from nlp_pheno.definitions.selections import Taking
from nlp_pheno.sql import literal

_LONG_AGO, _FAR_AHEAD = "DATE '1000-01-01'", "DATE '9000-01-01'"
_DRUG = "PARTITION BY patient_id, concept ORDER BY date"


def _records(taking: Taking, is_sure: bool) -> str:
    """Each record's last day, `until`, and the last on which it can overlap another: as assumed, and as `recorded`.

    The day on which one drug ends and the next begins is a switch, so an end date overlaps nothing.
    """
    rows = f"FROM observations WHERE {taking.condition()}"
    if is_sure:
        # An order that was stopped, nobody knows when, is sure only of its first day.
        records = f"SELECT * REPLACE (if(stopped, date, end_date) AS end_date) {rows} AND present AND date NOT NULL"
        until = f"least(coalesce(r.end_date, least(r.date + {taking.supply_days - 1}, ended.date)), denied.date - 1)"
    else:
        records = f"SELECT * REPLACE (coalesce(date, {_LONG_AGO}) AS date) {rows} AND (present OR unread)"
        until = f"coalesce(r.end_date, least(denied.date - 1, if(r.note_id NOT NULL, ended.date, NULL), {_FAR_AHEAD}))"
    return f"""
        SELECT r.patient_id, r.concept, r.date, greatest(r.date, {until}) AS until,
               greatest(r.date, least(until, r.end_date - 1)) AS overlaps_until,
               {"if(r.end_date IS NULL, r.date, overlaps_until)" if is_sure else "overlaps_until"} AS recorded
        FROM ({records}) r
        ASOF LEFT JOIN (SELECT DISTINCT patient_id, concept, date {rows} AND NOT present AND date NOT NULL) denied
            ON r.patient_id = denied.patient_id AND r.concept = denied.concept
            AND r.date {"<=" if is_sure else "<"} denied.date
        ASOF LEFT JOIN (SELECT DISTINCT patient_id, concept, end_date AS date
                        {rows} AND present AND end_date NOT NULL) ended
            ON r.patient_id = ended.patient_id AND r.concept = ended.concept AND r.date <= ended.date
        WHERE denied.date IS DISTINCT FROM r.date"""


def _states(taking: Taking, is_sure: bool) -> str:
    """What is known of a drug on each day that has a record: its era's `start`, and when it was last `resumed`."""
    so_far = ", ".join(f"max(max({each})) OVER ({_DRUG}) AS {each}" for each in ("until", "overlaps_until", "recorded"))
    return f"""
        SELECT *, max(date) FILTER (gap IS NULL OR gap > {taking.gap_days}) OVER ({_DRUG}) AS start,
               max(date) FILTER (gap IS NULL OR gap > 0) OVER ({_DRUG}) AS resumed
        FROM (SELECT *, date - lag(until) OVER ({_DRUG}) - 1 AS gap FROM (
            SELECT patient_id, concept, date, {so_far} FROM ({_records(taking, is_sure)}) GROUP BY 1, 2, 3))"""


def _on_days(taking: Taking, days: str, is_sure: bool) -> str:
    """Those of the patients' days on which it holds, each with the `drugs` taken. `days` may read `states`."""

    def together(drugs: str) -> str:
        # An assumed supply prolongs a combination, but cannot show one: it would make every switch an overlap.
        with_it = f"len(list_filter({drugs}, lambda b: a.start BETWEEN b.start AND b.recorded))"
        return f"""list_bool_or(list_transform({drugs},
            lambda a: date - a.start >= {taking.for_days - 1} AND {with_it} >= {taking.at_once}))"""

    return f"""
        WITH states AS MATERIALIZED ({_states(taking, is_sure)})
        SELECT patient_id, date, drugs FROM (
            SELECT d.patient_id, d.date, list(s) AS drugs,
                   list(s) FILTER (s.overlaps_until >= d.date) AS going_on, list(s) FILTER (s.resumed < d.date) AS older
            FROM (FROM (SELECT DISTINCT patient_id, date FROM ({days}) WHERE date NOT NULL)
                  JOIN (SELECT DISTINCT patient_id, concept FROM states) USING (patient_id)) d
            ASOF JOIN states s ON d.patient_id = s.patient_id AND d.concept = s.concept AND d.date >= s.date
            WHERE s.until >= d.date GROUP BY 1, 2 HAVING count(*) >= {taking.at_once}
        ) WHERE {together("going_on")} OR {together("older")}"""


def first_taken(taking: Taking, bounds: str) -> str:
    """Whether, and on which day, it first holds between each patient's `first` and `last`. Nobody for whom it cannot.

    `bounds` has those, which may be null, and `is_placed`, which is false where an index date is needed and missing.
    """

    def days(among: str) -> str:
        return f"""
            SELECT patient_id, greatest(day, first) AS date
            FROM (SELECT patient_id, unnest([date, start + {taking.for_days - 1}]) AS day FROM states)
            JOIN ({bounds}) USING (patient_id) WHERE {among} AND coalesce(date <= last, true)"""

    return f"""
        SELECT patient_id, CASE WHEN min(date) FILTER (is_sure) NOT NULL THEN true END AS met,
               min(date) FILTER (is_sure) AS day, arg_min(drugs, date) FILTER (is_sure) AS drugs, true AS may_be
        FROM (SELECT *, true AS is_sure FROM ({_on_days(taking, days("is_placed"), is_sure=True)})
              UNION ALL SELECT *, false FROM ({_on_days(taking, days("true"), is_sure=False)})) GROUP BY 1"""


def while_taking(rows: str, taking: Taking, drugs_may_be_missing: bool) -> str:
    """Findings that fit only on a day when it holds. They gain the `drugs` of that day."""
    has_enough = f"""SELECT patient_id FROM observations WHERE {taking.condition()} AND (present OR unread)
                     GROUP BY 1 HAVING count(DISTINCT concept) >= {taking.at_once}"""
    return f"""
        WITH candidates AS MATERIALIZED ({rows})
        SELECT r.* REPLACE (r.fits AND CASE WHEN sure.date NOT NULL THEN true WHEN NOT (
                   {drugs_may_be_missing} OR maybe.date NOT NULL OR r.date IS NULL AND r.patient_id IN ({has_enough})
               ) THEN false END AS fits), sure.drugs
        FROM candidates r
        LEFT JOIN ({_on_days(taking, "FROM candidates", is_sure=True)}) sure USING (patient_id, date)
        LEFT JOIN ({_on_days(taking, "FROM candidates", is_sure=False)}) maybe USING (patient_id, date)"""


def rows_taken(taking: Taking, firsts: str) -> str:
    """The records that start each era and carry it to the day when it was first met. Where it was not, all of them.

    `firsts` has each patient's `drugs` of that day.
    """
    return f"""
        SELECT o.*, true AS fits FROM observations o LEFT JOIN ({firsts}) f USING (patient_id)
        WHERE {taking.condition()} AND (present NOT NULL OR unread) AND (f.drugs IS NULL OR present AND
            list_bool_or(list_transform(f.drugs, lambda d: d.concept = o.concept AND o.date IN (d.start, d.date))))"""


def day_bounds(taking: Taking, index_date: str, start: date | None, until: date | None) -> str:
    """The `bounds` for `first_taken`, from its `window` and the study's."""
    first, last = (literal(day) if day else "NULL::DATE" for day in (start, until))
    if not taking.window:
        return f"SELECT patient_id, {first} AS first, {last} AS last, true AS is_placed FROM people"
    return f"""SELECT patient_id, greatest({first}, {index_date} + {taking.window[0]}) AS first,
                      least({last}, {index_date} + {taking.window[1]}) AS last, {index_date} NOT NULL AS is_placed
               FROM people"""
