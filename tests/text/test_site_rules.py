"""A site's own medspaCy files in a lexicon: each way of reading agrees with the others, and with stock medspaCy."""

import json
import random
from importlib.metadata import distribution

import pyarrow as pa
import pytest
import spacy

import nlp_pheno
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.loading import load_lexicon, rules_hash
from nlp_pheno.definitions.site_rules import CUE_CATEGORIES
from nlp_pheno.errors import UserError
from nlp_pheno.text.batch import read_batch, reader_for, reading_hash, reading_part
from nlp_pheno.text.medspacy_import import CUE_MEANINGS, TargetRule
from nlp_pheno.text.reader import Reader
from nlp_pheno.workbench.checking import check_lexicon

NEGATED = "NEGATED_EXISTENCE"
SHIPPED = distribution("medspacy").locate_file("resources/en")


def cue(literal, category=NEGATED, direction="FORWARD", **keys):
    return {"literal": literal, "category": category, "direction": direction, **keys}


def rule(literal, category, **keys):
    return {"literal": literal, "category": category, **keys}


def lower(*words):
    return [{"LOWER": word} for word in words]


CUES = [
    cue("nix"),
    cue("begone", direction="backward", max_scope=1),
    cue("mayhap", "possible_existence", max_targets=1),
    cue("zilch", allowed_types=["Gout"]),
    cue("nada", excluded_types=["GOUT"]),
    cue("halt", "STOP", "TERMINATE"),
    cue("no fooling", direction="PSEUDO"),
    cue("kin", "FAMILY", "BIDIRECTIONAL", pattern=r"kin(folk)?\b", metadata={"by": "us"}),
    cue("yore", "HISTORICAL", terminated_by=["now"]),
    cue("anon", "NOW"),
    cue("quite w/o", pattern=lower("quite", "w/o")),
    cue("to r/o", "HYPOTHETICAL", pattern=[{"lower": "must"}, {"LOWER": {"IN": ["r/o", "Banish "]}}]),
    cue("shan't see", pattern=[*lower("wo", "n't"), {"IS_ALPHA": True, "OP": "?"}, *lower("spy")]),
    cue("b12 bars", pattern=lower("b12", "bars"), max_scope=2),
    cue("without", "POSSIBLE_EXISTENCE", allowed_types=["gout"]),
]
SECTIONS = [
    rule("Kith:", "family_history"),
    rule("Bygones", "past_medical_history", pattern=r"By-?gones ?:", max_scope=2),
    rule("Elders:", "family", parents=["family_history"], parent_required=True),
    rule("Tally:", "tally"),
    rule("Assessment:", "observation_and_plan"),
    rule("Impression:", "patient_instructions"),
    rule("Intolerances:", "allergies"),
]
TARGETS = [
    rule("podagra", "GOUT"),
    rule("hot toe", "Gout", pattern=[{"LOWER": {"IN": ["hot", "red"]}}, {"LOWER": "big", "OP": "?"}, *lower("toe")]),
    rule("gout-like", "gout", attributes={"is_uncertain": True, "is_negated": False}),
    rule("cannot breathe", "WHEEZE", pattern=lower("can", "not")),
]


def write(folder, more="", **files):
    for name, content in files.items():
        (folder / f"{name}.json").write_text(content if isinstance(content, str) else json.dumps(content))
    names = ", ".join(f"{name}.json" for name in files)
    concepts = "{gout: {terms: [gout]}, asthma: {terms: [asthma]}" + (", wheeze: {}}" if "targets" in files else "}")
    (folder / "site.yaml").write_text(f"name: site\nconcepts: {concepts}\nrules:\n  medspacy: [{names}]\n{more}")
    return folder / "site.yaml"


def write_all(folder):
    files = {"context": {"context_rules": CUES}, "sections": {"section_rules": SECTIONS}}
    return write(folder, **files, targets={"target_rules": TARGETS})


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    path = write_all(tmp_path_factory.mktemp("site"))
    return reader_for(reading_part(load_lexicon(path))), nlp_pheno.load(path)


def read(site, text):
    """The rows of a whole note, which a screened batch and the spaCy pipeline must give too."""
    reader, nlp = site
    rows, doc = reader.read(text), nlp(text)
    assert read_batch(pa.array(["", text]), [reader]) == [([row | {"row": 1} for row in rows], {})]
    shown = [(span._.status, span._.historical, span._.section_category, span._.rule) for span in doc.spans["mentions"]]
    assert shown == [(row["status"], row["historical"], row["section"], row["rule"]) for row in rows]
    return rows


