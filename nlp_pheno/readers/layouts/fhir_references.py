"""What FHIR references point to: by id, by URL, by identifier, or inside the resource."""

import re
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import unquote

Resource = dict[str, Any]


class References:
    def __init__(self, resources: Callable[[str], Iterator[Resource]]) -> None:
        """`resources` reads all those of one type. It is called only when a reference needs it."""
        self._resources = resources
        self._ids: dict[str, dict[str, str]] = {}
        self._specialties: dict[str, set[str]] | None = None

    def id_of(self, reference: Resource | None, kind: str, within: Resource) -> str | None:
        """None when it points to another kind of thing, such as a Group."""
        target = _target(reference or {}, kind)
        if target and target.startswith("#"):
            inner: Resource = next((item for item in within.get("contained", []) if item.get("id") == target[1:]), {})
            target = next(iter(_identifiers(inner)), None) if inner.get("resourceType") == kind else None
        if not target or "|" not in target:
            return target
        if kind not in self._ids:
            self._ids[kind] = {
                key: resource["id"]
                for resource in self._resources(kind)
                for identifier in _identifiers(resource)
                for key in (identifier, "|" + identifier.partition("|")[2])
            }
        return self._ids[kind].get(target, target.partition("|")[2])

    def specialties(self, reference: Resource | None) -> set[str]:
        """Of a Practitioner or a PractitionerRole."""
        if self._specialties is None:
            self._specialties = {}
            for role in self._resources("PractitionerRole"):
                names = {name for concept in role.get("specialty", []) if (name := wording(concept))}
                for key in filter(None, (role.get("id"), _target(role.get("practitioner", {}), "Practitioner"))):
                    self._specialties.setdefault(key, set()).update(names)
        reference = reference or {}
        key = _target(reference, "Practitioner") or _target(reference, "PractitionerRole")
        return self._specialties.get(key or "", set())


def wording(concept: Resource | None) -> str | None:
    """The words of a CodeableConcept."""
    concept = concept or {}
    displays = (coding["display"] for coding in concept.get("coding", []) if coding.get("display"))
    return concept.get("text") or next(displays, None)


def _identifiers(resource: Resource) -> list[str]:
    return [f"{item.get('system', '')}|{item['value']}" for item in resource.get("identifier", []) if "value" in item]


def _target(reference: Resource, kind: str) -> str | None:
    """An id, `#id` for a contained resource, or `system|value` for an identifier."""
    text: str | None = reference.get("reference")
    if not text:
        named = reference.get("type", kind) == kind and "identifier" in reference
        return next(iter(_identifiers({"identifier": [reference["identifier"]]})), None) if named else None
    if match := re.search(rf"(?:^|/){kind}\?identifier=([^&]+)", text):
        identifier = unquote(match[1])
        return identifier if "|" in identifier else f"|{identifier}"
    if match := re.search(rf"(?:^|/){kind}/([^/]+)(/_history/[^/]+)?$", text):
        return match[1]
    return None if "/" in text else text.removeprefix("urn:uuid:")
