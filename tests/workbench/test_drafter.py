"""What a draft finds in notes and codes. The vocabularies are loaded once, and each name is drafted once."""

import functools

import pytest

from nlp_pheno import Study
from nlp_pheno.definitions.code_sets import by_system
from nlp_pheno.definitions.loading import load_lexicon
from nlp_pheno.text.reader import Reader
from nlp_pheno.vocabulary.descriptions import covered
from nlp_pheno.vocabulary.glossary import glossary
from nlp_pheno.workbench.checking import example_fault
from nlp_pheno.workbench.drafting.naming import interpret
from nlp_pheno.workbench.starting import new_lexicon
from tests.extracts import write_extract


class Drafted:
    def __init__(self, name, folder):
        made = new_lexicon(name, folder / "draft.yaml")
        self.path, self.remarks, self.lexicon = made.path, " ".join(made.remarks), load_lexicon(made.path)

    @functools.cached_property
    def reader(self):
        return Reader(self.lexicon)

    def finds(self, text):
        return any(row["status"] == "affirmed" for row in self.reader.read(text))

    def codes(self, system):
        return {code for each in by_system(self.lexicon.codes).get(system, ()) for code in covered(system, each)}


@pytest.fixture(scope="module")
def draft(tmp_path_factory):
    return functools.cache(lambda name: Drafted(name, tmp_path_factory.mktemp("draft")))


@pytest.mark.parametrize(
    ("name", "title", "kind"),
    [
        ("CABG", "coronary artery bypass graft", "procedure"),
        ("gastric bypass", "gastric bypass", "procedure"),
        ("rhinoplasty", "rhinoplasty", "procedure"),
        ("hemodialysis", "hemodialysis", "procedure"),
        ("ICD", "implantable cardioverter defibrillator", "device"),
        ("ureteral stent", "ureteral stent", "device"),
        ("wheelchair", "wheelchair", "device"),
        ("homeless", "homelessness", "social fact"),
        ("low income", "low income", "social fact"),
        ("sarcoid", "sarcoidosis", "condition"),
        ("dehydrated", "dehydration", "condition"),
        ("mono", "infectious mononucleosis", "condition"),
        ("Parkinsons", "Parkinson's disease", "condition"),
        ("coeliac", "celiac disease", "condition"),
        ("failed back surgery", "failed back surgery", "condition"),
    ],
)
def test_what_a_name_means(name, title, kind):
    topic = interpret(name).topic
    assert (topic.title, topic.kind) == (title, kind)


@pytest.mark.parametrize("name", ["surgery", "artificial", "arrest", "lens", "thyroid", "hormone replacement"])
def test_a_vague_word_is_not_taken_for_something_else(name):
    assert interpret(name).topic is None


def test_an_ambiguous_name_lists_its_meanings_and_gets_no_codes(draft):
    made = draft("blood clot")
    assert "several meanings" in made.remarks and "deep vein thrombosis; pulmonary embolism" in made.remarks
    assert not any(made.lexicon.codes.values())


@pytest.mark.parametrize(
    ("name", "text", "is_found"),
    [
        ("nephrectomy", "History of nephrectomy in 2004.", True),
        ("nephrectomy", "Her left kidney was removed in 2004.", True),
        ("nephrectomy", "S/p nephroureterectomy.", True),
        ("nephrectomy", "She is scheduled for nephrectomy.", False),
        ("nephrectomy", "She had removal of a kidney stone.", False),
        ("nephrectomy", "A cyst of the left kidney was removed.", False),
        ("nephrectomy", "She had a nephrostomy.", False),
        ("gallbladder removal", "S/p cholecystectomy.", True),
        ("thyroidectomy", "She had a hemithyroidectomy.", True),
        ("thyroidectomy", "She had a parathyroidectomy.", False),
        ("knee replacement", "S/p right TKA.", True),
        ("knee replacement", "He had his knee replaced.", True),
        ("total knee replacement", "S/p total knee arthroplasty.", True),
        ("total knee replacement", "S/p partial knee replacement.", False),
        ("kidney transplant", "His renal allograft works well.", True),
        ("kidney transplant", "He is on the kidney transplant list.", False),
        ("CABG", "He had a triple bypass.", True),
        ("CABG", "He declined CABG.", False),
        ("ICD", "S/p ICD.", True),
        ("ICD", "The ICD-10 code for cardiac arrest was added.", False),
        ("pacemaker", "The tracing shows a wandering atrial pacemaker.", False),
        ("homeless", "He sleeps in a shelter.", True),
        ("incarcerated", "He was in prison until May.", True),
        ("incarcerated", "The hernia is incarcerated.", False),
        ("sarcoid", "She has pulmonary sarcoid.", True),
        ("lupus", "Her lupus is quiet.", True),
        ("lupus", "She has a lupus anticoagulant.", False),
        ("Parkinsons", "He has Parkinson's.", True),
        ("Parkinsons", "He has Wolff-Parkinson-White syndrome.", False),
        ("flu", "She had a flu shot.", False),
    ],
)
def test_what_a_draft_finds(draft, name, text, is_found):
    assert draft(name).finds(text) == is_found


