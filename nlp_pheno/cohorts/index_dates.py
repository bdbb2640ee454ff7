"""SQL on `people` for the day on which a criterion is judged, and for a patient's age on it."""

# The day of a criterion that holds from the start, such as `not`, and of one that is met by undated rows. With these,
# `all` is met on the latest day of its parts and `any` on the earliest.
ALWAYS, UNKNOWN_DAY = "DATE '-infinity'", "DATE 'infinity'"


def calendar_day(day: str) -> str:
    """The day on which a criterion was met, or null. One that always held is dated by the first evidence."""
    return f"nullif(CASE {day} WHEN {ALWAYS} THEN people.first_evidence ELSE {day} END, {UNKNOWN_DAY})"


def age_on(day: str) -> str:
    """Whole years on the extract's own index date, or else on `day`. Without a day or a birth date it is `age`."""
    day = f"coalesce(people.own_index_date, {day})"
    return f"coalesce(year(age({day}::TIMESTAMP, people.birth_date::TIMESTAMP)), people.age)"
