"""Only what changed is read, and what an earlier extract needs stays whole."""

import pandas as pd
import pyarrow.parquet as pq
import pytest

from nlp_pheno.errors import UserError
from nlp_pheno.readers import shards
from nlp_pheno.readers.formats.hashing import KNOWN_HASHES
from nlp_pheno.readers.shards import read_notes
from nlp_pheno.readers.staging import prune, stage_extract

FILES = {"notes_1.csv": "patient_id,text\n1,a\n", "diagnoses.csv": "patient_id,code\n1,J45\n"}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != KNOWN_HASHES}


def test_an_unchanged_extract_is_not_read(stage):
    first = stage(FILES)
    prune(first.folder, first.extract)
    steps = []
    assert stage(progress=steps.append).extract == first.extract
    assert steps == []


def test_a_new_file_costs_only_itself(stage):
    first = stage(FILES)
    prune(first.folder, first.extract)
    before, steps = contents(first.folder), []
    second = stage({"notes_2.csv": "patient_id,text\n2,b\n"}, progress=steps.append)
    assert [step for step in steps if step.startswith("Reading")] == ["Reading notes_2.csv"]
    assert set(first.extract.shards) < set(second.extract.shards)
    assert second.extract.fingerprint != first.extract.fingerprint
    assert before.items() <= contents(second.folder).items()


def test_a_removed_file_leaves_nothing_behind(stage, data):
    first = stage(FILES)
    (data / "notes_1.csv").unlink()
    second = stage()
    prune(second.folder, second.extract)
    assert second.extract.rows == {"diagnoses": 1}
    assert not (second.folder / first.extract.shards[0]).exists()


def test_labels_and_a_new_time_stamp_leave_the_fingerprint(stage):
    first = stage(FILES).extract
    second = stage(FILES | {"labels.csv": "patient_id,label\n1,yes\n"}).extract
    assert (second.fingerprint, second.shards, second.rows["labels"]) == (first.fingerprint, first.shards, 1)


def test_other_text_gets_another_shard(stage):
    assert stage(FILES).extract.shards != stage({"notes_1.csv": "patient_id,text\n1,bb\n"}).extract.shards


def test_after_a_mistake_pruning_restores_the_folder(stage):
    first = stage(FILES)
    prune(first.folder, first.extract)
    before = contents(first.folder)
    with pytest.raises(UserError):
        stage({"notes_2.csv": "patient_id,text\n2,b\n", "notes_3.csv": 'patient_id,text\n3,"c'})
    prune(first.folder, first.extract)
    assert contents(first.folder) == before


def test_an_interrupted_run_resumes(stage):
    def interrupt(step):
        if step == "Reading notes_1.csv":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        stage(FILES, progress=interrupt)
    steps = []
    assert stage(progress=steps.append).extract == stage(fresh=True).extract
    assert "Reading diagnoses.csv" not in steps


def test_a_deleted_shard_is_made_again(stage):
    first = stage(FILES)
    (first.folder / first.extract.shards[0]).unlink()
    assert stage().rows("notes", "text") == ["a"]


def test_a_study_inside_the_extract_is_passed_over(stage):
    extract = stage(FILES | {"study/study.json": "{}", "study/xfs/notes.csv": "patient_id,text\n9,z\n"}).extract
    assert (extract.rows["notes"], extract.unused) == (1, {})


def test_a_folder_name_is_no_pattern(data, tmp_path):
    (data / "notes.csv").write_text(FILES["notes_1.csv"])
    assert stage_extract(data, tmp_path / "it's [1]*" / "row=2").rows == {"notes": 1}


def test_shards_and_row_groups_are_bounded(stage, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_BYTES", 3 << 20)
    texts = [f"{number:03}" * 30_000 for number in range(60)]
    staged = stage({"notes.csv": "patient_id,text\n" + "".join(f"1,{text}\n" for text in texts)})
    files = [pq.ParquetFile(staged.folder / name) for name in staged.extract.shards]
    assert len(files) == 2
    assert max(file.metadata.row_group(n).num_rows for file in files for n in range(file.num_row_groups)) <= 12
    places = staged.rows("notes", "text", "shard", "row")
    assert read_notes(staged.folder, [places[n][1:] for n in (59, 0, 13, 0)]) == [texts[n] for n in (59, 0, 13, 0)]


def test_shards_are_announced_once_they_can_be_read(data, tmp_path):
    (data / "notes.csv").write_text(FILES["notes_1.csv"])
    heard = []
    stage_extract(data, tmp_path / "s", on_shard=lambda name: heard.extend(read_notes(tmp_path / "s", [(name, 0)])))
    assert heard == ["a"]


def test_dataframes_are_cleaned_as_files_are(stage):
    frames = {
        "notes": pd.DataFrame({"MRN": [7.0, None], "text": ["<p>a &lt; b</p>", "c"]}).set_index("MRN"),
        "diagnoses": pd.DataFrame(
            {
                "patient_id": [7, " 008"],
                "code": pd.Categorical(["j45.20", "I10"]),
                "date": pd.to_datetime(["2020-01-25 23:30", None]).tz_localize("US/Pacific"),
            }
        ),
    }
    staged = stage(source=frames)
    assert staged.rows("notes", "patient_id", "text") == [("7", "a < b")]
    assert staged.rows("diagnoses", "patient_id", "code", "date") == [
        ("008", "I10", None),
        ("7", "J4520", "2020-01-25"),
    ]


def test_a_dataframe_is_read_again_only_when_its_content_changes(stage):
    notes, steps = pd.DataFrame({"patient_id": ["1"], "text": pd.Categorical(["a"])}), []
    stage(source=notes)
    stage(source=notes.copy(), progress=steps.append)
    assert steps == []
    assert stage(source=notes.assign(text=pd.Categorical(["b"]))).rows("notes", "text") == ["b"]


def test_a_table_must_be_a_dataframe(stage):
    with pytest.raises(UserError, match="The table notes is a list"):
        stage(source={"notes": ["a"]})


def test_padded_notes_take_little_disk(stage, data):
    (data / "notes.csv").write_text("patient_id,text\n" + "".join(f"p{n},note {n}{' ' * 4000}.\n" for n in range(200)))
    staged = stage()
    assert sum((staged.folder / shard).stat().st_size for shard in staged.extract.shards) < 80_000
