"""Finding, merging and checking lexicons and rules."""

import functools
from dataclasses import replace
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from nlp_pheno.definitions.checks import check_cohort, check_references
from nlp_pheno.definitions.code_sets import ValueSet
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.mistakes import DefinitionError, explain, nearest
from nlp_pheno.definitions.phrases import wordings
from nlp_pheno.definitions.rules import Cue, Heading, RuleChanges, Rules
from nlp_pheno.definitions.shared import take_shared
from nlp_pheno.definitions.site_files import locate_site_files, take_site_rules
from nlp_pheno.definitions.sources import Mistake, Sourced, read_yaml
from nlp_pheno.errors import UserError
from nlp_pheno.files import fingerprint
from nlp_pheno.vocabulary.value_sets import read_value_set

Model = TypeVar("Model", bound=BaseModel)
Phrased = TypeVar("Phrased", Heading, Cue)
# Before a name, it asks for the bundled lexicon even where a study has its own under that name.
BUNDLED = "bundled:"
# Part of the hashes in every model.json. Changing it would make each stored model look redefined.
_RULES_SALT = "816908897d402350"


@functools.cache
def _yaml_files(package: str) -> dict[str, Traversable]:
    found = sorted(files(package).iterdir(), key=lambda file: file.name)
    return {file.name.removesuffix(".yaml"): file for file in found if file.name.endswith(".yaml")}


def bundled_lexicons() -> dict[str, Traversable]:
    """The file of each bundled lexicon, by its name."""
    return _yaml_files("nlp_pheno.lexicons")


def bundled_rule_files() -> list[Traversable]:
    """The YAML files of the bundled reading rules, in order of name."""
    return list(_yaml_files("nlp_pheno.rules").values())


def load_lexicon(name: str | Path) -> Lexicon:
    """A lexicon by bundled name or path. A DefinitionError lists all of its mistakes."""
    return load_sourced_lexicon(name)[0]


def is_as_bundled(lexicon: Lexicon) -> bool:
    """Whether a lexicon is a bundled one, unchanged."""
    return lexicon.name in bundled_lexicons() and load_lexicon(lexicon.name) == lexicon


def load_sourced_lexicon(name: str | Path) -> tuple[Lexicon, Sourced]:
    """A checked lexicon, and its YAML with the line of each value."""
    mistakes: list[Mistake] = []
    source = _read_with_parents(str(name).removeprefix(BUNDLED), Path(), mistakes, (), {})
    mistakes += take_shared(source)
    _fill_in_words(source, bundled_rules().words)
    site_names = take_site_rules(source, mistakes)
    mistakes += check_references(source, bundled_rules(), site_names)
    lexicon = _validate(Lexicon, source, mistakes)
    if mistakes := list(check_cohort(lexicon, source)):
        raise DefinitionError(mistakes)
    return lexicon, source


def layers_of(name: str | Path) -> dict[str | Path, Any]:
    """What each file of a lexicon says by itself, with its value sets: a user's by its path, a bundled one by name."""
    layers: dict[str | Path, Any] = {}
    _read_with_parents(str(name).removeprefix(BUNDLED), Path(), [], (), layers)
    return layers


def _read_with_parents(
    name: str, base: Path, mistakes: list[Mistake], children: tuple[Path, ...], layers: dict[str | Path, Any]
) -> Sourced:
    bundled = bundled_lexicons()
    path = base / name
    if name.lower() in bundled:
        source = read_yaml(bundled[name.lower()], f"lexicons/{name.lower()}.yaml", mistakes, is_bundled=True)
    elif not path.is_file():
        origin = f"{children[-1]} extends `{name}`, which" if children else f"`{name}`"
        choices = [*bundled, *(file.name for file in base.glob("*.y*ml"))]
        raise UserError(f"{origin} is neither a file nor a bundled lexicon; {nearest(name, choices)}")
    elif path.resolve() in [child.resolve() for child in children]:
        raise UserError(f"{path} extends itself. Remove one `extends`.")
    else:
        source = read_yaml(path, str(path), mistakes)
        locate_site_files(source, path.parent)
        if filled := _take_value_sets(source, path.parent, (), str(source.value.get("name", source).value)):
            source.value["from_value_sets"] = Sourced(filled, source.place)
    _spell_out_categories(source)
    layers[name.lower() if name.lower() in bundled else path] = source.plain()
    parent = source.value.get("extends")
    if parent and isinstance(parent.value, str):
        inherited = _read_with_parents(parent.value, path.parent, mistakes, (*children, path), layers)
        if source.value.keys() & {"cohort", "rule", "minimum_age", "exclude_codes"}:
            # They tested another definition.
            inherited.value.pop("example_patients", None)
        return inherited.extended_by(source)
    return source


