"""What describes an input table, and the fields that several tables have."""

from typing import NamedTuple


class Field(NamedTuple):
    """A field of an input table: the usual names of its column, and how its cells are read."""

    names: str = ""
    kind: str = "text"
    """How its cells are read: text, verbatim, id, date, end_date, flag, names, or a key of `cells.READERS`."""
    vague: str = ""
    """Tried only when no column has a surer name."""
    several: bool = False
    """Every such column is used: all the codes, or the first value that is known."""


class InputTable(NamedTuple):
    """A table that an extract may hold: its fields, its usual names, and what is made from it."""

    fields: dict[str, Field]
    required: str
    """Fields that a source and each row must have. `a|b` is either."""
    feeds: str
    """The native tables that are made from it."""
    names: str = ""
    """Whole names of files, apart from part numbers and dates: NOTE.csv, notes_003.csv."""
    words: str = ""
    """A word of a longer name. The first table to match wins, so procedure_notes holds notes."""
    wide: str = r"(?!)"
    """The names of its code columns in a wide table: dx01, DX_2, icd9_dgns_cd_3."""

    left_out: str = ""
    """The statuses whose rows are left out."""
    on_demand: bool = False
    """It is read only for a study whose lexicons need what it feeds."""
    only_for_follow_up: bool = False
    """No cohort rests on it, so a source of this name that lacks its columns is listed as unused and stops no run."""

    def requirements(self) -> list[list[str]]:
        """The required fields, as lists of alternatives."""
        return [choices.split("|") for choices in self.required.split()]


_STOP_REASON = (
    "stop_reason status_reason discontinue_reason discontinued_reason discontinuation_reason discon_reason dc_reason "
    "reason_for_discontinuation reason_discontinued reason_stopped"
)


def date_field(names: str = "", several: bool = False) -> Field:
    general = "encounter_date enc_date visit_date service_date date_of_service dos admit_date admission_date"
    return Field(f"date {names} ... {general} start_date start", "date", several=several)


def status_fields(names: str, unconfirmed: bool = False) -> dict[str, Field]:
    fields = {
        "status": Field(f"status {names}", "status", several=True),
        "deleted": Field(
            "deleted is_deleted deleted_yn deleted_flag delete_flag voided ... deleted_date", "flag", several=True
        ),
        "stop_reason": Field(_STOP_REASON, "stop_reason", several=True),
    }
    flags = "unconfirmed rule_out rule_out_flag rule_out_yn is_rule_out provisional suspected"
    return fields | ({"unconfirmed": Field(flags, "flag", several=True)} if unconfirmed else {})


ID = Field(kind="id")
PATIENT = Field(
    "patient_id ... mrn pat_mrn patient_mrn medical_record_number patient_num patient_number patient_no patient_key "
    "patient_durable_key patient_identifier pt_id member_id empi",
    "id",
    vague="patient subject pid study_id record_id participant_id",
)
_ENCOUNTER = "encounter_id ... visit_id enc_id encounter_num encounter_number encounter_key visit_number admission_id"
EVENT = {"patient_id": PATIENT, "encounter_id": Field(f"{_ENCOUNTER} encounter", "id")}
_SYSTEM = "system code_system coding_system icd_version code_type code_set vocabulary vocabulary_id icd_type"
CODED = {
    **EVENT,
    "system": Field(f"{_SYSTEM} dx_code_type terminology"),
    **dict.fromkeys(("source_concept", "concept", "type_concept"), ID),
}
# i2b2 qualifies a fact by more rows with the same instance number.
MODIFIED = {"modifier": Field(), "instance": ID, "modifier_value": Field()}
VAGUE_TEXT = "note notes body content report narrative"
