"""The pipeline that `nlp_pheno.load` returns, used as medspaCy's users use theirs."""

import pickle

import pyarrow as pa
import pytest
import spacy
from spacy.tokens import Doc

import nlp_pheno
from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.definitions.loading import load_lexicon
from nlp_pheno.text.batch import read_batch
from nlp_pheno.text.medspacy_import import ConText, ConTextRule, SectionRule
from nlp_pheno.text.reader import Reader
from tests.extracts import GOUT, write_lexicon

NOTE = "Family History:\nasthma\n\nAssessment: No asthma. Her family history is long. Former asthmatic."
READ = [("family", "family", False), ("negated", "assessment", False), ("affirmed", "assessment", True)]


def read(doc):
    return [(ent._.status, ent._.section_category, ent._.is_historical) for ent in doc.ents]


@pytest.fixture
def nlp():
    return nlp_pheno.load("asthma")


def test_the_components_are_medspacys():
    from medspacy.section_detection import Sectionizer

    nlp = nlp_pheno.load("xfs")
    assert isinstance(nlp.get_pipe("medspacy_context"), ConText)
    assert isinstance(nlp.get_pipe("medspacy_sectionizer"), Sectionizer)
    text = "Iris / Pupil:\xa0no PXF\r\nLens:  PXF OD\nTimolol TID "
    doc, empty = nlp.pipe([text, ""])
    assert doc.text == text and not empty.ents
    assert [(ent.text, ent._.section_category, ent._.is_negated, ent._.laterality) for ent in doc.ents] == [
        ("PXF", "iris", True, None),
        ("PXF", "lens", False, "right"),
    ]
    assert [span._.status for span in doc.spans["mentions"]] == ["negated", "affirmed", "excluded"]


def test_the_sectionizer_finds_the_headings_and_not_their_words_in_prose(nlp):
    doc = nlp(NOTE)
    assert read(doc) == READ
    assert [title.text for title in doc._.section_titles if title] == ["Family History:", "Assessment:"]
    nlp.remove_pipe("medspacy_sectionizer")
    assert [section for _, section, _ in read(nlp(NOTE))] == [None] * 3


def with_own_rules(nlp):
    nlp.get_pipe("medspacy_sectionizer").add(SectionRule("Kith and kin:", "family_history"))
    nlp.get_pipe("medspacy_context").add(ConTextRule("nix", "NEGATED_EXISTENCE", direction="FORWARD"))
    return nlp


OWN = "Nix asthma but has asthma.\nKith and kin:\nasthma\nPlan: asthma"
OWN_READ = [
    ("negated", None, False),
    ("affirmed", None, False),
    ("family", "family_history", False),
    ("affirmed", "assessment", False),
]


def test_a_users_rules_take_effect(nlp):
    assert {ent._.status for ent in nlp(OWN).ents} == {"affirmed"}
    doc = with_own_rules(nlp)(OWN)
    assert read(doc) == OWN_READ
    assert doc.ents[0]._.is_negated and doc.ents[2]._.is_family


def test_a_category_of_the_users_own_is_a_modifier(nlp):
    nlp.get_pipe("medspacy_context").add(ConTextRule("brittle", "SEVERITY"))
    (ent,) = nlp("Brittle asthma").ents
    assert ent._.status == "affirmed" and [modifier.category for modifier in ent._.modifiers] == ["SEVERITY"]


def test_a_users_rules_stop_and_hide_our_cues(nlp):
    text = "No xyz asthma. No asthma mimics. No asthma."
    assert [ent._.status for ent in nlp(text).ents] == ["negated"] * 3
    for phrase, direction in (("xyz", "TERMINATE"), ("no asthma mimics", "PSEUDO")):
        nlp.get_pipe("medspacy_context").add(ConTextRule(phrase, "OWN", direction=direction))
    assert [ent._.status for ent in nlp(text).ents] == ["affirmed", "affirmed", "negated"]


def test_the_function_of_a_users_rule_is_given_spans(nlp):
    def is_next(target, cue, between):
        return (cue.text, between.text, target.text) == ("Nix", "", "asthma")

    rule = ConTextRule("nix", "NEGATED_EXISTENCE", direction="FORWARD", on_modifies=is_next)
    nlp.get_pipe("medspacy_context").add(rule)
    assert [ent._.status for ent in nlp("Nix asthma. Nix mild asthma.").ents] == ["negated", "affirmed"]


