"""Starting a new lexicon: a draft from the vocabulary, an extension of a bundled one, or a bare file."""

import json
import re
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from string import Template

from nlp_pheno.definitions.code_sets import by_system
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.loading import load_lexicon
from nlp_pheno.definitions.shared import DRUG_CLASSES, MEASUREMENTS, shared_concepts, shared_name
from nlp_pheno.errors import UserError
from nlp_pheno.files import write_text
from nlp_pheno.vocabulary.descriptions import describe_pattern
from nlp_pheno.vocabulary.names import unaccented
from nlp_pheno.vocabulary.omop import SiteVocabulary
from nlp_pheno.workbench.drafting.codes import DraftCode
from nlp_pheno.workbench.drafting.naming import interpret
from nlp_pheno.workbench.drafting.new_file import drafted_file, other_meanings
from nlp_pheno.workbench.drafting.writing import code_lines, indented, quoted
from nlp_pheno.workbench.library import bundled_for

SCHEMA_FILE = "lexicon.schema.json"
# A template's name, what fills it, and remarks for the user.
_Contents = tuple[str, dict[str, str], list[str]]


@dataclass(frozen=True)
class NewLexicon:
    """A lexicon file that was just written, with remarks for its author."""

    path: Path
    remarks: list[str]
    """What the name was taken to mean, and what is left to the user. They head the file too."""


def json_schema() -> str:
    """The JSON Schema of a lexicon file."""
    schema = Lexicon.model_json_schema()
    # A concept may take these from the library.
    del schema["$defs"]["Measurement"]["required"]
    return json.dumps(schema, indent=2)


def new_lexicon(condition: str, output: Path | None = None, vocabulary: Path | None = None) -> NewLexicon:
    """Write a runnable lexicon, and beside it the JSON Schema that editors use for completion.

    `vocabulary` is a folder of OMOP vocabulary tables, which add SNOMED or RxNorm codes with their descendants.
    """
    words = condition.removesuffix(".yaml").replace("’", "'")
    title = " ".join(re.findall(r"[^\W_]+(?:['-][^\W_]+)*", words))
    name = "_".join(re.findall(r"[a-z0-9]+", unaccented(title.replace("'", "")).lower()))[:60]
    if not name[:1].isalpha():
        raise UserError(f'"{condition}" cannot name a lexicon. Start the name with a letter, as in "heart failure".')
    path = output or Path(f"{name}.yaml")
    if path.exists():
        raise UserError(f"{path} already exists. Edit it, or give another file with `output=`.")
    template, slots, remarks = _contents(title, SiteVocabulary(vocabulary) if vocabulary else None)
    text = files("nlp_pheno.workbench").joinpath(template).read_text(encoding="utf-8")
    header = "".join(f"# {remark}\n" for remark in remarks)
    write_text(path, Template(text).substitute(slots, name=quoted(name), remarks=header))
    write_text(path.with_name(SCHEMA_FILE), json_schema())
    return NewLexicon(path, remarks)


def _contents(title: str, site: SiteVocabulary | None) -> _Contents:
    if parent := bundled_for(title):
        return _extension(parent.name, parent.others, title, site)
    if used := shared_name(DRUG_CLASSES, title) or shared_name(MEASUREMENTS, title):
        entry = (shared_concepts(MEASUREMENTS) | shared_concepts(DRUG_CLASSES))[used].plain()
        limits = ""
        if (own := entry.get("measurement")) and "notation" in own:
            limits = f"    # The values that count.\n    measurement: {{abnormal: {own['abnormal']}}}\n"
        elif own:
            ends = ", ".join(f"{end}: {limit}" for end, limit in own["abnormal"].items())
            limits = f"    # The values that count, in {own.get('unit', 'no unit')}.\n"
            limits += f"    measurement: {{abnormal: {{{ends}}}}}\n"
        remark = f'"{title}" was taken to mean the library\'s {entry["title"]}.'
        return "using_lexicon.yaml", {"used": used, "limits": limits}, [remark]
    named = interpret(title)
    if named.topic and (parent := bundled_for(named.topic.title)):
        return _extension(parent.name, named.others or parent.others, title, site)
    return "new_lexicon.yaml", *drafted_file(title, named, site)


def _extension(parent: str, others: list[str], title: str, site: SiteVocabulary | None) -> _Contents:
    lexicon = load_lexicon(parent)
    concept = lexicon.concepts[lexicon.main_concept]
    codes = [
        f"#   {system} {pattern}  {describe_pattern(system, pattern) or ''}".rstrip()
        for system, patterns in by_system(lexicon.codes).items()
        if system != "snomed"
        for pattern in patterns
    ]
    if snomed := lexicon.codes.get("snomed"):
        codes.append(f"#   snomed {', '.join(snomed)}")
    below = site.with_descendants(site.coded(snomed or (), "snomed"), "snomed") if site else []
    added = {"snomed": [DraftCode(each.code, each.name) for each in below if each.code not in (snomed or ())]}
    slots = {
        "parent": parent,
        "concept": lexicon.main_concept,
        "terms": indented((f"#   {term}" for term in (*concept.terms, *concept.cased_terms)), 2),
        "codes": "\n".join(codes),
        "added": "".join(f"  {line}\n" for line in code_lines(added)),
    }
    remark = f'"{title}" was taken to mean {lexicon.title}, so the file extends the bundled lexicon {parent}.'
    return "extending_lexicon.yaml", slots, [remark, *other_meanings(others)]
