"""Observations that a formula calculates from others, such as a ratio of two lab results."""

from duckdb import DuckDBPyConnection

from nlp_pheno.definitions.batch import Batch, subject_columns
from nlp_pheno.definitions.formulas import Derived, input_column
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.values import IS_RESTATED
from nlp_pheno.evidence.mentions import NO_INPUT, NORMAL_VALUE, upper_limit_of_normal, why_not_counted
from nlp_pheno.sql import literal, one_of
from nlp_pheno.tables import OBSERVATIONS

_SAME_DAY = "patient_id, date"
_LAST_SEEN = """SELECT patient_id, max(date) AS date FROM (
        SELECT s.patient_id, date FROM encounters e JOIN subjects s ON e.patient_id = own_id
        UNION ALL SELECT patient_id, date FROM observations WHERE in_window
    ) GROUP BY 1"""
# An age that comes with no birth date is that at the last encounter.
_AGE = """coalesce(year(age(r.date::TIMESTAMP, p.birth_date::TIMESTAMP)),
                   p.age - round((seen.date - r.date) / 365.25))"""


def add_derived(db: DuckDBPyConnection, batch: Batch) -> None:
    """Add them to the table `observations`. Each takes its place in the record from one of its inputs."""
    rows = [
        _judged(lexicon, name, f"FROM ({_calculated(lexicon, name, own)}) WHERE {batch.among([place])}")
        for place, lexicon in enumerate(batch)
        for name, own in lexicon.derived.items()
    ]
    if rows:
        added = " UNION ALL ".join(f"SELECT {subject_columns(OBSERVATIONS)} FROM ({each})" for each in rows)
        db.execute(f"CREATE OR REPLACE TEMP TABLE observations AS FROM observations UNION ALL {added} ORDER BY ALL")


def _values(name: str) -> str:
    """`exact` is null for a bound, a range or a result that could not be read."""
    return f"""(
        SELECT *, {IS_RESTATED} AS is_restated, coalesce(laterality, '') AS side,
               CASE WHEN measured AND comparator IS NULL AND value_high IS NULL THEN value END AS exact
        FROM observations WHERE concept = {literal(name)} AND (present NOT NULL OR unread)
        QUALIFY note_id IS NULL OR NOT bool_or(note_id IS NULL) OVER (PARTITION BY {_SAME_DAY}, value))"""


def _calculated(lexicon: Lexicon, name: str, derived: Derived) -> str:
    """A row for each value of the first input, and for each of another's on a day that the first has none.

    Inputs that have sides come first, and are taken from the same side.
    """
    sides = {each: ", side" * lexicon.concepts[each].sided for each in derived.inputs}
    first, *others = sorted(sides, key=lambda each: not sides[each])
    rows = [f"FROM {_values(each)} ANTI JOIN {_values(first)} USING ({_SAME_DAY}{sides[each]})" for each in others]
    columns, joins, needs = [] if others else [f"r.exact AS {input_column(first)}"], [], ["true"]
    for number, each in enumerate(derived.inputs if others else []):
        # A value of the same time comes first, and then the day's last.
        last = f"{_SAME_DAY}{sides[each]}, last(exact ORDER BY measured, note_id IS NULL, time NULLS FIRST, value)"
        day, moment, same = f"day_{number}", f"moment_{number}", ["patient_id", *["side"] * bool(sides[each])]
        joins.append(f"""
            ASOF LEFT JOIN (SELECT {last} AS exact FROM {_values(each)} WHERE date NOT NULL GROUP BY ALL) {day}
                ON {" AND ".join(f"r.{key} = {day}.{key}" for key in same)} AND r.date >= {day}.date
            LEFT JOIN (SELECT time, {last} AS exact FROM {_values(each)} GROUP BY ALL) {moment}
                ON {" AND ".join(f"r.{key} = {moment}.{key}" for key in (*same, "date", "time"))}""")
        columns.append(
            f"CASE WHEN r.concept = {literal(each)} THEN r.exact WHEN {moment}.time NOT NULL THEN {moment}.exact "
            f"WHEN r.date NOT NULL THEN {day}.exact END AS {input_column(each)}"
        )
        needs.append(f"(r.date IS NULL OR r.date - {day}.date <= {derived.days_before.get(each, 0)})")
    return f"""
        SELECT r.* REPLACE (CASE WHEN r.sex IN ('female', 'male') THEN r.sex END AS sex), {", ".join(columns)},
               {_AGE} AS age
        FROM ({" UNION ALL ".join([f"FROM {_values(first)}", *rows])}) r {" ".join(joins)}
        JOIN subjects s ON r.patient_id = s.patient_id LEFT JOIN all_patients p ON own_id = p.patient_id
        LEFT JOIN ({_LAST_SEEN}) seen ON r.patient_id = seen.patient_id
        WHERE {" AND ".join(needs)} AND NOT EXISTS (
            FROM observations o WHERE o.concept = {literal(name)} AND o.present NOT NULL
            AND o.patient_id = r.patient_id AND o.date = r.date AND coalesce(o.laterality, '') = r.side
            AND (o.note_id IS NULL OR r.note_id NOT NULL))"""


def _judged(lexicon: Lexicon, name: str, rows: str) -> str:
    derived, unit = lexicon.derived[name], lexicon.measurements[name].unit
    used = [
        _in_words(lexicon.title_of(each), input_column(each), lexicon.measurements[each].unit)
        for each in derived.inputs
    ]
    used += [_in_words("age", "age")] * ("age" in derived.names)
    used += ["coalesce(sex, 'sex unknown')"] * bool({"female", "male"} & set(derived.names))
    readings = f"""
        SELECT * REPLACE (
                   {literal(name)} AS concept, {one_of(literal(name), lexicon.defining)} AS defining,
                   CASE WHEN isfinite(calculated) THEN round(calculated, 9) END AS value,
                   {literal(unit) if unit else "NULL::VARCHAR"} AS unit, NULL::VARCHAR AS comparator,
                   NULL::DOUBLE AS value_high, NULL AS system, NULL AS code, NULL::DOUBLE AS upper_limit_of_normal,
                   'calculated from ' || concat_ws(', ', {", ".join(used)}) AS wording,
                   CASE WHEN note_id NOT NULL THEN is_restated END AS copied),
               'affirmed' AS status, false AS historical
        FROM (SELECT *, {derived.sql()} AS calculated FROM ({rows}))"""
    return f"""
        SELECT DISTINCT * REPLACE (
            why AS not_counted_because, why IS NULL AS counts, is_usable AS measured, NOT is_usable AS unread,
            CASE WHEN is_usable THEN why IS NULL END AS present,
            {upper_limit_of_normal(lexicon)} AS upper_limit_of_normal)
        FROM (SELECT *, if(value IS NULL, '{NO_INPUT}', {why_not_counted(lexicon, of_note=False)}) AS why,
                     coalesce(why = '{NORMAL_VALUE}', true) AS is_usable FROM ({readings}))"""


def _in_words(title: str, number: str, unit: str | None = None) -> str:
    amount = f"printf('%g', {number}::DOUBLE) || {literal(f' {unit}' if unit else '')}"
    return f"{literal(title)} || ' ' || coalesce({amount}, 'unknown')"
