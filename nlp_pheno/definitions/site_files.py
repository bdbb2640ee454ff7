"""Reading medspaCy's JSON files into a lexicon, so that a study does not need the files."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from nlp_pheno.definitions.mistakes import nearest
from nlp_pheno.definitions.site_rules import CUE_CATEGORIES, Flag, SiteCue, SiteRule, SiteSection, SiteTarget
from nlp_pheno.definitions.sources import LARGEST_FILE, Mistake, Place, Sourced
from nlp_pheno.errors import UserError
from nlp_pheno.vocabulary.sheets import decoded

_KINDS: dict[str, type[SiteRule]] = {
    "context_rules": SiteCue,
    "section_rules": SiteSection,
    "target_rules": SiteTarget,
}


def locate_site_files(source: Sourced, folder: Path) -> None:
    """Join each path under `rules.medspacy` to the folder of its own file, before another file extends that one."""
    if listed := source.mapping("rules").get("medspacy"):
        items = listed.value if isinstance(listed.value, list) else [Sourced(listed.value, listed.place)]
        listed.value = [Sourced(folder / str(item.value), item.place) for item in items]


def take_site_rules(source: Sourced, mistakes: list[Mistake]) -> set[str]:
    """Put the rules of the files under `rules.medspacy` in their places in the lexicon, and add to `mistakes`.

    Return the names by which `disable` can switch them off.
    """
    changes, concepts = source.mapping("rules"), source.mapping("concepts")
    listed = changes.pop("medspacy").value if "medspacy" in changes else []
    off, names = set(source.texts("rules", "disable")), set()
    rules: list[tuple[SiteRule, Place]] = []
    for path, place in {item.value: item.place for item in listed}.items():
        try:
            entries = list(_entries(path))
        except UserError as error:
            mistakes.append(Mistake(place, str(error)))
            continue
        for rule_id, kind, entry in entries:
            own = {rule_id, category := str(entry.get("category")), category.upper()}
            names |= own
            if off.isdisjoint(own):
                entry.pop("metadata", None)
                try:
                    rules.append((kind.model_validate(entry | {"id": rule_id}), place))
                except ValidationError as error:
                    mistakes += [Mistake(place, f"{rule_id}: {_message(each, kind)}") for each in error.errors()]

    alike, references = defaultdict(list), _References(concepts, [rule for rule, _ in rules])
    for rule, place in rules:
        for fault in references.faults(rule):
            alike[place, fault].append(rule.id)
        _put(rule, place, changes, concepts)
    for (place, fault), ids in alike.items():
        mistakes.append(Mistake(place, f"{ids[0]}{f' and {len(ids) - 1} more' if ids[1:] else ''}: {fault}"))
    return names


def _entries(path: Path) -> Iterator[tuple[str, type[SiteRule], dict[str, Any]]]:
    """Each rule's id, kind and keys. Rules are numbered from 1 through the whole file."""
    if not path.is_file():
        raise UserError(f"{path} is no file; {nearest(path.name, (file.name for file in path.parent.glob('*.json')))}")
    if path.stat().st_size > LARGEST_FILE:
        raise UserError(f"{path} is over {LARGEST_FILE:,} bytes, too large to be the right file. Check the path.")
    try:
        content = json.loads(decoded(path.read_bytes()).removeprefix("\ufeff"))
    except json.JSONDecodeError as error:
        raise UserError(f"{path}, line {error.lineno}: this is not valid JSON ({error.msg})") from None
    if not (isinstance(content, dict) and content):
        raise UserError(f"{path} must be a JSON object with {', '.join(_KINDS)}, or some of these")
    number = 0
    for key, entries in content.items():
        if key not in _KINDS:
            raise UserError(f"{path}: `{key}` is an unknown key; {nearest(key, _KINDS)}")
        if not isinstance(entries, list):
            raise UserError(f"{path}: `{key}` must be a list of rules")
        for entry in entries:
            number += 1
            if not isinstance(entry, dict) or "id" in entry:
                raise UserError(f"{path.name}#{number}: a rule must be an object with medspaCy's keys, and no `id`")
            yield f"{path.name}#{number}", _KINDS[key], entry


def _message(detail: ErrorDetails, kind: type[SiteRule]) -> str:
    key, message = "".join(map(str, detail["loc"][:1])), detail["msg"].removeprefix("Value error, ")
    if detail["type"] == "extra_forbidden":
        return f"`{key}` is an unknown key; {nearest(key, {*kind.model_fields, 'metadata'} - {'id'})}"
    if detail["type"] == "missing":
        return f"`{key}` is missing"
    if detail["loc"][-1:] == ("[key]",):
        flags = ", ".join(get_args(Flag))
        return f"the attribute `{detail['input']}` has no meaning here; choose from {flags}, or move it to `metadata`"
    return f"{key}{': ' * bool(key)}{message[0].lower()}{message[1:]}"


class _References:
    """Finds the names in well-formed rules that would leave them without effect."""

    def __init__(self, concepts: Collection[str], rules: list[SiteRule]) -> None:
        cues = [rule for rule in rules if isinstance(rule, SiteCue)]
        self._concepts = concepts
        self._sections = {rule.category for rule in rules if isinstance(rule, SiteSection)}
        self._cues = {*CUE_CATEGORIES, *(cue.category for cue in cues)}
        self._with_effect = {*CUE_CATEGORIES, *(name for cue in cues for name in cue.terminated_by or ())}

    def faults(self, rule: SiteRule) -> Iterator[str]:
        switch_off = f"or list `{rule.category}` under `rules: disable`"
        if isinstance(rule, SiteTarget) and rule.category.lower() not in self._concepts:
            concepts = ", ".join(self._concepts) or "there are none"
            yield f"the category `{rule.category}` names no concept ({concepts}); add it to `concepts`, {switch_off}"
        if isinstance(rule, SiteSection) and rule.parent_required and self._sections.isdisjoint(rule.parents or ()):
            yield "none of the `parents` that it requires is the category of a section rule"
        if not isinstance(rule, SiteCue):
            return
        if rule.category not in self._with_effect and rule.direction not in ("TERMINATE", "PSEUDO"):
            yield f"the category `{rule.category}` has no meaning here; use {', '.join(CUE_CATEGORIES)}, {switch_off}"
        for name in set(rule.terminated_by or ()) - self._cues:
            yield f"`{name}` under `terminated_by` is the category of no rule"
        for key, types in (("allowed_types", rule.allowed_types), ("excluded_types", rule.excluded_types or None)):
            if types is not None and not any(name.lower() in self._concepts for name in types):
                fix = f"choose from {', '.join(self._concepts)}, or list the rule under `rules: disable`"
                yield f"`{key}` names no concept; {fix}"


def _put(rule: SiteRule, place: Place, changes: dict[str, Sourced], concepts: dict[str, Sourced]) -> None:
    key, owner = next(key for key, kind in _KINDS.items() if isinstance(rule, kind)), changes
    if isinstance(rule, SiteTarget):
        concept = concepts.get(rule.category.lower())
        if not concept or not isinstance(concept.value, dict | None):
            return
        owner = concept.value = concept.value or {}
    owner.setdefault(key, Sourced([], place)).value.append(Sourced(rule, place))
