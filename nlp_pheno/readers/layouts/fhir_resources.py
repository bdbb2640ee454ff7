"""FHIR R4 resources as rows of the input tables."""

import base64
import re
from collections.abc import Callable

from nlp_pheno.readers.formats.decoding import encoding_of
from nlp_pheno.readers.formats.markup import as_marked_up
from nlp_pheno.readers.layouts.fhir_references import References, Resource, wording, wordings

Row = dict[str, object]
# Before a report's id, which a document may have too.
REPORT = "DiagnosticReport/"
_CODED = "patient_id encounter_id date code system status"
# Content types, the best first. Servers also send words such as "ASCII Text".
_RENDITIONS = (r"text/plain|(ascii|plain|utf-?8)?[ -]*te?xt$|text/(markdown|x-)", r".*html", r".*rtf")
# SNOMED CT's words for how certain a finding is, which may come with no display.
_CERTAINTIES = {"410605003": "confirmed", "410594000": "refuted", "410516002": "refuted", "415684004": "suspected"}
# A mixture's ingredient may be a mixture.
_DEEPEST_MIXTURE = 3
_DAYS_IN = {"d": 1, "day": 1, "wk": 7, "week": 7, "mo": 30, "month": 30}


class Skip(Exception):
    """A resource that is left out, with the reason."""


def _codes(concept: Resource | None) -> set[str]:
    return {coding.get("code") for coding in (concept or {}).get("coding", [])}


def _status(concept: Resource | None) -> str | None:
    """HL7's own code decides, whatever translations stand beside it. "Confirmed" is no status."""
    codings = [coding for coding in (concept or {}).get("coding", []) if coding.get("code")]
    own = (coding["code"] for coding in codings if "hl7.org" in (coding.get("system") or "hl7.org"))
    translated = (_CERTAINTIES[coding["code"]] for coding in codings if coding["code"] in _CERTAINTIES)
    words = [code for code in own if not code.isdigit()] or [*translated] or [wording(concept)]
    words = words if any(words) else [coding["code"] for coding in codings]
    return min((word for word in words if not word.lower().startswith("confirmed")), default=None)


def _when(resource: Resource, name: str) -> str | None:
    day: str | None = resource.get(f"{name}DateTime") or resource.get(f"{name}Period", {}).get("start")
    return day


def _event(resource: Resource, references: References, day: str | None) -> Row:
    return {
        "patient_id": references.id_of(resource.get("subject"), "Patient", resource),
        "encounter_id": references.id_of(resource.get("encounter") or resource.get("context"), "Encounter", resource),
        "date": day,
        "status": resource.get("status") or _status(resource.get("verificationStatus")),
    }


def _coded(resource: Resource, references: References, day: str | None, concept: Resource | None = None) -> list[Row]:
    """A row for each coding. They share an encounter and a date, so they count as one event."""
    shared, concept = _event(resource, references, day), resource.get("code", {}) if concept is None else concept
    codings = [coding for coding in concept.get("coding", []) if coding.get("code")] or [{}]
    return [
        shared
        | {"code": each.get("code"), "system": each.get("system"), "code_name": each.get("display") or wording(concept)}
        for each in codings
    ]


def _patient(patient: Resource, references: References) -> list[Row]:
    def category(name: str) -> str | None:
        extensions = (item for item in patient.get("extension", []) if item["url"].endswith(name))
        parts = [part for item in extensions for part in item.get("extension", [])]
        codes = [part["valueCoding"].get("code") for part in parts if part["url"] == "ombCategory"]
        texts = (part.get("valueString") for part in parts if part["url"] == "text")
        return "other" if len(codes) > 1 else codes[0] if codes else next(texts, None)

    if references.id_of({"reference": f"Patient/{patient.get('id')}"}, "Patient", patient) != str(patient.get("id")):
        raise Skip("merged into another patient")
    site = patient.get("managingOrganization", {})
    row: Row = {"patient_id": patient.get("id"), "birth_date": patient.get("birthDate"), "sex": patient.get("gender")}
    row["death_date"] = patient.get("deceasedDateTime")
    row["site"] = site.get("display") or site.get("reference", "").rpartition("/")[2]
    return [row | {"race": category("us-core-race"), "ethnicity": category("us-core-ethnicity")}]