@pytest.mark.parametrize(
    ("name", "system", "taken", "left"),
    [
        ("nephrectomy", "icd10cm", "Z905", "Z906 Q600"),
        ("nephrectomy", "icd9proc", "554 5551 5554", "5501 5502"),
        ("nephrectomy", "icd10pcs", "0TT00ZZ 0TT14ZZ", "0TT30ZZ 0TB03ZX"),
        ("gallbladder removal", "icd10cm", "", "Z9049"),
        ("hysterectomy", "icd10cm", "Z90710 Z90711", "Z90712"),
        ("gastrectomy", "icd9proc", "4389 4399", "4494 4497"),
        ("oophorectomy", "icd9proc", "6539 6551", "6522"),
        ("mastectomy", "icd9proc", "8541 8545", "8521 8522"),
        ("knee replacement", "icd10cm", "Z96651 Z96659", "Z96641 Z9660"),
        ("knee replacement", "icd9proc", "8154", "8445 8446"),
        ("total knee replacement", "icd10cm", "", "Z96651"),
        ("kidney transplant", "icd10cm", "Z940 T8611", "Z524 Z7682 Z941"),
        ("CABG", "icd9proc", "3610 3615 3619", "3961 3929"),
        ("dialysis", "icd9proc", "3995 5498", "1255 3927 3943"),
        ("pacemaker", "icd9proc", "3780 3783", "3485 3778"),
        ("ICD", "icd10cm", "Z95810 Z4502", "Z950"),
        ("homeless", "icd10cm", "Z5900 Z5901 Z5902", "Z59811 Z5910"),
        ("lives alone", "icd9cm", "V603", "V604"),
        ("kidney stones", "icd10cm", "N200", "N201 N209"),
        ("Crohn's", "icd9cm", "5550 5559", "5561"),
        ("coeliac", "icd10cm", "K900", "K901"),
        ("haemorrhoids", "icd9cm", "4550 4554", "4560"),
    ],
)
def test_a_draft_has_its_own_codes_and_no_wider_ones(draft, name, system, taken, left):
    codes = draft(name).codes(system)
    assert codes >= set(taken.split()) and codes.isdisjoint(left.split())


def test_a_procedure_is_an_event_and_a_lasting_treatment_is_not(draft):
    done, ongoing = draft("CABG").lexicon, draft("dialysis").lexicon
    assert (done.course, done.history_codes["icd10cm"]) == ("acute", ["Z95.1"])
    assert (ongoing.course, ongoing.history_codes) == ("chronic", {})


def test_a_draft_says_what_it_lacks(draft):
    assert all(part in draft("rhinoplasty").remarks for part in ("No other wording", "CPT", "icd10pcs"))


@pytest.mark.parametrize("name", ["CABG", "pacemaker", "homeless", "sarcoid"])
def test_a_draft_passes_its_own_examples(draft, name):
    made = draft(name)
    assert not any(example_fault(made.reader, example) for example in made.lexicon.examples)


@pytest.mark.parametrize(
    "topic", [each for each in glossary() if each.kind != "ambiguous"], ids=lambda each: each.title
)
def test_each_glossary_entry_gives_a_lexicon_with_real_codes(draft, topic):
    assert draft(topic.title).lexicon.title == topic.title
    assert all(covered(system, pattern) for system, listed in topic.codes.items() for pattern in listed)


def test_a_procedure_is_found_in_notes_and_both_kinds_of_code(draft, tmp_path):
    data = write_extract(
        tmp_path / "data",
        diagnoses=["patient_id|code|system", "a|Z95.1|icd10cm", "d|I10|icd10cm"],
        procedures=["patient_id|code|system", "b|021009W|icd10pcs"],
        notes=["patient_id|text", "c|S/p CABG x3.", "d|CABG was recommended."],
    )
    scores = Study(tmp_path / "study").run(data, draft("CABG").path)
    assert set(scores.patient_id[scores.predicted]) == {"a", "b", "c"}
