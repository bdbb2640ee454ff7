"""Dates, codes, demographics and labels."""

import pytest

from nlp_pheno.errors import UserError
from nlp_pheno.readers.cleaning import words
from nlp_pheno.readers.cleaning.systems import (
    AMBIGUOUS,
    LOST_ZERO,
    MISSHAPEN,
    OTHER_SYSTEM,
    QUALIFIED,
    Written,
    read_codes,
)
from nlp_pheno.readers.single_files import read_labels

DATES = [
    "2020-01-25",
    "2020-01-25T23:30:00-08:00",
    "2020/1/25 00:00:00.000",
    "20200125",
    "1/25/2020 3:04 PM",
    "25.01.2020",
    "25/1/20",
    "25JAN2020:00:00:00",
    "25-Jan-20",
    "Saturday, January 25th, 2020",
    "1579910400000",
]


def dated(*dates):
    return {"diagnoses.csv": "patient_id,code,date\n" + "".join(f'{n},J45,"{day}"\n' for n, day in enumerate(dates))}


@pytest.fixture(scope="module")
def read_dates(tmp_path_factory):
    import pyarrow.parquet as pq

    from nlp_pheno.readers.staging import stage_extract

    folder = tmp_path_factory.mktemp("dates")
    (folder / "data").mkdir()
    for name, dates in (("a", DATES[:5]), ("b", DATES[5:])):
        rows = "".join(f'"{day}",J45,"{day}"\n' for day in dates)
        (folder / f"data/diagnoses_{name}.csv").write_text("patient_id,code,date\n" + rows)
    (path,) = stage_extract(folder / "data", folder / "staged").paths(folder / "staged")["diagnoses"]
    return {row["patient_id"]: str(row["date"]) for row in pq.ParquetFile(path).read().to_pylist()}


@pytest.mark.parametrize("written", DATES)
def test_spellings_of_a_date(read_dates, written):
    assert read_dates[written] == "2020-01-25"


@pytest.mark.parametrize(
    ("dates", "order", "first"),
    [
        (["01/02/2020", "13/02/2020"], None, "2020-02-01"),
        (["01/02/2020", "02/13/2020"], None, "2020-01-02"),
        (["01/02/2020"], "dmy", "2020-02-01"),
        (["01/02/2020"], "mdy", "2020-01-02"),
        (["03/03/2020"], None, "2020-03-03"),
        (["9999-12-31"], None, None),
    ],
)
def test_day_and_month(stage, dates, order, first):
    assert stage(dated(*dates), date_order=order).rows("diagnoses", "patient_id", "date")[0] == ("0", first)


@pytest.mark.parametrize(
    ("dates", "message"),
    [
        (
            ["01/02/2020", "03/04/2020"],
            "row 2, column date: 01/02/2020 may have the day or the month first.*`dates=.dmy",
        ),
        (["13/02/2020", "02/13/2020"], r"day first \(row 2.*month first \(row 3"),
        (["2020-01-01", "2020-02-30"], 'row 3, column date: "2020-02-30" is not understood'),
        (["43855"], "give the column a date format"),
    ],
)
def test_dates_that_cannot_be_read(stage, dates, message):
    with pytest.raises(UserError, match=message):
        stage(dated(*dates))


@pytest.mark.parametrize(
    ("column", "system", "first"),
    [
        (["h40.1410"], None, [("H401410", "icd10cm")]),
        (["365.52"], None, [("36552", "icd9cm")]),
        (["365,52"], None, [("36552", "icd9cm")]),
        (["195967001"], None, [("195967001", "snomed")]),
        (["J45.20, 493.90"], None, [("J4520", "icd10cm"), ("49390", "icd9cm")]),
        (["E888.9"], None, [("E8889", "icd9cm")]),
        (["E88.89"], None, [("E8889", "icd10cm")]),
        (["E119", "4019"], None, [("E119", "icd10cm")]),
        (["E8889", "4019"], None, [("E8889", "icd9cm")]),
        (["E8889", "I10"], None, [("E8889", "icd10cm")]),
        (["E8889", "I10", "4019"], None, [AMBIGUOUS]),
        (["V17.5"], None, [AMBIGUOUS]),
        (["V17.5"], "ICD-9-CM", [("V175", "icd9cm")]),
        (["V17.5", "J45.909"], "10", [("V175", "icd10cm")]),
        (["I48.9", "I10"], "10", [("I489", "icd10who")]),
        (["I48.9", "I10"], "ICD-10-CM", [("I489", "icd10cm")]),
        (["E11.31", "J46", "H36.0"], None, [("E1131", "icd10who")]),
        (["J45.9 G"], "ICD-10-GM", [("J459", "icd10who")]),
        (["Asthma [J45909]"], None, [("J45909", "icd10cm")]),
        (["Rule out asthma (J45.909)"], None, [QUALIFIED]),
        (["J45"], "9", [("J45", "icd10cm")]),
        (["49390"], "10", [MISSHAPEN]),
        (["H33"], "Read v2", [OTHER_SYSTEM]),
        (["1720", "4439", "49390"], "9", [("1720", "icd9cm")]),
        (["1720", "88", "49390"], "9", [LOST_ZERO]),
        (["1720", "389", "49390"], None, [LOST_ZERO]),
        (["4439", "88"], "9", [("4439", "icd9cm")]),
        (["1720", "389", "0389"], "9", [("1720", "icd9cm")]),
        (["172.0", "17.2", "389"], "9", [("1720", "icd9cm")]),
        (["17.2", "172.0"], None, [LOST_ZERO]),
    ],
)
def test_a_diagnosis_among_the_rest_of_its_column(column, system, first):
    cells = [Written(code, system) for code in column]
    readings = read_codes(cells, procedures=False, stored_as_numbers=False)[cells[0]]
    assert [read.set_aside or (read.code, read.system) for read in readings] == first