def _encounter(encounter: Resource, references: References) -> list[Row]:
    people = (participant.get("individual") for participant in encounter.get("participant", []))
    theirs = sorted({name for each in people for name in references.specialties(each)})
    specialties = dict.fromkeys(filter(None, [wording(encounter.get("serviceType")), *theirs]))
    row = _event(encounter, references, encounter.get("period", {}).get("start"))
    return [row | {"encounter_id": encounter.get("id"), "specialty": "; ".join(specialties)}]


def _categories(condition: Resource) -> set[str]:
    return {code for category in condition.get("category", []) for code in _codes(category)}


def _diagnosis(condition: Resource, references: References) -> list[Row]:
    """A Condition with no category is a diagnosis, unless it has only words."""
    categories = _categories(condition)
    if "encounter-diagnosis" not in categories and _is_problem(condition):
        return []
    # The onset may be years before the encounter that made this diagnosis, whose own date is then the better one.
    onset = _when(condition, "onset")
    day = condition.get("recordedDate") or (None if "encounter" in condition else onset)
    return [row | {"onset": onset} for row in _coded(condition, references, day)]


def _is_problem(condition: Resource) -> bool:
    categories = _categories(condition)
    uncoded = "encounter-diagnosis" not in categories and not _codes(condition.get("code"))
    return uncoded or bool(categories & {"problem-list-item", "health-concern"})


def _problem(condition: Resource, references: References) -> list[Row]:
    if not _is_problem(condition):
        return []
    is_over = any(key.startswith("abatement") and value for key, value in condition.items())
    clinical = "resolved" if is_over else _status(condition.get("clinicalStatus"))
    more: Row = {"text": wording(condition.get("code")), "resolved": _when(condition, "abatement")}
    rows = _coded(condition, references, _when(condition, "onset") or condition.get("recordedDate"))
    return [row | more | {"status": row["status"] or clinical} for row in rows]


def _procedure(procedure: Resource, references: References) -> list[Row]:
    return _coded(procedure, references, _when(procedure, "performed"))


def _note(document: Resource, references: References) -> list[Row]:
    """A superseded note stays, unless its replacement is in the export."""
    if "entered-in-error" in (document.get("status"), document.get("docStatus")):
        raise Skip("entered in error")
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
            "text": _text([content["attachment"] for content in document.get("content", [])], document, references),
            "replaces": " ".join(references.id_of(item, "DocumentReference", document) or "" for item in replaced),
        }
    ]


def _report(report: Resource, references: References) -> list[Row]:
    """A lab panel has no text, and its results are Observations."""
    forms, conclusion = report.get("presentedForm", []), report.get("conclusion")
    try:
        text = _text(forms, report, references) if forms else conclusion
    except Skip:
        if not (text := conclusion):
            raise
    row = _event(report, references, _when(report, "effective") or report.get("issued"))
    note_id = report.get("id") and REPORT + report["id"]
    return [row | {"note_id": note_id, "note_type": wording(report.get("code")), "text": text}] if text else []


def _medication(order: Resource, references: References) -> list[Row]:
    """A request, a statement, an administration or a dispensing."""
    target = order.get("medicationReference")
    medication = references.resource(target, "Medication", order)
    concepts = [order.get("medicationCodeableConcept", {}), *_drug_concepts(medication, order, references)]
    dosages = order.get("dosageInstruction") or order.get("dosage") or []
    dosages = dosages if isinstance(dosages, list) else [dosages]
    routes = [dosage.get("route") or {} for dosage in dosages]
    route_codes = " ".join(str(coding.get("code")) for route in routes for coding in route.get("coding", []))
    reasons = order.get("statusReason") or []
    more: Row = {
        "name": wordings(*concepts, target),
        "route": wordings(*routes) or wordings(medication.get("form")) or route_codes or None,
        "stop_reason": wordings(*(reasons if isinstance(reasons, list) else [reasons])),
        # It shows that there was a drug, even if the export lacks the Medication.
        "item": (target or {}).get("reference"),
    }
    if order.get("doNotPerform") or order.get("intent") == "proposal":
        more["status"] = "not done"
    day = order.get("authoredOn") or _when(order, "effective") or order.get("whenHandedOver")
    more |= _duration(order, dosages, day)
    drug = {"coding": [coding for concept in concepts for coding in concept.get("coding", [])]}
    return [row | more for row in _coded(order, references, day or order.get("dateAsserted"), drug)]


