"""One sentence for each kind of wording. The span is in [brackets]."""

import pytest

from nlp_pheno.definitions.lexicon import Lexicon
from nlp_pheno.text.reader import Reader
from tests.extracts import CORPORA


@pytest.fixture(scope="module")
def qualify():
    reader = Reader(Lexicon(name="spans"))

    def read(marked):
        start, end = marked.index("["), marked.index("]") - 1
        return reader.qualify(marked.replace("[", "", 1).replace("]", "", 1), [(start, end)])[0]

    return read


STATUSES = {
    "affirmed": [
        "Her [lupus] was misdiagnosed as rosacea.",
        "Symptoms mimicking her prior [stroke].",
        "Misdiagnosed with asthma before [sarcoidosis] was found.",
        "Never missed [dialysis].",
        "Denies missing [dialysis].",
        "Fear of hypoglycemia limits [diabetes] control.",
        "He believes he got [hepatitis C] from a transfusion.",
        "Consider increasing lisinopril as [hypertension] uncontrolled.",
        "[Appendectomy] if I recall correctly.",
        "Missed [dialysis] on Monday.",
        "[Hemodialysis] was skipped twice last week.",
        "Did not tolerate [chemotherapy].",
        "If febrile, draw cultures at [dialysis].",
        "S/p [colectomy], if pain recurs will image.",
        "If you recall, [colectomy] in 2019.",
        "If stable, continue [dialysis].",
        "[Dialysis] MWF if pressure allows.",
        "Afraid that her [cancer] is back.",
        "Fear of [cancer] recurrence.",
        "Afraid of needles, has [diabetes].",
        "Fear of falling due to [neuropathy].",
        "Fear of flying, [asthma], gout.",
        "She thinks her [asthma] is worse.",
        "I think she has [gout].",
        "She is considering quitting [smoking].",
        "Suspected pneumonia, [hypertension] and gout.",
        "Considered sepsis, [asthma] is stable and gout is quiet.",
        "Consider CT given [cirrhosis].",
        "Consider adding a statin in light of [diabetes].",
        "Prefers a ride to [dialysis].",
        "Anxious about [biopsy] results.",
        "No [gout] flares this winter.",
        "No further [migraine] attacks.",
        "No attacks of [angina] since the stent.",
        "Twin pregnancy complicated by [anemia].",
        "The suspected sprain turned out to be a [fracture].",
        "After the diagnosis of [gout] thiazide was withdrawn.",
        "Her son manages her [dementia] care.",
        "Testing for [influenza] came back positive.",
        "She has [lupus] and tests for syphilis were negative.",
        "Scheduled for [cataract] surgery.",
        "Vision declined after [vitrectomy].",
        "He underwent a planned [colectomy].",
        "Return for [diabetes] follow-up.",
        "Possible exacerbation of [COPD].",
        "Denies complications from her [diabetes].",
        "No fever, has [psoriasis].",
        "No murmur - [hypertension] - continue",
        "Denies alcohol, current [smoker].",
        "Lives alone with no stairs and [angina] on exertion.",
        "Her mother has gout. She has [asthma].",
        "Social/Family History: [drinks] daily, mother had gout",
        "A family history of gout and a past history of [migraine].",
        "[Asthma]: no wheeze",
        "Discussed [diabetes] management.",
    ],
    "negated": [
        "Previously misdiagnosed with [epilepsy].",
        "Hemiplegic migraine mimicking [stroke].",
        "Her lupus was mistaken for [rosacea].",
        "Prefers FIT over [colonoscopy].",
        "Stenting was chosen over [CABG].",
        "Missed her [colonoscopy].",
        "Would not tolerate [chemotherapy].",
        "Chose to skip [chemotherapy].",
        "No [glaucomatous] changes of the disc.",
        "No sequelae of [cirrhosis] on examination.",
        "He has never had an attack of [gout].",
        "MRI ruled a [stroke] out.",
        "The diagnosis of [lupus] has been withdrawn.",
        "Holter failed to document [atrial fibrillation].",
        "Serologies for [hepatitis B], hepatitis C and HIV were all negative.",
        "He refused [dialysis].",
        "The [biopsy] was called off.",
        "Tumour is ER+/[PR]-/HER2+.",
        "He didnt have [pneumonia].",
        "No H. pylori or [ulcer].",
        "[Lupus] was disproved.",
        "No change in vision or [diplopia].",
        "[Alcohol use]: has never had any",
        "[Smoker]? ( ) Yes (x) Never",
        "Negative\u2009for [gout].",
    ],
    "family": [
        "His father injects insulin for [diabetes].",
        "His aunt is 80. She has [dementia].",
        "Social/Family History: [gout], drinks daily",
        "Grandfather went deaf from [otosclerosis].",
        "There are [smokers] in the house.",
    ],
    "hypothetical": [
        "If IOP remains high, [trabeculectomy] OS.",
        "[Arthroscopy] left knee if therapy fails.",
        "She is afraid of [cancer].",
        "He fears [dementia].",
        "Terrified of getting [diabetes].",
        "Prefers stool testing to [colonoscopy].",
        "Nervous about [colonoscopy].",
        "Reviewed signs of [stroke].",
        "We could start [insulin] in spring.",
        "[Retinopathy] exam due.",
        "Leaflet on [glaucoma] given.",
    ],
    "uncertain": [
        "Low pretest probability of [pulmonary embolism].",
        "Considered myocardial infarction, pulmonary embolism and aortic [dissection].",
        "Considered MI, [PE] and dissection.",
        "We considered MI, PE and [dissection].",
        "He thought he was having a [stroke].",
        "Question small [effusion].",
        "Records relating to [gout] or lupus could not be obtained.",
    ],
}


