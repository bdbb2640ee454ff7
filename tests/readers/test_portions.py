"""A large CSV file is read in portions, and gives the same whoever reads them and wherever they are cut."""

import csv
import io
import pickle
import random
from collections import Counter

import pyarrow.parquet as pq
import pytest

from nlp_pheno.errors import UserError
from nlp_pheno.readers.formats import delimited
from nlp_pheno.readers.formats.quoting import RowEnds
from nlp_pheno.readers.staging import stage_extract
from nlp_pheno.readers.workspace import undivided
from tests.readers.conftest import Staged


def elsewhere(tasks):
    """As workers do them: each knows nothing of the others."""
    return [pickle.loads(pickle.dumps(task))() for task, _ in tasks]


def written(rng, separator, line_end, count):
    """Notes, and the lines of a table of them. Many hold lines that look like rows of that table."""
    pasted = "".join(separator.join(["p9", f"x{n}", "pasted"]) + line_end for n in range(12))
    pieces = ["word", " ", '"', '""', "\n", "\r\n", "\r", separator, f'"{separator}"', '"\n"', pasted]
    notes, lines = [], []
    for number in range(count):
        text = "a" + "".join(rng.choices(pieces + ["é"] * (number > count // 2), k=rng.randrange(6)))
        notes.append((f"p{number % 7}", f"n{number}", text))
        line = io.StringIO()
        csv.writer(line, delimiter=separator, quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])).writerow(
            notes[-1]
        )
        lines.append(line.getvalue().removesuffix("\r\n"))
        if rng.random() < 0.1:
            notes.append(("p1", f"tall{number}", "5'10\" tall"))
            lines.append(separator.join(notes[-1]))
    return notes, lines


@pytest.fixture
def three_ways(data, tmp_path, monkeypatch):
    """Stages a file whole, in portions here, and in portions elsewhere. A refusal gives its message."""

    def staged(name, divide):
        try:
            return Staged(stage_extract(data, tmp_path / name, divide=divide), tmp_path / name)
        except UserError as error:
            return str(error)

    def three_ways(content):
        (data / "notes.csv").write_bytes(content)
        whole = staged("whole", undivided)
        monkeypatch.setattr(delimited, "PORTION_BYTES", len(content) // 5)
        monkeypatch.setattr(delimited, "BATCH_BYTES", 1000)
        monkeypatch.setattr(delimited, "_LOOK_AHEAD", 800)
        monkeypatch.setattr(delimited, "_PARSED_AT_ONCE", 300)
        return whole, staged("here", undivided), staged("elsewhere", elsewhere)

    return three_ways


@pytest.mark.parametrize(
    ("seed", "separator", "line_end", "encoding", "title"),
    [
        (1, ",", "\n", "utf-8", []),
        (2, ",", "\r\n", "utf-8-sig", ["Notes, by patient", ""]),
        (3, ";", "\r\n", "cp1252", ["Notes"]),
        (4, "\t", "\n", "utf-16", []),
        (5, "|", "\r", "utf-8", []),
    ],
)
def test_portions_give_the_rows_that_were_written(three_ways, seed, separator, line_end, encoding, title):
    rng = random.Random(seed)
    notes, lines = written(rng, separator, line_end, 150)
    for extra in ["", "-----", f"{separator}n{separator}nobody's"] * 3:
        lines.insert(rng.randrange(len(lines)), extra)
    lines = [*title, separator.join(["patient_id", "note_id", "text"]), *lines]
    whole, here, there = three_ways(line_end.join(lines).encode(encoding))
    for staged in (whole, here, there):
        assert staged.rows("notes", "patient_id", "note_id", "text") == sorted(notes, key=str)
        (source,) = staged.extract.sources
        assert (source.skipped["empty"], source.uses[0].skipped) == (6, {"no patient id": 3})
        parts = pq.read_table(list(staged.folder.glob("part-*")), columns=["note_id", "row"])
        numbers = dict(zip(*parts.to_pydict().values(), strict=True))
        for _, note, _ in notes:
            assert note in lines[numbers[note] - 1]
    assert whole.extract.sources == here.extract.sources
    assert (here.extract.shards, here.extract.fingerprint) == (there.extract.shards, there.extract.fingerprint)
    assert here.extract.sources == there.extract.sources
    assert (len(here.extract.shards) > 1) == (encoding != "utf-16" and line_end != "\r")


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (b'p1,n,"a "stray" quote"', "row 122: a quoted cell has a stray quote"),
        (b"p1,n,one,too many", "row 122: it has 4 cells"),
        (b"1.2E+11,n,text", "row 122, column patient_id: the id 1.2E+11 was rounded"),
        (b"p0,n0,other", "notes.csv, row 2 and notes.csv, row 122"),
        (b"p1,n,caf\xe9", "line 242: this is not utf-8"),
    ],
)
def test_a_mistake_is_placed_alike(three_ways, fault, message):
    lines = [f'p{n},n{n},"one\ntwo"'.encode() for n in range(150)]
    lines[60] = 'p1,n60,"café\ntwo"'.encode()
    _, *results = three_ways(b"\n".join([b"patient_id,note_id,text", *lines[:120], fault, *lines[120:]]))
    assert results[0] == results[1] and message in results[0]


def test_a_cut_inside_a_note_is_found_out(three_ways):
    pasted = "p9,x,pasted\n" * 200
    content = f'patient_id,note_id,text\np1,a,"{pasted}"\np2,b,last\n'.encode()
    assert RowEnds(",", 3, True).guess(content[len(content) // 5 :]) < 13
    for staged in three_ways(content):
        assert staged.rows("notes", "note_id", "text") == [("a", pasted), ("b", "last")]


def test_no_portion_waits_behind_the_reading_of_shards(data, tmp_path, monkeypatch):
    (data / "notes.csv").write_text("patient_id,text\n" + "".join(f"p{n},note {n}\n" for n in range(300)))
    monkeypatch.setattr(delimited, "PORTION_BYTES", 2000)
    events = []

    def divide(tasks):
        events.append("tasks")
        return elsewhere(tasks)

    extract = stage_extract(data, tmp_path / "staged", on_shard=events.append, divide=divide)
    assert events[:2] == ["tasks", "tasks"] and sorted(events[2:]) == extract.shards


def test_counting_quotes_agrees_with_the_pattern(monkeypatch):
    rng, ends = random.Random(0), RowEnds(",", 2, True)
    samples = [b'"' * rng.randrange(2) + bytes(rng.choices(b'a,,"""\n\n\r ', k=rng.randrange(14))) for _ in range(3000)]
    samples = [sample for sample in samples if b'"' in sample]
    found = list(map(ends.last, samples))
    assert Counter(map(bool, map(ends._plainly_quoted, samples)))[True] > 300
    monkeypatch.setattr(ends, "_plainly_quoted", lambda _: 0)
    assert found == list(map(ends.last, samples))
