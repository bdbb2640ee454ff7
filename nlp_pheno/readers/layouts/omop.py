"""OMOP CDM 5.3 and 5.4."""

from nlp_pheno.readers.layouts.tables import Layout

OMOP = Layout(
    "OMOP",
    marks=r"\w+conceptid|conceptcode|visitoccurrenceid",
    tables={
        "diagnoses": "condition_occurrence",
        "observations": "observation",
        "procedures": "procedure_occurrence",
        "encounters": "visit_occurrence",
        "concepts": "concept",
    },
    columns={
        "patient_id": "person_id",
        "encounter_id": "visit_occurrence_id",
        "date": "visit_start_date visit_start_datetime",
        "sex": "gender_concept_id gender_source_value",
        "race": "race_concept_id race_source_value",
        "ethnicity": "ethnicity_concept_id",
        "site": "care_site_id",
        "diagnoses.date": "condition_start_date condition_start_datetime",
        "diagnoses.code": "condition_source_value",
        "diagnoses.source_concept": "condition_source_concept_id",
        "diagnoses.concept": "condition_concept_id",
        "diagnoses.type_concept": "condition_type_concept_id",
        "diagnoses.resolved": "condition_end_date",
        "problems.code": "condition_source_value",
        "observations.date": "observation_date observation_datetime",
        "observations.code": "observation_source_value",
        "observations.source_concept": "observation_source_concept_id",
        "observations.type_concept": "observation_type_concept_id",
        "procedures.code": "procedure_source_value",
        "procedures.source_concept": "procedure_source_concept_id",
        "procedures.concept": "procedure_concept_id",
        "providers.specialty": "specialty_source_value",
        "concepts.concept": "concept_id",
        "concepts.system": "vocabulary_id",
        "concepts.code": "concept_code",
    },
    other_tables="notenlp|visitdetail|procedurecost|visitcost|cohort",
)