def reloaded(nlp, folder):
    nlp.to_disk(folder)
    return spacy.load(folder)


@pytest.mark.parametrize("copy_of", [reloaded, lambda nlp, _: pickle.loads(pickle.dumps(nlp))], ids=["disk", "pickle"])
def test_the_pipeline_is_stored_with_the_users_rules(nlp, tmp_path, copy_of):
    with_own_rules(nlp)(NOTE)
    copy = copy_of(nlp, tmp_path / "model")
    assert read(copy(OWN)) == OWN_READ and read(copy(NOTE)) == READ


DOCS = {
    "as made": lambda nlp: nlp(NOTE),
    "bytes": lambda nlp: Doc(nlp.vocab).from_bytes(nlp(NOTE).to_bytes()),
    "pickle": lambda nlp: pickle.loads(pickle.dumps(nlp(NOTE))),
    "another process": lambda nlp: list(nlp.pipe([NOTE] * 2, n_process=2))[1],
}


@pytest.mark.parametrize("way", DOCS)
def test_docs_are_stored_and_cross_processes(nlp, way):
    from medspacy.visualization import visualize_ent

    doc = DOCS[way](nlp)
    page = visualize_ent(doc, jupyter=False)
    assert read(doc) == READ
    assert page.count("NEGATED_EXISTENCE") == page.count("HISTORICAL") == 1 and "FAMILY" in page


def test_medspacy_draws_the_cues(nlp):
    from medspacy.visualization import visualize_dep

    assert "NEGATED_EXISTENCE" in visualize_dep(nlp(NOTE), jupyter=False)


def test_a_long_run_on_sentence(nlp):
    assert {ent._.status for ent in nlp("no asthma, " * 2000).ents} == {"negated"}


@pytest.mark.parametrize("text", ["Asthma: NEGATİVE", "ASTHMA SİNCE 2011", "asthma sınce 2011", "asthma, reſolved"])
def test_a_rule_ignores_case_also_for_letters_that_are_not_ascii(text):
    nlp, plain = nlp_pheno.load("asthma"), text.replace("İ", "I").replace("ı", "i").replace("ſ", "s")
    assert read(nlp(text)) == read(nlp(plain)) != []


def test_a_lexicon_may_be_written_with_dotted_and_dotless_i():
    cue = {"id": "site.no", "means": "negated", "backward": {"words": 2}, "phrases": ["hayır"]}
    lexicon = {"name": "own", "concepts": {"own": {"terms": ["astım", "İnme"]}}, "rules": {"cues": [cue]}}
    (found,) = read_batch(pa.array(["astım hayır", "Has İnme."]), [Reader(Lexicon.model_validate(lexicon))])
    assert [(row["text"], row["status"]) for row in found.rows] == [("astım", "negated"), ("İnme", "affirmed")]


@pytest.mark.parametrize("term", ["α1 antitrypsin deficiency", "TNFα deficiency", "ХОБЛ", "cm²x"])
def test_a_short_lexicon_in_utf_8_finds_its_own_term(tmp_path, term):
    path = write_lexicon(tmp_path, f"concepts:\n  c:\n    terms:\n    - {term}\nname: t0\nrule:\n- mentions: 1\n")
    (found,) = read_batch(pa.array([f"She has {term} today."]), [Reader(load_lexicon(path))])
    assert [row["text"] for row in found.rows] == [term]


def test_a_curly_apostrophe_in_a_rule_is_a_straight_one(tmp_path):
    cue = "rules: {cues: [{id: site.no, means: negated, phrases: [n’est], forward: {words: 2}}]}"
    nlp = nlp_pheno.load(write_lexicon(tmp_path, GOUT + cue))
    assert [nlp(text).ents[0]._.status for text in ("Has n’est gout.", "Has n'est gout.")] == ["negated"] * 2


def test_offsets_index_the_text_as_stored():
    text = "Doesnâ€™t have atrial ﬁbrillation. Soft\xadly: atrial\u202fﬁbrillation"
    assert [(ent.text, ent._.status) for ent in nlp_pheno.load("atrial_fibrillation")(text).ents] == [
        ("atrial ﬁbrillation", "negated"),
        ("atrial\u202fﬁbrillation", "affirmed"),
    ]