READINGS = {
    "Nix gout or asthma.": "negated negated",
    "Nix gout but has asthma.": "negated affirmed",
    "Asthma and gout begone.": "affirmed negated",
    "Mayhap gout and asthma.": "uncertain affirmed",
    "Zilch asthma and gout.": "affirmed negated",
    "Nada asthma and gout.": "negated affirmed",
    "Nix gout halt asthma.": "negated affirmed",
    "No gout halt asthma.": "negated affirmed",
    "No fooling gout.": "affirmed",
    "Gout in kinfolk as is asthma.": "family family",
    "Yore gout anon asthma.": "past affirmed",
    "Quite w/o gout. QUITE W/O ASTHMA.": "negated negated",
    "Must r/o gout. Must banish asthma.": "hypothetical hypothetical",
    "Won't ever spy gout.": "negated",
    "B12 bars T2 gout and asthma.": "negated affirmed",
    "Without gout or asthma.": "uncertain negated",
    "Kith:\ngout\n\nasthma\nPlan: gout": "family family affirmed",
    "Family History: gout. Tally: asthma": "family affirmed",
    "By-gones: gout, asthma": "past affirmed",
    "Kith: many\nElders: gout": "family",
    "Elders: gout": "affirmed",
    "Impression: gout": "hypothetical",
    "Intolerances: dust, with asthma": "affirmed",
    "Podagra. No red big toe. A gout-like ache.": "affirmed negated uncertain",
    "ﬁne. Kith: poda\xadgra": "family",
    "He cannot.": "affirmed",
}


@pytest.mark.parametrize("text", READINGS)
def test_the_rules_take_effect(site, text):
    assert " ".join("past" if row["historical"] else row["status"] for row in read(site, text)) == READINGS[text]


def test_a_mention_names_the_sites_rule_and_cue(site):
    rows = read(site, "Quite w/o red toe. Gout-like.\nKith: asthma\nAssessment: gout")
    assert [(row["term"], row["rule"], row["cue"], row["section"]) for row in rows] == [
        ("hot toe", "context.json#11", "Quite w/o", None),
        ("gout-like", "targets.json#3", "Gout-like", None),
        ("asthma", "sections.json#1", "Kith:", "family_history"),
        ("gout", None, None, "assessment"),
    ]


def test_screening_loses_nothing_in_scrambled_notes(site):
    rng, words = random.Random(1), " ".join(READINGS).split(" ")
    notes = ["".join(rng.choice(words) + rng.choice([" ", " ", "\n", "", "/"]) for _ in range(6)) for _ in range(200)]
    whole = [row | {"row": number} for number, text in enumerate(notes) for row in site[0].read(text)]
    assert len(whole) > 100 and read_batch(pa.array(notes), [site[0]]) == [(whole, {})]
    assert not site[0].screen.needs_every_note


@pytest.mark.parametrize("pattern", [r"UA \d+", [{"IS_UPPER": True}, {"LIKE_NUM": True}]], ids=["regex", "tokens"])
def test_a_target_with_no_fixed_word_reads_every_note(tmp_path, pattern):
    checked = check_lexicon(write(tmp_path, own={"target_rules": [rule("urate", "gout", pattern=pattern)]}))
    (found,) = read_batch(pa.array(["Well.", "Has UA 12."]), [checked.reader])
    assert [(row["row"], row["text"]) for row in found.rows] == [(1, "UA 12")]
    assert any("own.json#1" in each.message and "every note" in each.message for each in checked.warnings)


@pytest.fixture(scope="module")
def shipped(tmp_path_factory):
    import medspacy

    stock = medspacy.load(medspacy_enable=["medspacy_tokenizer", "medspacy_target_matcher", "medspacy_context"])
    stock.add_pipe("sentencizer", first=True)
    stock.add_pipe("medspacy_sectionizer")
    stock.get_pipe("medspacy_target_matcher").add([TargetRule("gout", "GOUT"), TargetRule("asthma", "ASTHMA")])
    files = {name: (SHIPPED / f"{name}.json").read_text() for name in ("context_rules", "section_patterns")}
    path = write(tmp_path_factory.mktemp("shipped"), **files)
    return stock, (Reader(load_lexicon(path)), nlp_pheno.load(path))


@pytest.mark.parametrize(
    "text",
    [
        "It doesn't look like gout.",
        "Imaging was unremarkable for gout, as has asthma.",
        "Bursitis rather than gout.",
        "Worried about asthma.",
        "R/O gout.",
        "Come back for gout.",
        "Her partner's asthma is mild.",
        "UNDERLYING MEDICAL CONDITION: gout\nTECHNIQUE: asthma protocol",
        "Followup Instructions: rest\n\nasthma",
    ],
)
def test_medspacys_own_files_read_as_in_medspacy(shipped, text):
    stock, site = shipped
    ours = [{row["status"], *["historical"] * row["historical"]} - {"affirmed"} for row in read(site, text)]
    assert ours == [{flag for flag in CUE_MEANINGS.values() if ent._.get(f"is_{flag}")} for ent in stock(text).ents]
    assert any(ours)


def test_the_categories_are_medspacys():
    assert set(CUE_CATEGORIES) == set(CUE_MEANINGS)


def cues(*rules):
    return {"context_rules": [cue("nix"), *rules]}


