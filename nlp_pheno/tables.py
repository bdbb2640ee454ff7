"""The tables that pass between stages. Ids and codes are text everywhere."""

from typing import Literal

import pyarrow as pa

from nlp_pheno.sources import SOURCES

_text, _date, _count = pa.string(), pa.date32(), pa.int64()

NativeTable = Literal[
    "notes",
    "diagnoses",
    "procedures",
    "problems",
    "encounters",
    "patients",
    "labels",
    "medications",
    "labs",
    "rejected",
    "rejected_medications",
    "rejected_labs",
    "code_names",
    "observation_periods",
]

_CODED = pa.schema({"patient_id": _text, "encounter_id": _text, "date": _date, "system": _text, "code": _text})
# A row with neither a code nor a name is a drug or a test that could not be identified. It keeps its `local_id`.
# route, status and flag: as supplied.
_ITEM = pa.schema([*_CODED, ("name", _text)])
_AS_SUPPLIED = [("status", _text), ("local_id", _text)]
# end_date: the last day of the order or of its supply. stopped: it was, on a day that is not known.
_MEDICATIONS = pa.schema([*_ITEM, ("route", _text), ("end_date", _date), ("stopped", pa.bool_()), *_AS_SUPPLIED])
# comparator: <, <=, > or >=. result: as supplied, where that is not just the number.
_LABS = pa.schema(
    [
        *_ITEM,
        ("value", pa.float64()),
        *((name, _text) for name in ("unit", "comparator", "result", "specimen", "flag")),
        ("time", pa.time64("us")),
        # The top of the row's own reference range, in its unit.
        ("range_high", pa.float64()),
        *_AS_SUPPLIED,
    ]
)

# What only charts and audits read. No evidence rests on it, and it adds no patient to a study.
SHOWN_TABLES = ("rejected_medications", "rejected_labs", "code_names")
SHOWN_COLUMNS = ("status", "flag", "local_id")
# What only the criteria for changes, limits and drug eras read.
DETAIL_COLUMNS = ("end_date", "stopped", "time", "range_high")

# What every reader yields: cleaned, with no duplicate rows. A missing value is null, never "".
NATIVE: dict[NativeTable, pa.Schema] = {
    # A note's text is in row `row` of the file `shard`, so that joins never carry it.
    "notes": pa.schema(
        {
            "patient_id": _text,
            "encounter_id": _text,
            "date": _date,
            "note_id": _text,
            "note_type": _text,
            "shard": _text,
            "row": _count,
            # Its text is not as supplied, as after HTML, so offsets do not index the source's own.
            "converted": pa.bool_(),
        }
    ),
    # onset: when the condition began, where the row says so beside its own date.
    "diagnoses": _CODED.append(pa.field("onset", _date)),
    "procedures": _CODED,
    "problems": _CODED.append(pa.field("text", _text)).append(pa.field("resolved", _date)),
    "medications": _MEDICATIONS,
    "labs": _LABS,
    # The rows that their status leaves out, each with the reason.
    "rejected_medications": _MEDICATIONS.append(pa.field("skip", _text)),
    "rejected_labs": _LABS.append(pa.field("skip", _text)),
    # The extract's names for codes that are not ICD. One from a patient's own row may be free text, so it is theirs
    # alone. One from a dictionary table has no patient.
    "code_names": pa.schema({"patient_id": _text, "system": _text, "code": _text, "name": _text}),
    # Diagnoses, problems and procedures whose status says that they are no evidence. Only charts and audits read them.
    "rejected": pa.schema([*_CODED, ("text", _text), ("table", _text), ("status", _text)]),
    "encounters": pa.schema({"patient_id": _text, "encounter_id": _text, "date": _date, "specialty": _text}),
    # sex: female, male or other. race: white, black, asian, hispanic or other.
    "patients": pa.schema(
        {
            "patient_id": _text,
            "birth_date": _date,
            "age": pa.float64(),
            "sex": _text,
            "race": _text,
            "site": _text,
            "index_date": _date,
            "death_date": _date,
        }
    ),
    # When a patient's care would show in the extract. Both days are inside it, and one of them may be unknown.
    "observation_periods": pa.schema({"patient_id": _text, "start_date": _date, "end_date": _date}),
    # label: definite, possible, no or undetermined.
    "labels": pa.schema(
        {"patient_id": _text, "label": _text, "phenotype": _text, "reviewer": _text, "weight": pa.float64()}
        | dict.fromkeys(("comment", "purpose", "mode", "time", "source"), _text)
        | {"adjudication": pa.bool_(), "id": _count, "retracts": _count, "comment_version": _text, "typed_over": _text}
    ),
}

# How one span of one text was read.
READING = pa.schema(
    {
        "start": _count,
        "end": _count,
        "text": _text,
        "concept": _text,
        "term": _text,
        "distance": _count,
        "section": _text,
        "status": _text,
        "historical": pa.bool_(),
        "laterality": _text,
        "category": _text,
        "value": pa.float64(),
        "value_high": pa.float64(),
        "unit": _text,
        "comparator": _text,
        "rule": _text,
        "cue": _text,
        "sentence": _text,
        "sentence_start": _count,
    }
)

