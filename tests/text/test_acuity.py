"""Visual acuity in notes."""

import re
from pathlib import Path

import pyarrow as pa
import pytest
from ruamel.yaml import YAML

from nlp_pheno.definitions.loading import load_lexicon
from nlp_pheno.text.batch import read_batch
from nlp_pheno.text.reader import Reader
from tests.extracts import write_lexicon

KINDS = YAML(typ="safe").load(Path(__file__).with_name("acuities.yaml"))
CASES = {f"{kind}-{number}": text for kind, texts in KINDS.items() for number, text in enumerate(texts, 1)}
MARK = re.compile(r"\[([^]|]+)\|[^]]+]")


@pytest.fixture(scope="module")
def acuity(tmp_path_factory):
    lexicon = "name: sight\nconcepts: {va: {use: visual_acuity}}\n"
    return Reader(load_lexicon(write_lexicon(tmp_path_factory.mktemp("acuity"), lexicon)))


def marked(text, rows):
    for row in reversed(rows):
        rule = row["rule"].split(".")[-1] if row["status"] != "affirmed" else None
        side = (row["laterality"] or "?")[0].upper()
        remarks = filter(None, (side, f"{row['value']:g}", row["comparator"], "past" * row["historical"], rule))
        text = f"{text[: row['start']]}[{row['text']}|{' '.join(remarks)}]{text[row['end'] :]}"
    return text


@pytest.mark.parametrize("expected", CASES.values(), ids=CASES)
def test_an_acuity_is_read_as_marked(acuity, expected):
    text = MARK.sub(r"\1", expected)
    assert marked(text, acuity.read(text)) == expected


@pytest.mark.parametrize(
    ("text", "statuses"),
    [
        ("Her mother's vision is 20/400.", ["family"]),
        ("His father's visual acuity was 20/200 OD and 20/80 OS.", ["family", "family"]),
        ("Her mother's vision is 20/400 OD and hers is 20/20 OS.", ["family", "affirmed"]),
        ("Per mother's report vision is 20/40.", ["affirmed"]),
        ("The patient's vision is 20/400.", ["affirmed"]),
    ],
)
def test_a_value_belongs_to_the_owner_of_its_name(acuity, text, statuses):
    assert [row["status"] for row in acuity.read(text)] == statuses


def test_screening_changes_no_acuity(acuity):
    texts = [MARK.sub(r"\1", text) for text in CASES.values()]
    texts += ["\n\n".join(texts), "    ".join(reversed(texts))]
    (screened,) = read_batch(pa.array(texts), [acuity])
    assert screened.rows == [row | {"row": number} for number, text in enumerate(texts) for row in acuity.read(text)]
