"""FHIR R4 bulk exports: NDJSON files of one resource type each."""

import base64
import re
from collections.abc import Callable, Iterator
from functools import partial

import pyarrow as pa

from nlp_pheno.errors import UserError
from nlp_pheno.readers.formats.decoding import TextFile, encoding_of
from nlp_pheno.readers.formats.json_lines import json_objects
from nlp_pheno.readers.formats.listing import File
from nlp_pheno.readers.formats.markup import MARKED_UP, html_text
from nlp_pheno.readers.layouts.fhir_references import References, Resource, wording
from nlp_pheno.readers.rows import Record, Rows, Source, from_records

Row = dict[str, object]
_CODED = "patient_id encounter_id date code system"
_RENDITIONS = ("text/plain", "text/html", "application/xhtml+xml", "text/rtf", "application/rtf")
_LOOKED_UP = ("Patient", "Encounter", "PractitionerRole")


class _Skip(Exception):
    """A resource that is left out, with the reason."""


def resource_type(file: File, encoding: str | None) -> str | None:
    head = next(TextFile(file, encoding).blocks(), b"").lstrip().partition(b"\n")[0]
    if b'"resourceType"' not in head:
        return None
    kind = next(json_objects(TextFile(file, encoding)))[1].get("resourceType")
    return kind if isinstance(kind, str) else None


class Export:
    def __init__(self, files: dict[File, str], encoding: str | None) -> None:
        self.files, self.encoding = files, encoding
        self.references = References(self._all_of)

    def sources(self) -> list[Source]:
        looked_up = [file.stamp for file, kind in self.files.items() if kind in _LOOKED_UP]
        needed = ((file, kind) for file, kind in self.files.items() if kind in _TABLES)
        return [Source(file.name, (file.stamp, looked_up), partial(self._open, file, kind)) for file, kind in needed]

    def unused(self) -> dict[str, str]:
        needed = {*_TABLES, *_LOOKED_UP}
        return {file.name: "not a resource that is needed" for file, kind in self.files.items() if kind not in needed}

    def _resources(self, file: File) -> Iterator[tuple[int, Resource]]:
        return json_objects(TextFile(file, self.encoding))

    def _all_of(self, wanted: str) -> Iterator[Resource]:
        return (item for file, kind in self.files.items() if kind == wanted for _, item in self._resources(file))

    def _open(self, file: File, kind: str) -> Iterator[Rows]:
        def read(flatten: "Flatten", rows: Rows, wanted: list[int]) -> Iterator[pa.Table]:
            return from_records(self._records(rows, file, kind, flatten), rows, wanted)

        for table, (flatten, columns) in _TABLES[kind].items():
            yield Rows(file.name, [], "NDJSON", columns.split(), partial(read, flatten), "line", table, "FHIR")

    def _records(self, rows: Rows, file: File, kind: str, flatten: "Flatten") -> Iterator[Record]:
        rows.records = 0
        for line, resource in self._resources(file):
            place = f"{file.name}, line {line}"
            if resource.get("resourceType") != kind:
                raise UserError(f"{place}: this is not a {kind}. Keep one resource type to a file.")
            try:
                found = flatten(resource, self.references)
            except _Skip as skip:
                rows.skipped[str(skip)] += 1
                continue
            except (AttributeError, TypeError, KeyError, IndexError):
                raise UserError(f"{place}: this is not a valid FHIR R4 {kind}.") from None
            except (ValueError, LookupError):
                raise UserError(f"{place}: the attachment is not base64 text in the charset that it names.") from None
            rows.records += bool(found)
            yield from ((line, [row.get(column) for column in rows.columns]) for row in found)


def _codes(concept: Resource | None) -> set[str]:
    return {coding.get("code") for coding in (concept or {}).get("coding", [])}


def _refuse(statuses: set[str | None] | set[str], *withdrawn: str) -> None:
    for status in withdrawn:
        if status in statuses:
            raise _Skip(status.replace("-", " "))


def _when(resource: Resource, name: str) -> str | None:
    day: str | None = resource.get(f"{name}DateTime") or resource.get(f"{name}Period", {}).get("start")
    return day


def _coded(resource: Resource, references: References, day: str | None) -> list[Row]:
    """A row for each coding. They share an encounter and a date, so they count as one event."""
    shared: Row = {
        "patient_id": references.id_of(resource.get("subject"), "Patient", resource),
        "encounter_id": references.id_of(resource.get("encounter"), "Encounter", resource),
        "date": day,
    }
    codings = [coding for coding in resource.get("code", {}).get("coding", []) if coding.get("code")] or [{}]
    return [shared | {"code": coding.get("code"), "system": coding.get("system")} for coding in codings]


def _patient(patient: Resource, references: References) -> list[Row]:
    def category(name: str) -> str | None:
        extensions = (item for item in patient.get("extension", []) if item["url"].endswith(name))
        parts = [part for item in extensions for part in item.get("extension", [])]
        codes = [part["valueCoding"].get("code") for part in parts if part["url"] == "ombCategory"]
        texts = (part.get("valueString") for part in parts if part["url"] == "text")
        return "other" if len(codes) > 1 else codes[0] if codes else next(texts, None)

    site = patient.get("managingOrganization", {})
    row: Row = {"patient_id": patient.get("id"), "birth_date": patient.get("birthDate"), "sex": patient.get("gender")}
    row["site"] = site.get("display") or site.get("reference", "").rpartition("/")[2]
    return [row | {"race": category("us-core-race"), "ethnicity": category("us-core-ethnicity")}]


