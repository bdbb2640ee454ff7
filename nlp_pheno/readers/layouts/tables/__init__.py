"""The tables that an extract may hold, with the usual names of each and of its columns.

Names are separated by spaces, the likeliest first. A layout's own names take the place of `...`, or else come last.
"""

from nlp_pheno.readers.layouts.tables import codes, items, labels, notes, people, vocabularies

# Where the words of a name fit several tables, the first is taken.
TABLES = {
    "problems": codes.PROBLEMS,
    "labels": labels.LABELS,
    "notes": notes.NOTES,
    "procedures": codes.PROCEDURES,
    "diagnoses": codes.DIAGNOSES,
    "medications": items.MEDICATIONS,
    "labs": items.LABS,
    "encounters": people.ENCOUNTERS,
    "patients": people.PATIENTS,
    "demographics": people.DEMOGRAPHICS,
    "deaths": people.DEATHS,
    "observation_periods": people.OBSERVATION_PERIODS,
    "note_headers": notes.NOTE_HEADERS,
    "observations": codes.OBSERVATIONS,
    "billed_codes": codes.BILLED_CODES,
    "modifiers": vocabularies.MODIFIERS,
    "providers": people.PROVIDERS,
    "concepts": vocabularies.CONCEPTS,
    "ancestors": vocabularies.ANCESTORS,
    "relationships": vocabularies.RELATIONSHIPS,
    "drug_items": items.DRUG_ITEMS,
    "lab_items": items.LAB_ITEMS,
    "orders": items.ORDERS,
}
