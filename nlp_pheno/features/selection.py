"""Which rows a feature is made of, as SQL."""

from nlp_pheno.definitions.features import VALUE_MEASURES, Feature
from nlp_pheno.definitions.selections import Selection


def findings_of(feature: Feature) -> str:
    """A query for the rows behind a feature. Needs the tables `findings`, `observations` and `summary`.

    `fits` is null for an undated row, which may or may not lie in the feature's `window`.
    """
    query = _rows(feature, is_of_values=feature.measure in VALUE_MEASURES)
    if other := feature.same_encounter_as:
        query = f"FROM ({query}) SEMI JOIN ({_rows(other)} AND fits) USING (patient_id, encounter_id)"
    return query


def _rows(selection: Selection, is_of_values: bool = False) -> str:
    if not (selection.window or selection.value or is_of_values):
        return f"SELECT *, true AS fits FROM findings WHERE {selection.condition()}"
    is_taken = "measured" if is_of_values and not selection.value else selection.counts()
    # A window around the index date looks back past the start of the study's window.
    scope = "NOT after_window" if selection.window else "in_window"
    return f"""
        SELECT observations.*, {selection.in_window()} AS fits
        FROM observations JOIN (SELECT patient_id, index_date FROM summary) USING (patient_id)
        WHERE {selection.condition()} AND {is_taken} AND {scope} AND fits IS NOT FALSE"""