def _duration(order: Resource, dosages: list[Resource], day: str | None) -> Row:
    """When the drug ends, or how long its supply lasts. A request's validity is for dispensing, and says neither."""
    bounds = (dosage.get("timing", {}).get("repeat", {}).get("boundsPeriod", {}) for dosage in dosages)
    ends = [period.get("end") for period in (order.get("effectivePeriod", {}), *bounds) if period]
    end = max(ends) if ends and all(ends) else None
    request = order.get("dispenseRequest", {})
    supply = order.get("daysSupply") or request.get("expectedSupplyDuration", {})
    days = _DAYS_IN.get(str(supply.get("code") or supply.get("unit") or "d").lower().removesuffix("s"))
    return {
        "end_date": end or (day if order["resourceType"] == "MedicationAdministration" else None),
        "days_supply": supply["value"] * days if days and isinstance(supply.get("value"), int | float) else None,
        "refills": request.get("numberOfRepeatsAllowed"),
    }


def _drug_concepts(medication: Resource, order: Resource, references: References, depth: int = 0) -> list[Resource]:
    """A Medication's own code, and those of its active ingredients."""
    concepts = [medication.get("code", {})]
    within = {"contained": medication.get("contained") or order.get("contained", [])}
    for ingredient in medication.get("ingredient", []):
        if ingredient.get("isActive") is not False and depth < _DEEPEST_MIXTURE:
            target = ingredient.get("itemReference", {})
            inner = _drug_concepts(references.resource(target, "Medication", within), within, references, depth + 1)
            concepts += [ingredient.get("itemCodeableConcept", {}), target, *inner]
    return concepts


def _observation(observation: Resource, references: References) -> list[Row]:
    """Rows for its own value and for each component's, such as the two blood pressures. A panel has none."""
    day = _when(observation, "effective") or observation.get("effectiveInstant") or observation.get("issued")
    target = observation.get("specimen")
    specimen = wording(references.resource(target, "Specimen", observation).get("type")) or wordings(target)
    rows = []
    for part in (observation, *observation.get("component", [])):
        result, concept = _result(part), part.get("code", {})
        if result["value"] is not None or not part.keys() & {"component", "hasMember"}:
            more = result | {"name": wordings(concept), "specimen": specimen, "flag": _interpretation(part)}
            rows += [row | more for row in _coded(observation, references, day, concept)]
    return rows


def _interpretation(part: Resource) -> str | None:
    """Such as "High". Before R4 it was one concept, and not a list."""
    given = part.get("interpretation") or []
    concepts = given if isinstance(given, list) else [given]
    return "; ".join(filter(None, (wording(each) or _status(each) for each in concepts))) or None


def _result(part: Resource) -> Row:
    """A value of any type. A unit's code is taken only if it is UCUM's."""
    quantity = part.get("valueQuantity", {})
    code, is_ucum = quantity.get("code"), re.search("unitsofmeasure|ucum|113883.6.8$", quantity.get("system", "ucum"))
    unit = code if is_ucum and code and (code == "1" or not code.isdigit()) else quantity.get("unit") or code
    values = [quantity.get("value"), *(part.get(f"value{kind}") for kind in ("Integer", "String", "Boolean"))]
    for kind, sign, ends in (("Range", "-", ("low", "high")), ("Ratio", ":", ("numerator", "denominator"))):
        if pair := part.get(f"value{kind}"):
            values.append(sign.join(str(pair.get(end, {}).get("value", "?")) for end in ends))
    values += [wording(part.get("valueCodeableConcept")), _status(part.get("dataAbsentReason"))]
    value = next((value for value in values if value is not None), None)
    return {"value": value, "unit": unit, "comparator": quantity.get("comparator"), "range_high": _range_high(part)}


