"""Which category each mention gets, on sentences as clinics write them."""

import functools

import pyarrow as pa
import pytest

import nlp_pheno
from nlp_pheno.definitions.lexicon import Example, Lexicon
from nlp_pheno.definitions.loading import load_lexicon
from nlp_pheno.text.batch import read_batch
from nlp_pheno.text.reader import Reader
from nlp_pheno.workbench.checking import example_fault

OWN = {
    "plain": {
        "terms": ["CKD", "chronic kidney disease"],
        "categories": {"3": ["stage (3|III|3a|3b)", "G3"], "4": ["stage (4|IV)", "G4"]},
    },
    "copd": {"terms": ["COPD"], "categories": {"moderate": ["moderate"], "severe": ["severe"]}},
    "breast": {
        "terms": ["breast cancer"],
        "categories": {"2": ["stage 2"]}
        | {
            f"{name}{sign}": {"axis": name.lower(), "terms": [f"{name}{sign}", f"{name} {word}"]}
            for name in ("ER", "PR", "HER2")
            for sign, word in (("+", "positive"), ("-", "negative"))
        },
    },
}
# For each sentence, the category of each mention in turn, parted by |.
CASES = {
    "plain": {
        "CKD3": "3",
        "CKD-3b": "3",
        "CKD 4 on losartan": "4",
        "CKD IV": "4",
        "CKD stage IIIa": "3",
        "CKD stage 3A.": "3",
        "Stage 4 CKD": "4",
        "stage-4 chronic kidney disease": "4",
        "CKD (G3aA2)": "3",
        "CKD G4/A3": "4",
        "Chronic kidney disease, stage 3 (moderate)": "3",
        "CKD (chronic kidney disease), stage IV (HCC)": "4|4",
        "CKD: stage 3": "3",
        "Her CKD is stable at stage 3.": "3",
        "She is in stage 4 of CKD.": "4",
        "CKD stage 3 2/2 diabetes": "3",
        "CKD stage 4 not on dialysis": "4",
        "CKD stage 3 followed by nephrology": "3",
        "CKD stage II": "",
        "CKD stage 30": "",
        "CKD": "",
        "Stage 4 lung cancer and CKD": "",
        "Lung cancer stage 4, CKD": "",
        "Lung cancer, stage 4 with CKD": "",
        "CKD, stage 3 pressure ulcer": "",
        "CKD and stage 4 melanoma": "",
        "CKD, lung cancer stage 4": "",
        "CKD, stage 4 (metastatic) melanoma": "",
        "Ulcer (worsened by CKD), stage 3": "",
        "CKD stage 3, stage 4 colon cancer": "3",
        "CKD 3 years ago": "",
        "CKD stage three": "3",
        "Stage Four CKD": "4",
        "CKD stage three to four": "3, 4",
        "CKD three years ago": "",
        "CKD stage 3 HTN DM": "3",
        "ckd stage 4 anemia gout": "4",
        "CKD 3 HTN DM": "3",
        "HTN DM CKD stage 3 COPD stage 2": "3",
        "CKD stage 4 lung cancer": "",
        "CKD stage 3 sacral ulcer": "",
        "CKD 3 YRS": "",
        "CKD 3 ED visits": "",
        "Stage 3 CKD stage 4 NASH": "3",
        "CKD 3/2019": "",
        "CKD, 3 admissions": "",
        "CKD IV iron given": "",
        "CKD, G3P2": "",
        "1. Gout 2. CKD 3. Asthma": "",
        "CKD, not yet stage 4": "",
        "CKD has not progressed to stage 4": "",
        "CKD 3, at risk of progressing to stage 4": "3",
        "CKD stage 3, approaching stage 4": "3",
        "CKD, stage 4 is unlikely": "",
        "CKD, not stage 4 but stage 3": "3",
        "CKD progressed from stage 3 to stage 4": "4",
        "CKD has advanced from stage 3 to 4.": "4",
        "Progressed from stage 3 to stage 4 CKD": "4",
        "Progressed from stage 3 CKD to stage 4": "4",
        "CKD stage 3 in 2015, now stage 4": "4",
        "CKD 3 -> 4": "4",
        "CKD stage 4 (previously stage 3)": "4",
        "CKD stage 4, was stage 3": "4",
        "CKD stage 3, improved from stage 4": "3",
        "CKD stage 4, now stage 5": "",
        "CKD stage 3 with likely progression to stage 4": "3",
        "CKD has worsened and is now stage 4": "4",
        "CKD stage 3 or worse": "",
        "At least stage 3 CKD": "",
        "CKD stage 3 and stage 4 lung cancer": "3",
        "Lung cancer stage 4 and stage 3 CKD": "3",
        "Melanoma stage 4 CKD stage 3": "3",
        "CKD stage 3-4": "3, 4",
        "Stage III/IV CKD": "3, 4",
        "CKD 3b-4": "3, 4",
        "CKD stage 3a/b": "3",
        "CKD between stages 3 and 4": "3, 4",
        "CKD ranging from stage 3 to 4": "",
        "CKD stage 4-5": "",
        "Stage 2 to stage 3 CKD": "",
    },
    "chronic_kidney_disease": {
        "CKD 2/2 diabetes": "",
        "Chronic hemodialysis 3 x weekly": "",
        "Chronic hemodialysis 3/week": "",
        "CKD 2+ edema": "",
        "CKD stage 2 HTN": "",
        "CKD stage two": "2",
        "CKD - 3 prior admissions": "",
        "CKD I think is mild": "",
        "CKD stage 3 - 2 years": "3",
        "Renal failure stage 4": "4",
        "ESRD on dialysis": "5",
        "CKD 4, progressed to ESRD": "|5",
        "CKD 4, father had ESRD": "4|5",
        "Stage 1 through stage 4 chronic kidney disease": "1, 2, 3, 4",
        "CKD, end stage liver disease": "",
    },
    "copd": {
        "Very severe COPD": "severe",
        "Moderately severe COPD": "",
        "Non-severe COPD": "",
        "Mild to moderate COPD": "",
        "Moderate-to-severe COPD": "moderate, severe",
    },
    "glaucoma": {
        "POAG OU, severe stage": "severe",
        "Severe primary open-angle glaucoma": "severe",
        "Glaucoma (POAG) of both eyes, moderate stage": "moderate|moderate",
        "Mild stage glaucoma, left eye": "mild",
        "POAG, mild OD, severe OS": "mild|severe",
        "glaucoma, severe AS": "",
        "Glaucoma, severe AS with syncope": "",
        "GLAUCOMA, SEVERE AS, GOUT": "",
        "Glaucoma, severe as of 2019": "severe",
        "GLAUCOMA, SEVERE AS OF 2019": "severe",
        "glaucoma with mild or no symptoms": "",
        "Glaucoma, mild if any symptoms": "",
        "Glaucoma with severe and frequent headaches": "",
        "Glaucoma w/ mild, nagging pain": "",
        "Glaucoma with severe damage": "severe",
        "Glaucoma is mild and stable": "mild",
        "Mild POAG OD and severe POAG OS": "mild|severe",
        "Mild to moderate glaucoma": "mild, moderate",
        "Severe COPD, glaucoma": "",
        "Severe COPD glaucoma": "",
        "COPD, severe; glaucoma": "",
        "Glaucoma with severe dry eye": "",
        "Glaucoma, severe left eye pain": "",
        "Glaucoma, mild to moderate cataract": "",
        "Glaucoma, early-onset diabetes": "",
        "Glaucoma with severe bleeding from the wound": "",
        "Glaucoma with mild IOP elevation": "",
        "Glaucoma, severe secondary hypertension": "",
        "Glaucoma, severe secondary to trauma": "severe",
        "POAG OU, mild R ptosis": "",
        "Her glaucoma has advanced": "",
        "Glaucoma early in life": "",
        "Severe myopia causes glaucoma": "",
        "Severe headache preceded glaucoma": "",
    },
    "heart_failure": {
        "NYHA class III heart failure": "nyha_3",
        "HFrEF": "reduced_ef",
        "HFpEF (NYHA II-III)": "preserved_ef, nyha_2, nyha_3",
        "Heart failure with mildly reduced EF, stage C, NYHA 2": "mildly_reduced_ef, nyha_2",
        "Acute on chronic diastolic congestive heart failure": "preserved_ef",
        "Combined systolic and diastolic heart failure": "reduced_ef",
        "Killip class III heart failure": "killip_3",
        "Heart failure with reduced EF of 30%": "reduced_ef",
        "CHF, class 3 obesity": "",
        "Child class 3 CHF": "",
        "ASA class III heart failure": "",
        "Child-Pugh class 3 systolic CHF": "reduced_ef",
        "Known class 3 CHF": "nyha_3",
        "Worsening class three CHF": "nyha_3",
        "Obesity, class 3, diastolic heart failure": "preserved_ef",
        "CHF, systolic murmur": "",
        "CHF, systolic in the 90s": "",
    },
    "diabetic_retinopathy": {
        "Mild NPDR OD, PDR OS": "mild, nonproliferative|proliferative",
        "Non-proliferative diabetic retinopathy, moderately severe": "moderate, nonproliferative",
        "Diabetic retinopathy, proliferative": "proliferative",
        "Mild NPDR OD, severe NPDR OS": "mild, nonproliferative|severe, nonproliferative",
        "Mild NPDR with severe DME": "mild, nonproliferative|",
        "No PDR in either eye": "proliferative",
    },
    "breast": {
        "ER+/PR+, HER2- breast cancer": "ER+, PR+, HER2-",
        "Stage IIB ER-positive, HER2-negative invasive ductal breast cancer": "2, ER+, HER2-",
        "Breast cancer (ER+ PR- HER2+), stage II": "2, ER+, PR-, HER2+",
        "ER-PR-positive breast cancer": "PR+",
        "Breast cancer, ER (+), HER2-low": "ER+",
    },
}