@pytest.mark.parametrize(("text", "status"), [(text, status) for status, texts in STATUSES.items() for text in texts])
def test_status(qualify, text, status):
    assert qualify(text)["status"] == status


PAST = [
    "No longer [drinks].",
    "She was a social [drinker] until her transplant.",
    "[Smoker] from age 15 to 30.",
    "[Alcohol use]\nDrinking status: Former",
    "Gave up [cigarettes] at 40.",
    "[Smoker], 20 pack-years, quit 1990.",
    "[Tobacco use]: former",
    "[Smoking status]: not currently",
    "Had [epilepsy] as a child.",
    "[Hepatitis C], cured.",
    "[Pneumonia] in 2011.",
    "Heavy [smoking]. Quit in 2001.",
    "PMH: [gout]",
]
CURRENT = [
    "PMH: gout, [smokes] daily",
    "PMH: [diabetes] on insulin",
    "[Smoker], wants to quit.",
    "[Smokes], quit drinking in 2001.",
    "[Smoker], quit in 2010, restarted.",
    "[Diabetes] since 2011.",
    "Advised to quit [smoking].",
]


@pytest.mark.parametrize("text", PAST + CURRENT)
def test_time(qualify, text):
    found = qualify(text)
    assert (found["status"], found["historical"]) == ("affirmed", text in PAST)


def test_a_side_carries_on_to_a_pronoun(qualify):
    assert qualify("I looked at the left foot. It has an [ulcer].")["laterality"] == "left"


def lexicon_of(**concept):
    return Reader(Lexicon.model_validate({"name": "x", "concepts": {"x": concept}}))


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Takes metformin 500 mg.", "affirmed"),
        ("Stopped metformin.", "affirmed"),
        ("Allergies: sulfa, metformin", "negated"),
        ("She declined metformin.", "negated"),
        ("Start metformin.", "hypothetical"),
    ],
)
def test_a_drug_counts_only_when_taken(text, status):
    assert [row["status"] for row in lexicon_of(kind="drug", terms=["metformin"]).read(text)] == [status]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Colonoscopy showed a polyp.", "affirmed"),
        ("Follow-up is scheduled after her colonoscopy.", "affirmed"),
        ("He is due for a colonoscopy.", "hypothetical"),
        ("Colonoscopy was recommended.", "hypothetical"),
        ("Colonoscopy was not performed.", "negated"),
    ],
)
def test_a_procedure_counts_only_when_done(text, status):
    assert [row["status"] for row in lexicon_of(kind="procedure", terms=["colonoscopy"]).read(text)] == [status]


