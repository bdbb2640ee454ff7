"""SQL that pairs a selection's findings with others, and counts them to a verdict and its day for each patient."""

from nlp_pheno.tables import UNDATED_ENCOUNTER


def at_same_encounter(rows: str, others: str, others_may_be_missing: bool) -> str:
    """A standing problem is at every encounter from its date until it is resolved."""
    together = """o.patient_id = r.patient_id AND coalesce(
        o.encounter_id = r.encounter_id, o.date <= r.last_day AND r.date <= o.last_day, true)"""
    return f"""
        SELECT r.* REPLACE (r.fits AND CASE WHEN EXISTS (FROM ({others}) o WHERE {together} AND o.fits) THEN true
            WHEN NOT ({others_may_be_missing} OR EXISTS (FROM ({others}) o WHERE {together})) THEN false END AS fits)
        FROM ({rows}) r"""


def near(rows: str, others: str, days: list[int], others_may_be_missing: bool) -> str:
    """The join finds the earliest of the others that is not too early. It must also be not too late."""
    first, last = days
    in_one_note = f"{first <= 0 <= last} AND list_contains(a.notes, r.note_id)"
    may_be = f"{others_may_be_missing} OR a.has_unknown OR (r.date IS NULL AND a.patient_id NOT NULL)"
    return f"""
        SELECT r.* REPLACE (
            r.fits AND CASE WHEN o.date <= r.date - {first} OR ({in_one_note}) THEN true
                            WHEN ({may_be}) IS NOT TRUE THEN false END AS fits,
            greatest(r.date, o.date) AS met_on)
        FROM (SELECT *, date - {last} AS earliest FROM ({rows})) r
        ASOF LEFT JOIN (SELECT DISTINCT patient_id, date FROM ({others}) WHERE fits AND date NOT NULL) o
            ON r.patient_id = o.patient_id AND r.earliest <= o.date
        LEFT JOIN (SELECT patient_id, bool_or(date IS NULL OR fits IS NULL) AS has_unknown,
                          list(note_id) FILTER (fits AND date IS NULL) AS notes FROM ({others}) GROUP BY 1) a
            ON r.patient_id = a.patient_id"""


def _fewest_days(among: str = "true") -> str:
    return f"greatest(count(DISTINCT date) FILTER (fits AND {among}), sign(count(*) FILTER (fits AND {among})))"


def _most_days(among: str = "true") -> str:
    """Each undated encounter or standing problem may be another day, and codes with neither may be any number."""
    day = "coalesce(date::VARCHAR, encounter_id, concat(code, wording))"
    return f"""CASE WHEN bool_or(encounter_id = '{UNDATED_ENCOUNTER}') FILTER ({among}) THEN 'infinity'::DOUBLE
               ELSE count(DISTINCT {day}) FILTER ({among}) END"""


def enough_days(rows: str, at_least: int, days_apart: int) -> str:
    if at_least == 1 and not days_apart:
        return f"""SELECT patient_id, true AS has_rows, bool_or(fits) AS met, min(met_on) FILTER (fits) AS day
                   FROM ({rows}) GROUP BY 1"""
    return f"""
        SELECT patient_id, true AS has_rows,
               min(met_on) FILTER (fits AND nth >= {at_least} AND date - first_day >= {days_apart}) AS day,
               CASE WHEN day NOT NULL THEN true
                    WHEN {_most_days()} < {max(at_least, 2)}
                      OR (count(date) = count(*) AND max(date) - min(date) < {days_apart}) THEN false END AS met
        FROM (SELECT *, dense_rank() OVER by_date AS nth, min(date) OVER by_date AS first_day FROM ({rows})
              WINDOW by_date AS (PARTITION BY patient_id, fits ORDER BY date))
        GROUP BY 1"""


def enough_encounters(rows: str, at_least: int) -> str:
    return f"""
        SELECT patient_id, true AS has_rows, list_sort(list(day) FILTER (fits))[{at_least}] AS day,
               CASE WHEN count(fits) >= {at_least} THEN true WHEN count(*) < {at_least} THEN false END AS met
        FROM (SELECT patient_id, bool_or(fits) AS fits, min(met_on) AS day FROM ({rows}) GROUP BY 1, encounter_id)
        GROUP BY 1"""


def _both(own: str, others: str) -> str:
    return f"(SELECT *, true AS own FROM ({own}) UNION ALL BY NAME SELECT *, false AS own FROM ({others}))"


def more_days(own: str, others: str) -> str:
    return f"""
        SELECT patient_id, CASE WHEN {_fewest_days("own")} > {_most_days("NOT own")} THEN true
                                WHEN {_most_days("own")} <= {_fewest_days("NOT own")} THEN false END AS met
        FROM {_both(own, others)} GROUP BY 1"""


def first_day_ahead(own: str, others: str) -> str:
    return f"""
        SELECT patient_id, min(date) FILTER (ahead > 0) AS day FROM (
            SELECT *, sum(CASE WHEN own THEN 1 ELSE -1 END) OVER (PARTITION BY patient_id ORDER BY date) AS ahead
            FROM (SELECT DISTINCT patient_id, date, own FROM {_both(own, others)} WHERE fits AND date NOT NULL)
        ) GROUP BY 1"""


def latest_word(words: str) -> str:
    """Any undated encounter could be the newest, so each of them must agree with the newest dated word."""
    return f"""
        SELECT patient_id, CASE WHEN bool_and(says) THEN true WHEN NOT bool_or(says) THEN false END AS met,
               min(present_on) AS day
        FROM (SELECT patient_id, last(says ORDER BY date, rank) AS says, min(present_on) AS present_on FROM ({words})
              GROUP BY patient_id, CASE WHEN date IS NULL THEN coalesce(encounter_id, '') END)
        GROUP BY 1"""
