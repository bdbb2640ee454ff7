"""OMOP CDM 5.3 and 5.4."""

import re
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from nlp_pheno.readers.layouts.layout import Layout
from nlp_pheno.readers.rows import Rows, subset
from nlp_pheno.vocabulary.names import plain


def _each(ending: str, domains: str = "measurement drug device") -> str:
    return " ".join(f"{domain}_{ending}" for domain in domains.split())


OMOP = Layout(
    "OMOP",
    marks=r"\w+concept_?id|concept_?code|concept_?id_?1|visit_?occurrence_?id",
    tables={
        "diagnoses": "condition_occurrence",
        "observations": "observation",
        "procedures": "procedure_occurrence",
        "encounters": "visit_occurrence",
        "medications": "drug_exposure drug_era",
        "labs": "measurement",
        "concepts": "concept",
        "ancestors": "concept_ancestor",
        "relationships": "concept_relationship",
        "billed_codes": "device_exposure omop_billed_codes",
    },
    columns={
        "patient_id": "person_id",
        "encounter_id": "visit_occurrence_id",
        "date": "visit_start_date visit_start_datetime",
        "sex": "gender_concept_id gender_source_value",
        "race": "race_concept_id race_source_value",
        "ethnicity": "ethnicity_concept_id ethnicity_source_value",
        "site": "care_site_id",
        "death_date": "death_datetime",
        "start_date": "observation_period_start_date",
        "end_date": "observation_period_end_date",
        "type_concept": _each("type_concept_id", "condition observation procedure measurement drug device"),
        "diagnoses.date": "condition_start_date condition_start_datetime",
        "diagnoses.code": "condition_source_value",
        "diagnoses.source_concept": "condition_source_concept_id",
        "diagnoses.concept": "condition_concept_id",
        "diagnoses.resolved": "condition_end_date",
        "diagnoses.status": "condition_status_concept_id condition_status_source_value",
        "problems.code": "condition_source_value",
        "observations.date": "observation_date observation_datetime",
        "observations.code": "observation_source_value",
        "observations.source_concept": "observation_source_concept_id",
        "observations.given": "value_as_string",
        "observations.concept": "value_as_concept_id",
        "observations.topic": "observation_concept_id",
        "observations.status": "qualifier_source_value",
        "medications.date": "drug_exposure_start_date drug_exposure_start_datetime drug_era_start_date",
        "medications.end_date": "drug_exposure_end_date drug_exposure_end_datetime drug_era_end_date",
        "medications.name": "drug_source_value",
        "medications.source_concept": "drug_source_concept_id",
        "medications.concept": "drug_concept_id",
        "medications.route": "route_source_value",
        "medications.route_concept": "route_concept_id",
        "billed_codes.date": "measurement_date drug_exposure_start_date device_exposure_start_date",
        "billed_codes.code": _each("source_value"),
        "billed_codes.source_concept": _each("source_concept_id"),
        "labs.date": "measurement_date measurement_datetime observation_date observation_datetime",
        "labs.time": "measurement_time",
        "labs.code": "measurement_source_value observation_source_value",
        "labs.source_concept": "measurement_source_concept_id observation_source_concept_id",
        "labs.concept": "measurement_concept_id observation_concept_id",
        "labs.value": "value_as_number value_source_value value_as_string",
        "labs.value_concept": "value_as_concept_id",
        "labs.unit": "unit_source_value",
        "labs.unit_concept": "unit_concept_id",
        "labs.comparator": "operator_concept_id",
        "ancestors.ancestor": "ancestor_concept_id",
        "ancestors.descendant": "descendant_concept_id",
        "relationships.concept": "concept_id_1",
        "relationships.target": "concept_id_2",
        "relationships.relationship": "relationship_id",
        "relationships.invalid": "invalid_reason",
        "procedures.code": "procedure_source_value",
        "procedures.source_concept": "procedure_source_concept_id",
        "procedures.concept": "procedure_concept_id",
        "providers.specialty": "specialty_source_value",
        "providers.concept": "specialty_concept_id",
        "concepts.name": "concept_name",
        "concepts.class": "concept_class_id",
        "concepts.concept": "concept_id",
        "concepts.system": "vocabulary_id",
        "concepts.code": "concept_code",
    },
    other_tables="notenlp|visitdetail|procedurecost|visitcost|drugcost|drugstrength|cohort",
    values={
        "condition_status_concept_id": {"32899": "preliminary"},
        "operator_concept_id": {"4171756": "<", "4171754": "<=", "4172704": ">", "4171755": ">=", "4172703": "="},
    },
)
# The names of a few concepts, for an extract that comes without its vocabulary.
CONCEPT_NAMES = {
    "4167217": "Family history of clinical finding",
    "4210989": "Family history with explicit context",
    "4051104": "No family history of",
    "40481925": "No history of clinical finding in subject",
    "4219847": "Disease suspected",
    "4199812": "Disorder excluded",
    "1340204": "History of event",
    "4214956": "History of clinical finding in subject",
    "4188540": "No",
    "9189": "Negative",
    "9191": "Positive",
    "4328749": "High",
    "4267416": "Low",
    "38004463": "Ophthalmology",
    # Each domain had its own type before 32858.
    **dict.fromkeys(("32423", "32424", "32425", "32426", "32445"), "NLP derived"),
}
NLP_TYPE = "32858"
_UNITS = """
    8554:% 8523:{ratio} 8555:s 8541:/min 8483:/min 8752:mm/h 8876:mm[Hg] 586323:Cel 8653:Cel 9289:[degF]
    9529:kg 8504:g 8564:pg 8739:[lb_av] 9546:m 8582:cm 9330:[in_i] 9531:kg/m2 8583:fL
    8713:g/dL 8636:g/L 8840:mg/dL 8751:mg/L 8837:ug/dL 8748:ug/L 8859:ug/mL 8725:ng/L 8842:ng/mL 8845:pg/mL
    8753:mmol/L 8749:umol/L 8736:nmol/L 8729:pmol/L 9557:meq/L 9579:mmol/mol 8723:mg/g 8838:ug/mg
    8645:U/L 8923:[IU]/L 8985:[IU]/mL 9040:m[IU]/L 9093:u[IU]/mL 8860:uU/mL
    8647:/uL 8784:/uL 8785:/mm3 8848:10*3/uL 8961:10*3/mm3 8815:10*6/uL 9444:10*9/L 8734:10*12/L
    8795:mL/min 9117:mL/min/{1.73_m2} 720870:mL/min/{1.73_m2}
"""
# The usual units by concept id, in UCUM's usual spelling.
UNITS = dict(pair.split(":") for pair in _UNITS.split())


def second_table(rows: Rows) -> str | None:
    """The name under which a source is read again. OMOP files a row by its standard concept, whatever it was."""
    columns = set(map(plain, rows.columns))
    if {"observationconceptid", "valueasnumber"} <= columns:
        return "measurement"
    has_sources = any(re.fullmatch("(measurement|drug)source(value|conceptid)", name) for name in columns)
    return "omop_billed_codes" if has_sources and "personid" in columns else None


def rows_for(rows: Rows, title: str) -> Rows:
    """The observations that are results, or else the measurements and drugs that are not."""
    at = [index for index, name in enumerate(rows.columns) if plain(name) == "valueasnumber"]

    def read(own: Rows, wanted: list[int]) -> Iterator[pa.Table]:
        for batch in rows.read(own, sorted({*wanted, *at})):
            if at:
                has_number = pc.match_substring_regex(batch[f"c{at[0]}"].fill_null(""), r"\d")
                batch = batch.filter(has_number if title == "measurement" else pc.invert(has_number))
            yield batch

    return subset(rows, title, read)