@functools.cache
def reader(name):
    own = name in OWN and Lexicon.model_validate({"name": name, "concepts": {name: OWN[name]}})
    return Reader(own or load_lexicon(name))


@pytest.mark.parametrize(("name", "text"), [(name, text) for name, cases in CASES.items() for text in cases])
def test_category(name, text):
    rows = [row for row in reader(name).read(text) if row["concept"] == name]
    assert [row["category"] or "" for row in rows] == CASES[name][text].split("|")


MILD_AND_SEVERE = [("right", "mild"), ("left", "severe")]
SIDED = {
    "POAG, mild OD, severe OS": MILD_AND_SEVERE,
    "POAG OU, severe OS, mild OD": MILD_AND_SEVERE,
    "POAG OU mild OD severe OS": MILD_AND_SEVERE,
    "POAG, OD mild, OS severe": MILD_AND_SEVERE,
    "POAG OD: mild, OS: severe": MILD_AND_SEVERE,
    "POAG OD (mild) OS (severe)": MILD_AND_SEVERE,
    "POAG (mild OD, severe OS)": MILD_AND_SEVERE,
    "POAG: mild OD; severe OS": MILD_AND_SEVERE,
    "POAG, mild OD/severe OS": MILD_AND_SEVERE,
    "Mild POAG OD, severe OS": MILD_AND_SEVERE,
    "Mild POAG OU, severe OS": MILD_AND_SEVERE,
    "POAG, mild OD, now severe OS": MILD_AND_SEVERE,
    "Glaucoma, mild stage in the right eye and severe stage in the left eye": MILD_AND_SEVERE,
    "Bilateral glaucoma, right eye mild, left eye severe": MILD_AND_SEVERE,
    "Mild POAG OD and severe POAG OS": MILD_AND_SEVERE,
    "POAG OU, severe OS": [("right", None), ("left", "severe")],
    "POAG, mild to moderate OD, severe OS": [("right", "mild, moderate"), ("left", "severe")],
    "POAG, severe OD, severe OS": [("both", "severe")],
    "POAG, severe OD and OS": [("both", "severe")],
    "Severe POAG OU": [("both", "severe")],
    "POAG, severe OD, mild cataract OS": [("right", "severe")],
}


@pytest.mark.parametrize("text", SIDED)
def test_each_side_has_its_own_category(text):
    assert [(row["laterality"], row["category"]) for row in reader("glaucoma").read(text)] == SIDED[text]


@pytest.mark.parametrize(("side", "category"), MILD_AND_SEVERE)
def test_an_example_can_name_either_side(side, category):
    example = Example(text="[[POAG]], mild OD, severe OS", laterality=side, category=[category])
    assert example_fault(reader("glaucoma"), example) is None


@pytest.mark.parametrize("name", CASES)
def test_screened_reading_equals_whole_note_reading(name):
    notes = [gap.join(CASES[name]) for gap in (". ", ", ", "\n", " ")]
    (screened,) = read_batch(pa.array(notes), [reader(name)])
    assert screened.rows == [row | {"row": n} for n, note in enumerate(notes) for row in reader(name).read(note)]


def test_a_span_has_its_category():
    assert [span._.category for span in nlp_pheno.load("glaucoma")("Severe POAG. Glaucoma.").ents] == ["severe", None]
