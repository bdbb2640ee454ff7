"""After an edit, a rerun gives what a first run would, and reads only the notes that it must."""

import pandas as pd
import pytest

from nlp_pheno import Study
from nlp_pheno.text.reader import Reader

NOTES = [
    "Has gout.",
    "No podagra today.",
    "Podagro in the left foot.",
    "Gouty arthritus, and no gout.",
    "Urate arthropathy (UA). UA is worse.",
    "Urine analysis (UA) was sent.",
    "Sore throat.",
    "Chiragrra.",
]
TERMS = ["gout", "gouty arthritis", "UA", "CHIRAGRA"]


def mentions(place, study, terms):
    (place / "mine.yaml").write_text(f"name: mine\nconcepts: {{gout: {{terms: {terms}}}}}")
    notes = pd.DataFrame({"patient_id": [f"p{n}" for n in range(len(NOTES))], "text": NOTES})
    Study(place / study).run(notes, place / "mine.yaml", workers=1)
    return pd.read_parquet(place / study / "mine" / "mentions.parquet")


@pytest.mark.parametrize(
    "terms",
    [[*TERMS, added] for added in ("podagra", "arthritus nodosa", "urate arthropathy", "chiragra major")] + [TERMS[1:]],
    ids=["new term", "no longer a misspelling", "long form", "looser spelling", "removal"],
)
def test_a_rerun_equals_a_first_run(tmp_path, terms):
    before, after = mentions(tmp_path, "edited", TERMS), mentions(tmp_path, "edited", terms)
    assert not after.equals(before)
    pd.testing.assert_frame_equal(after, mentions(tmp_path, "fresh", terms))


def test_an_added_term_leaves_other_notes_unread(tmp_path, monkeypatch):
    mentions(tmp_path, "study", ["gout"])
    read, read_at = [], Reader.read_at
    monkeypatch.setattr(
        Reader, "read_at", lambda self, note, *more: read.append(note.text) or read_at(self, note, *more)
    )
    mentions(tmp_path, "study", ["gout", "podagra"])
    assert read == NOTES[1:3]