def _encounter(encounter: Resource, references: References) -> list[Row]:
    _refuse({encounter.get("status")}, "entered-in-error", "cancelled", "planned")
    people = (participant.get("individual") for participant in encounter.get("participant", []))
    specialty = wording(encounter.get("serviceType")) or "; ".join(
        sorted({name for person in people for name in references.specialties(person)})
    )
    patient = references.id_of(encounter.get("subject"), "Patient", encounter)
    day = encounter.get("period", {}).get("start")
    return [{"patient_id": patient, "encounter_id": encounter.get("id"), "date": day, "specialty": specialty}]


def _categories(condition: Resource) -> set[str]:
    return {code for category in condition.get("category", []) for code in _codes(category)}


def _diagnosis(condition: Resource, references: References) -> list[Row]:
    """A Condition with no category is a diagnosis, unless it has only words."""
    categories = _categories(condition)
    if "encounter-diagnosis" not in categories and _is_problem(condition):
        return []
    _refuse(_codes(condition.get("verificationStatus")), "refuted", "entered-in-error")
    # The onset may be years before the encounter that made this diagnosis, whose own date is then the better one.
    onset = None if "encounter" in condition else _when(condition, "onset")
    return _coded(condition, references, condition.get("recordedDate") or onset)


def _is_problem(condition: Resource) -> bool:
    categories = _categories(condition)
    uncoded = "encounter-diagnosis" not in categories and not _codes(condition.get("code"))
    return uncoded or bool(categories & {"problem-list-item", "health-concern"})


def _problem(condition: Resource, references: References) -> list[Row]:
    if not _is_problem(condition):
        return []
    _refuse(_codes(condition.get("verificationStatus")), "refuted", "entered-in-error")
    more: Row = {
        "text": wording(condition.get("code")),
        "resolved": _when(condition, "abatement"),
        "status": min(_codes(condition.get("clinicalStatus")) - {None}, default=None),
    }
    day = condition.get("recordedDate") or _when(condition, "onset")
    return [row | more for row in _coded(condition, references, day)]


def _procedure(procedure: Resource, references: References) -> list[Row]:
    _refuse({procedure.get("status")}, "entered-in-error", "not-done", "preparation")
    return _coded(procedure, references, _when(procedure, "performed"))


def _note(document: Resource, references: References) -> list[Row]:
    """A superseded note stays, unless its replacement is in the export."""
    _refuse({document.get("status"), document.get("docStatus")}, "entered-in-error")
    context = document.get("context", {})
    encounters = (references.id_of(item, "Encounter", document) for item in context.get("encounter", []))
    replaced = (item["target"] for item in document.get("relatesTo", []) if item.get("code") == "replaces")
    return [
        {
            "patient_id": references.id_of(document.get("subject"), "Patient", document),
            "encounter_id": next(filter(None, encounters), None),
            "date": context.get("period", {}).get("start") or document.get("date"),
            "note_id": document.get("id"),
            "note_type": wording(document.get("type")),
            "text": _text([content["attachment"] for content in document.get("content", [])]),
            "replaces": " ".join(references.id_of(item, "DocumentReference", document) or "" for item in replaced),
        }
    ]


def _text(attachments: list[Resource]) -> str:
    """One rendition of the note. Several attachments of that type are its pages."""
    for rendition in _RENDITIONS:
        typed = (item for item in attachments if item.get("contentType", "text/plain").lower().startswith(rendition))
        pages = [_decoded(attachment) for attachment in typed if attachment.get("data")]
        if pages:
            text = "\n".join(dict.fromkeys(pages))
            return html_text(text) if "html" in rendition and not re.match(MARKED_UP, text) else text
    raise _Skip("unread: only a link, a PDF or an image")


def _decoded(attachment: Resource) -> str:
    data = base64.b64decode("".join(attachment["data"].split()), validate=True)
    charset = re.search(r'charset="?([\w-]+)', attachment.get("contentType", ""), re.IGNORECASE)
    return data.decode(charset[1] if charset else encoding_of(data, "An attachment")).removeprefix("\ufeff")


Flatten = Callable[[Resource, References], list[Row]]
# For each resource, the tables that it gives rows to, and their fields.
_TABLES: dict[str, dict[str, tuple[Flatten, str]]] = {
    "Patient": {"patients": (_patient, "patient_id birth_date sex race ethnicity site")},
    "Encounter": {"encounters": (_encounter, "patient_id encounter_id date specialty")},
    "Condition": {"diagnoses": (_diagnosis, _CODED), "problems": (_problem, f"{_CODED} text resolved status")},
    "Procedure": {"procedures": (_procedure, _CODED)},
    "DocumentReference": {"notes": (_note, "patient_id encounter_id date note_id note_type text replaces")},
}
