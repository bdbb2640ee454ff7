"""Which findings a feature is made of, as SQL."""

from nlp_pheno.definitions.features import Feature, Selection
from nlp_pheno.sql import holds_any, one_of


def selects(selection: Selection) -> str:
    tests = [one_of("concept", selection.concept) if selection.concept else "defining"]
    for column, values in (("source", selection.source), ("system", selection.system), ("section", selection.section)):
        if values:
            tests.append(one_of(column, values))
    if selection.specialty:
        tests.append(holds_any("specialty", selection.specialty))
    return " AND ".join(tests)


def findings_of(feature: Feature) -> str:
    """A query for the findings behind a feature. Needs the table `findings`."""
    query = f"SELECT * FROM (SELECT * FROM findings WHERE {selects(feature)})"
    if other := feature.same_encounter_as:
        query += f" SEMI JOIN (SELECT * FROM findings WHERE {selects(other)}) USING (patient_id, encounter_id)"
    return query
