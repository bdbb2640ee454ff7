"""Which findings a feature is made of, as SQL."""

from nlp_pheno.definitions.features import Feature


def findings_of(feature: Feature) -> str:
    """A query for the findings behind a feature. Needs the table `findings`."""
    query = f"SELECT * FROM (FROM findings WHERE {feature.condition()})"
    if other := feature.same_encounter_as:
        query += f" SEMI JOIN (FROM findings WHERE {other.condition()}) USING (patient_id, encounter_id)"
    return query
