"""The pipeline that `nlp_pheno.load` returns, used as medspaCy's users use theirs."""

import pickle

import pytest
import spacy
from spacy.tokens import Doc

import nlp_pheno
from nlp_pheno.text.pipeline.medspacy_import import ConText, ConTextRule, SectionRule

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


def test_the_pipeline_is_stored_with_the_users_rules(nlp, tmp_path):
    with_own_rules(nlp)(NOTE)
    nlp.to_disk(tmp_path / "model")
    for copy in (spacy.load(tmp_path / "model"), pickle.loads(pickle.dumps(nlp))):
        assert read(copy(OWN)) == OWN_READ and read(copy(NOTE)) == READ


def test_docs_are_stored_and_cross_processes(nlp):
    from medspacy.visualization import visualize_dep, visualize_ent

    doc = nlp(NOTE)
    assert "NEGATED_EXISTENCE" in visualize_dep(doc, jupyter=False)
    copies = [Doc(nlp.vocab).from_bytes(doc.to_bytes()), pickle.loads(pickle.dumps(doc))]
    for copy in [doc, *copies, *nlp.pipe([NOTE] * 2, n_process=2)]:
        assert read(copy) == READ
        page = visualize_ent(copy, jupyter=False)
        assert page.count("NEGATED_EXISTENCE") == page.count("HISTORICAL") == 1 and "FAMILY" in page


def test_a_long_run_on_sentence(nlp):
    assert {ent._.status for ent in nlp("no asthma, " * 2000).ents} == {"negated"}


def test_offsets_index_the_text_as_stored():
    text = "Doesnâ€™t have atrial ﬁbrillation. Soft\xadly: atrial\u202fﬁbrillation"
    assert [(ent.text, ent._.status) for ent in nlp_pheno.load("atrial_fibrillation")(text).ents] == [
        ("atrial ﬁbrillation", "negated"),
        ("atrial\u202fﬁbrillation", "affirmed"),
    ]
