"""Duplicates and conflicts, in one file or across several."""

import pytest

from nlp_pheno.errors import UserError


def test_duplicates_count_once(stage):
    staged = stage(
        {
            "notes_1.csv": "patient_id,note_id,text\n1,n1,a\n1,,b\n1,,b\n2,,b\n",
            "notes_2.csv": "patient_id,note_id,text\n1,n1,a\n",
            "diagnoses.csv": "patient_id,code,date\n1,J45.20,\n1,j4520,\n1,J4520,2020-01-01\n",
        }
    )
    assert staged.rows("notes", "patient_id", "text") == [("1", "a"), ("1", "b"), ("2", "b")]
    assert staged.extract.duplicates == {"notes": 2, "diagnoses": 1}


def test_row_order_settles_nothing(stage):
    tables = {
        "patients.csv": ["patient_id,sex,race,age", "1,F,white,70", "1,M,,71"],
        "encounters.csv": ["patient_id,encounter_id,date,specialty", "1,e,2020-01-02,eye", "1,e,2020-01-01,cardiology"],
        "notes.csv": ["patient_id,text", "1,a", "1,b"],
    }
    note_ids = []
    for step in (1, -1):
        staged = stage({name: "\n".join([rows[0], *rows[1:][::step]]) for name, rows in tables.items()}, fresh=True)
        assert staged.rows("patients", "sex", "race", "age") == [(None, "white", 71)]
        assert staged.rows("encounters", "date", "specialty") == [("2020-01-01", "cardiology; eye")]
        assert staged.extract.notices.keys() == {"patients", "encounters"}
        note_ids.append(staged.rows("notes", "note_id", "text"))
    assert note_ids[0] == note_ids[1]


CONFLICTS = {
    "None of the 3 patients in notes.csv .by MRN. are in the other tables, such as diagnoses.csv .by PAT_ID.": {
        "notes.csv": "MRN,text\n1,a\n2,a\n3,a\n",
        "diagnoses.csv": "PAT_ID,code\nZ1,J45\nZ2,J45\nZ3,J45\n",
    },
    "Note n has two different texts: notes_1.csv, row 2 and notes_2.csv, row 3": {
        "notes_1.csv": "patient_id,note_id,text\n1,n,a\n",
        "notes_2.csv": "patient_id,note_id,text\n1,m,a\n1,n,b\n",
    },
    "Note n is under two patients: notes.csv, row 2 and notes.csv, row 3": {
        "notes.csv": "patient_id,note_id,text\n1,n,a\n2,n,a\n"
    },
    "Encounter e is under two patients: diagnoses.csv, row 2 and encounters.csv, row 2": {
        "encounters.csv": "patient_id,encounter_id\n1,e\n",
        "diagnoses.csv": "patient_id,encounter_id,code\n2,e,J45\n",
    },
    "ids in diagnoses.csv have lost their leading zeros: patients.csv has 001 where diagnoses.csv has 1": {
        "patients.csv": "patient_id\n001\n002\n003\n",
        "diagnoses.csv": "patient_id,code\n1,J45\n2,J45\n3,J45\n",
    },
}


@pytest.mark.parametrize("message", CONFLICTS)
def test_a_conflict_is_named_with_both_places(stage, message):
    with pytest.raises(UserError, match=message):
        stage(CONFLICTS[message])


def test_tables_with_no_patient_in_common_are_pointed_out(stage):
    staged = stage({"notes.csv": "mrn,text\n1,a\n", "diagnoses.csv": "pat_id,code\nZ1,J45\n"})
    assert "Check that the ids are of one kind" in staged.extract.warnings[0]


def test_an_id_that_went_through_a_float_still_joins(stage):
    assert stage({"notes.csv": "mrn,encounter_id,text\n1,25.0,a\n"}).rows("notes", "encounter_id") == ["25"]