MISTAKES = {
    "own.json, line 2: this is not valid JSON": '{"context_rules":\n[,]}',
    "must be a JSON object": [cue("nix")],
    "`context_rule` is an unknown key; did you mean `context_rules`": {"context_rule": []},
    "own.json#2: `max_scop` is an unknown key; did you mean `max_scope`": cues(cue("a", max_scop=2)),
    "own.json#2: `category` is missing": cues({"literal": "a"}),
    "own.json#2: direction: input should be": cues(cue("a", direction="UP")),
    "own.json#2 and 1 more: the category `SEVERITY` has no meaning": cues(cue("a", "severity"), cue("b", "severity")),
    "own.json#2: pattern: `LEMMA` needs a lemmatizer": cues(cue("a", pattern=[{"lemma": "deny"}])),
    "own.json#2: pattern: `POS` needs a tagger": cues(cue("a", pattern=[{"POS": "NOUN"}])),
    "own.json#2: pattern: is a broken regular expression": cues(cue("a", pattern="(")),
    "own.json#2: pattern: is no valid token pattern": cues(cue("a", pattern=[{"LOWR": "a"}])),
    "own.json#2: pattern: has a broken regular expression": cues(cue("a", pattern=[{"TEXT": {"REGEX": "("}}])),
    "own.json#2: pattern: `Nil` can never match": cues(cue("a", pattern=lower("Nil"))),
    "own.json#2: pattern: `r/o` is the tokens r / o": cues(cue("a", pattern=[{"LOWER": "r/o", "OP": "+"}])),
    "own.json#2: `allowed_types` names no concept": cues(cue("a", allowed_types=["PROBLEM"])),
    "own.json#2: `BUT` under `terminated_by`": cues(cue("a", terminated_by=["but"])),
    "own.json#1: none of the `parents`": {"section_rules": [rule("A:", "a", parents=["b"], parent_required=True)]},
    "own.json#1: the category `PROBLEM` names no concept": {"target_rules": [rule("a", "PROBLEM")]},
    "own.json#1: the attribute `cui` has no meaning": {"target_rules": [rule("a", "gout", attributes={"cui": True})]},
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_rule_that_cannot_work_is_refused(tmp_path, message):
    with pytest.raises(UserError) as raised:
        check_lexicon(write(tmp_path, own=MISTAKES[message]))
    assert message in str(raised.value)


def test_rules_are_switched_off_by_id_or_category(tmp_path):
    content = cues(cue("zilch"), cue("mild", "severity")) | {"target_rules": [rule("ache", "PROBLEM")]}
    reader = Reader(load_lexicon(write(tmp_path, "  disable: [own.json#1, SEVERITY, PROBLEM]", own=content)))
    assert [row["status"] for row in reader.read("Nix gout. Zilch gout. An ache.")] == ["affirmed", "negated"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_found_from_the_lexicon_that_names_it_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "base").mkdir()
    write(tmp_path / "base", own={})
    content = json.dumps(cues(cue("négatif pour")), ensure_ascii=False)
    (tmp_path / "base" / "own.json").write_text(content, encoding)
    (tmp_path / "more.json").write_text(json.dumps(cues(cue("zilch"))))
    (tmp_path / "child.yaml").write_text("name: child\nextends: base/site.yaml\nrules: {medspacy: more.json}")
    rows = Reader(load_lexicon(tmp_path / "child.yaml")).read("Négatif pour gout. Zilch gout.")
    assert [row["rule"] for row in rows] == ["own.json#2", "more.json#2"]


def test_the_lexicon_holds_the_rules_and_changes_with_them(tmp_path):
    def hashes(*rules):
        lexicon = load_lexicon(write(tmp_path, own=cues(*rules)))
        assert Lexicon.model_validate_json(lexicon.model_dump_json(exclude_defaults=True)) == lexicon
        return {lexicon.digest, reading_hash(lexicon), rules_hash(lexicon.rules)}

    assert hashes(cue("nil")) == hashes(cue("nil", metadata={"by": "us"}))
    assert hashes(cue("nil")).isdisjoint(hashes(cue("nil", max_scope=3)))


def test_a_stored_pipeline_needs_no_file(tmp_path):
    nlp_pheno.load(write_all(tmp_path)).to_disk(tmp_path / "model")
    for file in tmp_path.glob("*.json"):
        file.unlink()
    doc = spacy.load(tmp_path / "model")("Nix podagra. Kith: asthma")
    assert [ent._.status for ent in doc.ents] == ["negated", "family"]


def test_a_study_keeps_the_rules_and_reads_again_when_they_change(tmp_path):
    (data := tmp_path / "data").mkdir()
    (data / "notes.csv").write_text("patient_id,date,text\n1,2020-01-01,Nix podagra.\n2,2020-01-01,Kith: gout\n")
    study, path = nlp_pheno.Study(tmp_path / "study"), write_all(tmp_path)

    def rules_after_run(*lexicon):
        study.run(data, *lexicon)
        return list(study.mentions().sort_values("patient_id")["rule"])

    assert rules_after_run(path) == ["context.json#1", "sections.json#1"]
    (tmp_path / "context.json").write_text(json.dumps({"context_rules": CUES[1::-1]}))
    assert rules_after_run(path) == ["context.json#2", "sections.json#1"]
    for file in tmp_path.glob("*.json"):
        file.unlink()
    (data / "notes.csv").write_text("patient_id,date,text\n3,2020-01-01,Nix red toe.\n")
    assert rules_after_run() == ["context.json#2"]