def _spell_out_categories(source: Sourced) -> None:
    """A plain list becomes `terms`, so that it extends a category that has codes too."""
    for concept in source.mapping("concepts").values():
        categories = concept.mapping("categories")
        for name, own in categories.items():
            if own.value is not None and not isinstance(own.value, dict):
                categories[name] = Sourced({"terms": own}, own.place)


def _take_value_sets(source: Sourced, folder: Path, location: tuple[str, ...], lexicon: str) -> list[Sourced]:
    """Put each value set's codes in its place, so that a study does not need the file. Return those places."""
    if not isinstance(source.value, dict):
        return []
    if not (named := source.value.pop("value_set", None)):
        parts = source.value.items()
        return [each for key, item in parts for each in _take_value_sets(item, folder, (*location, key), lexicon)]
    purpose = (lexicon, *location)[-2] if location[-1:] == ("codes",) else ""
    given = Sourced({"file": named}, named.place) if isinstance(named.value, str) else named
    wanted = _validate(ValueSet, given, [])
    vocabulary = folder / wanted.vocabulary if wanted.vocabulary else None
    try:
        found = read_value_set(folder / wanted.file, wanted.system, wanted.phecode, vocabulary, wanted.name, purpose)
    except UserError as error:
        raise DefinitionError([Mistake(named.place, str(error))]) from None
    for system, codes in found.items():
        items = [Sourced(str(code), replace(named.place, written=code, is_quoted=True)) for code in codes]
        listed = Sourced(items, named.place)
        source.value[system] = listed.extended_by(source.value[system]) if system in source.value else listed
    return [Sourced(".".join(location), named.place)]


def _fill_in_words(source: Sourced, shared: dict[str, list[str]]) -> None:
    """Replace each <name> by its word list, which may use earlier lists. Validation reports malformed ones."""
    words = dict(shared)
    own = source.value.get("words")
    for name, listed in own.value.items() if own and isinstance(own.value, dict) else ():
        listed.fill_in(words)
        if isinstance(listed.value, list):
            words[name] = [str(wording) for wording in listed.plain()]
    source.fill_in(words)


def _validate(model: type[Model], source: Sourced, mistakes: list[Mistake]) -> Model:
    try:
        checked = model.model_validate(source.plain())
    except ValidationError as error:
        raise DefinitionError([*mistakes, *explain(error, model, source)]) from None
    if mistakes:
        raise DefinitionError(mistakes)
    return checked


@functools.cache
def bundled_rules() -> Rules:
    """The bundled reading rules, merged and checked."""
    mistakes: list[Mistake] = []
    parts = [read_yaml(file, f"rules/{file.name}", mistakes, is_bundled=True) for file in bundled_rule_files()]
    source = functools.reduce(Sourced.extended_by, parts)
    _fill_in_words(source, {})
    return _validate(Rules, source, mistakes)


def rules_hash(changes: RuleChanges) -> str:
    """A hash of a lexicon's own rule changes. Better bundled rules do not alter what a model's input means."""
    return fingerprint(_RULES_SALT, changes.model_dump(exclude_defaults=True))


@functools.cache
def bundled_rules_hash() -> str:
    """A hash of the bundled reading rules."""
    return fingerprint(bundled_rules().model_dump(exclude_defaults=True))


def rules_with(changes: RuleChanges) -> Rules:
    """The bundled rules with a site's changes. A phrase that the site lists leaves the bundled rule that had it."""
    bundled, off = bundled_rules(), set(changes.disable)

    def merge(own: list[Phrased], others: list[Phrased]) -> list[Phrased]:
        merged, taken = [], set(off)
        for rule in own + others:
            if isinstance(rule, Cue) and rule.frame and rule.id not in off:
                # One word can be several predicates, for different kinds of concept.
                listed = {"phrases": rule.phrases, "verbs": rule.verbs}
                kept = {key: [w for w in wordings(each) if w.lower() not in off] for key, each in listed.items()}
                merged.append(rule.model_copy(update=kept))
            elif rule.id not in off:
                phrases = [w for w in wordings(map(str.lower, rule.phrases)) if w not in taken]
                taken.update(phrases)
                merged.append(rule.model_copy(update={"phrases": phrases}))
        return merged

    headings, cues = merge(changes.headings, bundled.headings), merge(changes.cues, bundled.cues)
    marks = [mark for mark in changes.marks + bundled.marks if mark.id not in off]
    return bundled.model_copy(update={"headings": headings, "cues": cues, "marks": marks, "disabled": changes.disable})