@pytest.mark.parametrize(
    ("text", "statuses"),
    [
        ("PAD is worse. Her pulmonary arterial diastolic (PAD) pressure.", ["excluded"] * 2),
        ("THE GROUNDING PAD WAS PLACED.", ["excluded"]),
        ("HISTORY OF SEVERE PAD AND CAD.", ["affirmed"]),
        ("Kawasaki disease (KD) at 3. No KD in her twin.", ["affirmed", "family"]),
    ],
)
def test_abbreviations(text, statuses):
    reader = lexicon_of(terms=["PAD", "peripheral arterial disease", "Kawasaki disease"])
    assert [row["status"] for row in reader.read(text)] == statuses


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("IOP 12/31", [(12, None, None, None, "right"), (31, None, None, None, "left")]),
        ("IOP OS 18 mmHg, target 15", [(18, None, None, "mmHg", "left")]),
        ("EF 20-25%", [(20, 25, None, "%", None)]),
        ("EF >55%, LDL 70", [(55, None, ">", "%", None)]),
        ("A1c on 3/4/21 was 7.2 on metformin 10 mg", [(7.2, None, None, None, None)]),
        ("BP 152/88", [(152, None, None, None, None)]),
    ],
)
def test_values(reader, text, values):
    rows = [row for row in reader(CORPORA / "measures.yaml").read(text) if row["status"] == "affirmed"]
    columns = ("value", "value_high", "comparator", "unit", "laterality")
    assert [tuple(row[name] for name in columns) for row in rows] == values


def with_rules(**rules):
    return Reader(Lexicon.model_validate({"name": "x", "concepts": {"x": {"terms": ["gout"]}}, "rules": rules}))


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("The clinic cleared her of gout.", "negated"),
        ("This clears him of gout.", "negated"),
        ("She has not been cleared of gout.", "uncertain"),
        ("We hope to clear her of gout.", "uncertain"),
        ("Allopurinol cleared her gout.", "affirmed"),
    ],
)
def test_a_lexicons_own_predicate_is_read_in_each_form_and_mood(text, status):
    frame = {"denied": "uncertain", "intended": "uncertain"}
    cue = {"id": "site.cleared", "means": "negated", "verbs": ["clear of"], "frame": frame, "forward": {"words": 6}}
    assert [row["status"] for row in with_rules(cues=[cue]).read(text)] == [status]


@pytest.mark.parametrize(
    ("off", "text"),
    [
        ("denies", "She denies gout."),
        ("deny", "She denied gout."),
        ("negation.ruled_out", "We ruled gout out."),
        ("family.subject", "Her aunt fights gout."),
        ("neighbour", "Her neighbour fights gout."),
        ("list.label", "Still to exclude:\n- sepsis\n- gout"),
    ],
)
def test_a_clause_rule_can_be_switched_off(off, text):
    statuses = [with_rules(disable=disable).read(text)[0]["status"] for disable in ([], [off])]
    assert statuses[0] != "affirmed" and statuses[1] == "affirmed"


def test_the_rule_for_a_conditional_plan_can_be_switched_off():
    readers = [with_rules(disable=disable) for disable in ([], ["plan.condition"])]
    statuses = [each.qualify("Biopsy if it grows.", [(0, 6)])[0]["status"] for each in readers]
    assert statuses == ["hypothetical", "affirmed"]


def test_a_reading_does_not_depend_on_what_was_read_before():
    text = "No " + ", ".join(["no rash shown"] * 20) + ", denies gout, " + ", ".join(["has no cough"] * 10)
    reader = with_rules(disable=["doubt.versus"])
    before = reader.read(text)
    reader.read("Gout was not shown. She has never had gout.")
    assert reader.read(text + " ") == before