@pytest.mark.parametrize(
    ("code", "system", "read"),
    [
        ("4439", None, ("4439", "icd9proc")),
        ("4439", "9", ("4439", "icd9proc")),
        ("66984-RT", None, ("66984", "cpt")),
        ("08RJ3JZ", None, ("08RJ3JZ", "icd10pcs")),
        ("0016070", "10", ("0016070", "icd10pcs")),
    ],
)
def test_a_procedure(code, system, read):
    cell = Written(code, system)
    assert read_codes([cell], procedures=True, stored_as_numbers=False)[cell][0][:2] == read


def test_tuberculosis_does_not_become_melanoma(stage):
    clean = stage({"diagnoses.csv": "mrn,icd9_code\n1,01720\n2,0088\n3,49390\n"})
    assert clean.rows("diagnoses", "code") == ["0088", "01720", "49390"]
    damaged = stage({"diagnoses.csv": "mrn,icd9_code\n1,1720\n2,88\n3,49390\n"})
    assert damaged.rows("diagnoses", "code") == ["49390"]
    assert damaged.extract.set_aside == {"diagnoses": {LOST_ZERO: 2}}


def test_codes_stored_as_numbers_cannot_have_kept_a_zero(stage):
    staged = stage({"diagnoses.jsonl": '{"mrn": "1", "code": 1720}\n{"mrn": "2", "code": 49390}\n'})
    assert staged.rows("diagnoses", "code") == ["49390"]


def test_a_problem_keeps_its_words_when_its_code_is_set_aside(stage):
    staged = stage({"problems.csv": "mrn,code,text,status\n1,IMO-77,Asthma,Active\n2,J45,Asthma,Deleted\n"})
    assert staged.rows("problems", "patient_id", "code", "text") == [("1", None, "Asthma")]
    assert staged.extract.sources[0].uses[0].skipped == {"deleted or entered in error": 1}


@pytest.mark.parametrize(
    ("read", "written", "meaning"),
    [
        (words.sex, "F", "female"),
        (words.sex, "8507", "male"),
        (words.sex, "Unknown", None),
        (words.race, "Black or African American", "black"),
        (words.race, "Non-Hispanic White", "white"),
        (words.race, "HISPANIC/LATINO - CUBAN", "hispanic"),
        (words.race, "American Indian", "other"),
        (words.race, "Patient declined", None),
        (words.ethnicity, "Not Hispanic or Latino", None),
        (words.age, ">89", 90),
        (words.age, "6 months", 0.5),
        (words.age, "70,5", 70.5),
        (words.label, "TRUE", "definite"),
        (words.label, "0.0", "no"),
        (words.label, "Probable", "possible"),
    ],
)
def test_spellings_of_words(read, written, meaning):
    assert read(written) == meaning


def test_an_age_has_its_unit(stage):
    staged = stage({"patients.csv": "id,age,age_unit\n1,6,months\n2,6,years\n3,0,days\n"})
    assert staged.rows("patients", "patient_id", "age") == [("1", 0.5), ("2", 6), ("3", 0)]


def test_sex_as_a_number_is_not_guessed(stage):
    files = {"patients.csv": "id,sex\n1,1\n2,2\n"}
    staged = stage(files)
    assert staged.rows("patients", "sex") == [None, None]
    assert list(staged.extract.sources[0].notices.values()) == [2]
    mapped = stage(mapping="tables: {patients: {values: {sex: {1: male, 2: female}}}}")
    assert mapped.rows("patients", "patient_id", "sex") == [("1", "male"), ("2", "female")]


def test_a_label_file_of_any_name(tmp_path):
    (tmp_path / "gold.csv").write_text("MRN;Label;Phenotype;Weight\n007;Yes;XFS;1,5\n8;;;\n007;1;xfs;1,5\n")
    assert read_labels(tmp_path / "gold.csv").select(range(5)).to_pylist() == [
        {"patient_id": "007", "label": "definite", "phenotype": "xfs", "reviewer": None, "weight": 1.5}
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,yes\n2,perhaps\n", "row 3, column label: <1 word, 7 characters> is not understood"),
        ("1,-1\n", '"-1" is not understood'),
        ("1,yes\n1,no\n", "Patient 1 has two different labels: .*row 2 and .*row 3"),
        (",yes\n", "row 2: a label has no patient id"),
        ("", "holds no labels"),
    ],
)
def test_bad_labels(tmp_path, rows, message):
    (tmp_path / "gold.csv").write_text("patient_id,label\n" + rows)
    with pytest.raises(UserError, match=message):
        read_labels(tmp_path / "gold.csv")


def test_a_birth_after_all_the_records_was_a_century_earlier(stage):
    files = {
        "patients.csv": "mrn,dob\n1,12/25/21\n2,12/25/01\n",
        "notes.csv": "mrn,date,text\n1,2015-01-01,a\n2,2015-01-01,a\n",
    }
    assert stage(files).rows("patients", "birth_date") == ["1921-12-25", "2001-12-25"]


def test_a_sign_of_damage_that_runs_across_two_notes_is_none_and_hides_none(stage):
    texts = ["&copy; 1 <", "/ &copy; 2 \\", "n &copy; 3 <b", "&copy; 4 _x00", "0 &amp; 5 \\", "", "r \\.br\\6"]
    staged = stage({"notes.csv": "patient_id,text\n" + "".join(f"{n},{text}\n" for n, text in enumerate(texts))})
    assert [text for _, text in staged.rows("notes", "patient_id", "text")] == [*texts[:4], "0 & 5 \\", "r \n6"]
