"""The tables of notes and of their headers."""

from nlp_pheno.readers.layouts.tables.fields import EVENT, ID, VAGUE_TEXT, Field, InputTable, date_field, status_fields

_TEXT = "text note_text note_txt report_text document_text note_body note_content clinical_note"
_NOTE = {
    **EVENT,
    "note_id": Field("note_id document_id doc_id report_id note_key note_number", "id"),
    "date": date_field("note_date note_datetime note_dt document_date report_date", several=True),
    "note_type": Field("note_type category document_type doc_type note_title ... type"),
    **status_fields("note_status document_status doc_status"),
}

NOTES = InputTable(
    {
        **_NOTE,
        "text": Field(_TEXT, vague=VAGUE_TEXT),
        "line": Field("line line_number line_num line_no note_line", "number"),
        "version": Field("version note_version"),
        "replaces": ID,
    },
    required="patient_id text",
    feeds="notes patients",
    left_out="deleted cancelled",
    names="notes note clinical_notes",
    words="note notes reports documents letters",
)
NOTE_HEADERS = InputTable(_NOTE, "note_id", "notes", "note_info note_headers note_metadata")