def _range_high(part: Resource) -> object:
    """The top of its one normal range, if that is in the value's unit. A range with no type is the normal one."""
    ranges = [each for each in part.get("referenceRange", []) if _codes(each.get("type")) <= {"normal"}]
    if len(ranges) != 1:
        return None
    high, quantity = ranges[0].get("high", {}), part.get("valueQuantity", {})
    is_same = [high[key] == quantity[key] for key in ("code", "unit") if key in high and key in quantity]
    return high.get("value", ranges[0].get("text")) if any(is_same or [True]) else None


def _text(attachments: list[Resource], owner: Resource, references: References) -> str:
    """One rendition of the note. Several attachments of that type are its pages. A Binary is read from the export."""
    attachments = [
        item if item.get("data") else item | references.resource({"reference": item.get("url")}, "Binary", owner)
        for item in attachments
    ]
    for rendition in _RENDITIONS:
        typed = (item for item in attachments if re.match(rendition, item.get("contentType", "text/plain").lower()))
        if pages := [_decoded(attachment) for attachment in typed if attachment.get("data")]:
            text = "\n".join(dict.fromkeys(pages))
            return as_marked_up(text) if "html" in rendition else text
    raise Skip("unread: only a link, a PDF or an image")


def _decoded(attachment: Resource) -> str:
    data = base64.b64decode("".join(attachment["data"].split()), validate=True)
    charset = re.search(r'charset="?([\w-]+)', attachment.get("contentType", ""), re.IGNORECASE)
    return data.decode(charset[1] if charset else encoding_of(data, "An attachment")).removeprefix("\ufeff")


Flatten = Callable[[Resource, References], list[Row]]


def contained_rows(flatten: Flatten, outer: Resource, inner: Resource, references: References) -> list[Row]:
    """The rows of a contained resource. Where it names no patient, encounter or date, it has its container's."""
    day = _when(outer, "effective") or outer.get("period", {}).get("start") or outer.get("authoredOn")
    shared = _event(outer, references, day or outer.get("issued") or outer.get("recordedDate") or outer.get("date"))
    if shared["status"] == "entered-in-error":
        raise Skip("entered in error")
    if own := {"Patient": "patient_id", "Encounter": "encounter_id"}.get(outer["resourceType"]):
        shared[own] = outer.get("id")
    # Its id is unique only inside the container, where its references lead too.
    placed = {"id": f"{outer['resourceType']}.{outer.get('id')}#{inner.get('id')}", "contained": outer["contained"]}
    is_about_other = inner.get("subject", {}).get("reference", "#") != "#"
    fields = ("encounter_id", "date") if is_about_other else ("patient_id", "encounter_id", "date")
    return [row | {key: row.get(key) or shared[key] for key in fields} for row in flatten(inner | placed, references)]


# For each resource, the tables that it gives rows to, and their fields.
RESOURCES: dict[str, dict[str, tuple[Flatten, str]]] = {
    "Patient": {"patients": (_patient, "patient_id birth_date death_date sex race ethnicity site")},
    "Encounter": {"encounters": (_encounter, "patient_id encounter_id date specialty status")},
    "Condition": {
        "diagnoses": (_diagnosis, f"{_CODED} code_name onset"),
        "problems": (_problem, f"{_CODED} text resolved"),
    },
    "Procedure": {"procedures": (_procedure, f"{_CODED} code_name")},
    "DocumentReference": {"notes": (_note, "patient_id encounter_id date note_id note_type text replaces")},
    "DiagnosticReport": {"notes": (_report, "patient_id encounter_id date note_id note_type text status")},
    "Observation": {"labs": (_observation, f"{_CODED} name value unit comparator specimen flag range_high")},
    **{
        f"Medication{kind}": {
            "medications": (_medication, f"{_CODED} name route stop_reason item end_date days_supply refills")
        }
        for kind in ("Request", "Statement", "Administration", "Dispense")
    },
}
# The resources that are read inside another too.
CONTAINED = RESOURCES.keys() - {"Patient", "Encounter"}