# mentions.parquet. `copied`: the sentence stands in an earlier note of that patient. `template`: it is boilerplate.
# `counts`: it is evidence.
MENTIONS = pa.schema(
    [
        *pa.schema({"patient_id": _text, "encounter_id": _text, "note_id": _text, "date": _date}),
        *READING,
        *pa.schema({"copied": pa.bool_(), "template": pa.bool_(), "counts": pa.bool_()}),
    ]
)

# The encounter that a patient's undated rows form, and the concept of a code that is in `exclude_codes`.
UNDATED_ENCOUNTER, EXCLUDED_CODE = "~undated", "excluded code"

# An onset at most this long before the first evidence, or before a given index date, is still new.
RECENT_DAYS = 30

# findings.parquet: each code, problem entry, mention, medication and lab result, at each encounter where it counts.
FINDINGS = pa.schema(
    {
        "patient_id": _text,
        "encounter_id": _text,
        "date": _date,
        "specialty": _text,
        "source": _text,
        "concept": _text,
        "defining": pa.bool_(),
        "system": _text,
        "code": _text,
        "wording": _text,
        "note_id": _text,
        "start": _count,
        "section": _text,
        "laterality": _text,
        "category": _text,
        "copied": pa.bool_(),
        "value": pa.float64(),
        "unit": _text,
        "comparator": _text,
    }
)

# observations.parquet: what the whole record says of the lexicon's concepts, outside the study's window too.
# A standing problem is one row, with no encounter.
OBSERVATIONS = pa.schema(
    [
        *FINDINGS,
        ("value_high", pa.float64()),
        ("resolved", _date),
        # Its date, or for a standing problem the last day on which it stands.
        ("last_day", _date),
        ("counts", pa.bool_()),
        ("not_counted_because", _text),
        # A usable value of a measurement, normal or not.
        ("measured", pa.bool_()),
        # Whether it says that the concept is present now. Null when it says neither.
        ("present", pa.bool_()),
        ("in_window", pa.bool_()),
        ("after_window", pa.bool_()),
        # A result that could not be read, or a row that could not be identified. It may or may not be a finding.
        ("unread", pa.bool_()),
        # A lab row's time of day, and a medication row's end.
        ("time", pa.time64("us")),
        ("end_date", _date),
        ("stopped", pa.bool_()),
        # For limits on a value. The upper limit is the row's own, or else the measurement's.
        ("sex", _text),
        ("upper_limit_of_normal", pa.float64()),
    ]
)

# patients.parquet: what every model, baseline and cohort needs, whatever the lexicon's features are.
PATIENTS = pa.schema(
    {
        "patient_id": _text,
        "birth_date": _date,
        # At the last encounter, and on `index_date` where there is one.
        "age": pa.float64(),
        "index_age": pa.float64(),
        "sex": _text,
        "race": _text,
        "site": _text,
        "encounters": _count,
        "encounters_with_notes": _count,
        # Encounters with defining evidence, by source. Null when the extract lacks that source.
        **dict.fromkeys(SOURCES, _count),
        "evidence_encounters": _count,
        # Likewise, with the findings that `cohort.cases` asks for, such as a drug.
        **dict.fromkeys((f"relevant_{source}" for source in SOURCES), _count),
        # Has defining evidence, or meets `cohort.cases`.
        "has_evidence": pa.bool_(),
        # Is in a table other than `patients`.
        "has_record": pa.bool_(),
        # Those of the patient's diagnosis and problem codes. Null for one who has none.
        "code_systems": pa.list_(_text),
        # Has a code, billed or on the problem list, of the lexicon's `pool`.
        "in_pool": pa.bool_(),
        # Meets `cohort.cases`, or else `rule`. Null when the lexicon has neither, or the extract cannot decide.
        "meets_rule": pa.bool_(),
        # The other plain rules. Null when the extract lacks their source.
        **dict.fromkeys(("meets_default_rule", "one_code", "two_codes", "text_alone"), pa.bool_()),
        "first_evidence": _date,
        # The dates of as many encounters as `cohort.cases` counts.
        "first_encounters": pa.list_(_date),
        "last_encounter": _date,
        "laterality": _text,
        # Why the patient cannot be in the cohort, such as age. Null for everyone who can.
        "ineligible": _text,
        # The id of each attrition step whose condition holds. With the scores, these make cohort.parquet.
        "verdicts": pa.list_(_text),
        # The extract's own, and the one that features count from.
        "own_index_date": _date,
        "index_date": _date,
        # The last day that `latest` and `last` see. Null for the whole record.
        "as_of": _date,
        "incident": pa.bool_(),
        "present_at_index": pa.bool_(),
        # When `cohort.cases` was first met, or else the first evidence, whatever index date the extract gives.
        "case_day": _date,
        # The last day on which the record says that it can have begun, and whether that was before its first evidence.
        "began_by": _date,
        "began_earlier": pa.bool_(),
    }
)
