"""The table of reviewers' labels."""

from nlp_pheno.readers.layouts.tables.fields import PATIENT, Field, InputTable

# In an exported history, a row with one of these needs no label. Messages do not ask for them.
HISTORY_FIELDS = ("retracts", "comment_version")

LABELS = InputTable(
    {
        "patient_id": PATIENT,
        "label": Field("label gold_label chart_review review_result case_status", "label"),
        "phenotype": Field("phenotype"),
        "reviewer": Field("reviewer annotator rater", "verbatim"),
        "comment": Field("comment comments remarks", "verbatim"),
        **{name: Field(name) for name in ("purpose", "mode", "time", "source", "id", "comment_version", "typed_over")},
        "adjudication": Field("adjudication", "flag"),
        "retracts": Field("retracts", "id"),
        "weight": Field("weight sample_weight sampling_weight", "weight"),
    },
    required="patient_id label|retracts|comment_version",
    feeds="labels",
    names="labels label",
    words="label labels",
)
