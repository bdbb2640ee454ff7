"""The lexicon workbench."""

import json

import jsonschema
import pytest
from ruamel.yaml import YAML

from nlp_pheno import Study
from nlp_pheno.definitions.loading import bundled_lexicons, load_lexicon
from nlp_pheno.text.reader import Reader
from tests.extracts import GOUT, command, contents, write_extract, write_lexicon

BROKEN = """\
name: gout
concepts:
  gout:
    terms: [gout, "gouty (arthritis", "274", "podagra (toe)"]
    patterns: ["(a"]
    role: definig
    other_senses:
      - {id: a, terms: [gut], when: {sections: [lense]}}
codes:
  icd9cm: [274.00, "27.4"]
  icd10cm: ["M10.*"]
  icd10cm: ["10M"]
featurs: {}
rules: {disable: [negation.noo]}
"""


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (4, "`gouty (arthritis` has an unfinished choice"),
        (4, "`274` can never match"),
        (4, "reads (toe) as a choice"),
        (5, "broken regular expression"),
        (6, "did you mean `defining`?"),
        (8, "did you mean `gout`?"),
        (8, "did you mean `lens`?"),
        (10, 'write "274.00"'),
        (10, "`27.4` is no icd9cm code"),
        (12, "also on line 11"),
        (12, "`10M` is no icd10cm code"),
        (13, "did you mean `features`?"),
        (14, "did you mean `negation.no`?"),
    ],
)
def test_check_reports_every_mistake_at_once(tmp_path, line, words):
    result = command("lexicon", "check", write_lexicon(tmp_path, BROKEN))
    assert result.exit_code == 2
    assert any(f"lexicon.yaml, line {line}:" in each and words in each for each in result.stderr.splitlines())


@pytest.mark.parametrize(
    "text",
    [
        "",
        "- a list",
        "name: [",
        "name: x\n\tconcepts:",
        "a: &a [*a]",
        "name: x",
        "name: x\nextends: lexicon.yaml",
        "name: x\nextends: xfz",
        "name: x\nconcepts:\n  x:\n    terms: gout, podagra",
    ],
)
def test_a_file_that_is_no_lexicon(tmp_path, text):
    result = command("lexicon", "check", write_lexicon(tmp_path, text))
    assert result.exit_code == 2 and "lexicon.yaml" in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_lexicon_saved_on_windows(tmp_path, encoding):
    (tmp_path / "x.yaml").write_text(GOUT.replace("podagra", "goutte aiguë"), encoding=encoding, newline="\r\n")
    assert load_lexicon(tmp_path / "x.yaml").concepts["gout"].terms[-1] == "goutte aiguë"


def test_check_warns_of_ordinary_words_and_look_alikes(tmp_path):
    result = command("lexicon", "check", write_lexicon(tmp_path, GOUT.replace("podagra", "ALL, hypertension")))
    assert result.exit_code == 0 and "ordinary word `all`" in result.stdout and "hypotension" in result.stdout


def test_check_runs_the_examples(tmp_path):
    result = command("lexicon", "check", write_lexicon(tmp_path, GOUT + 'examples:\n  - {text: "No [[gout]]."}\n'))
    assert result.exit_code == 2 and "line 9" in result.stderr and "read as negated" in result.stderr


def test_check_scores_labelled_spans(tmp_path):
    # One hit, one false alarm, two misses.
    cases = [("gout", 0, "affirmed"), ("gout", 0, "negated"), ("toph", 0, "affirmed"), ("no gout", 3, "affirmed")]
    lines = (
        json.dumps({"text": text, "start": start, "end": start + 4, "status": status}) for text, start, status in cases
    )
    (tmp_path / "cases.jsonl").write_text("\n".join(lines))
    result = command("lexicon", "check", write_lexicon(tmp_path, GOUT), "--cases", tmp_path / "cases.jsonl")
    assert "precision 0.500, recall 0.333, F1 0.400" in result.stdout


def test_a_new_lexicon_runs_and_is_never_overwritten(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert command("lexicon", "new", "Crohn's disease").exit_code == 0
    assert command("lexicon", "check", "crohns_disease.yaml").exit_code == 0
    scores = Study("study").run(
        write_extract(tmp_path / "data", notes=["patient_id|text", "a|Crohns disease", "b|Well"]), "crohns_disease.yaml"
    )
    assert (scores["score"] > 0).tolist() == [True, False]
    assert command("lexicon", "new", "Crohn's disease").exit_code == 2


@pytest.mark.parametrize("name", bundled_lexicons())
def test_the_schema_takes_each_bundled_lexicon_but_no_unknown_key(name):
    validator = jsonschema.Draft202012Validator(json.loads(command("lexicon", "schema").stdout))
    lexicon = YAML(typ="safe").load(command("lexicon", "show", name).stdout)
    assert validator.is_valid(lexicon) and not validator.is_valid(lexicon | {"concpets": {}})


SITE = """\
name: site
extends: asthma
concepts:
  asthma: {terms: [reactive airways]}
codes: {icd10cm: ["J44.89"]}
rules:
  disable: [doubt.versus, denies]
  cues:
    - {id: site.nix, means: negated, phrases: [nix], forward: {}}
  headings:
    - {id: site.kin, section: family, means: family, extent: block, phrases: [kith and kin]}
"""


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Has asthma.", "affirmed"),
        ("No reactive airways.", "negated"),
        ("Nix asthma.", "negated"),
        ("Kith and kin:\nasthma", "family"),
        ("COPD vs asthma.", "affirmed"),
        ("Denies asthma.", "affirmed"),
        ("Denied asthma.", "negated"),
    ],
)
def test_a_site_extends_a_lexicon_and_changes_rules(tmp_path, text, status):
    lexicon = load_lexicon(write_lexicon(tmp_path, SITE))
    assert lexicon.codes["icd10cm"] == ["J45.*", "J82.83", "J44.89"]
    assert [row["status"] for row in Reader(lexicon).read(text)] == [status]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workbench")
    notes = [f"c{n}|Seen today. Podagra, with tophi." for n in range(6)] + [
        f"w{n}|Seen today. Well." for n in range(30)
    ]
    data = write_extract(
        folder / "data",
        notes=["patient_id|text", *notes, "m|Podagar again.", "t|Large tophi on the ear.", "x|Podogre?"],
        diagnoses=["patient_id|code", *(f"c{n}|E79.0" for n in range(4)), "c0|M10.9", *(f"w{n}|I10" for n in range(9))],
        labels=["patient_id|label", "t|yes", "m|no", "c0|yes"],
    )
    Study(folder / "study").run(data, write_lexicon(folder, GOUT))
    return folder / "study"


def test_suggest(study):
    found = json.loads(command("lexicon", "suggest", study, "--json").stdout)
    assert ("tophi", 6, 1) in [(word["word"], word["with_evidence"], word["without"]) for word in found["words"][:2]]
    assert [(each["written"], each["mentions"]) for each in found["accepted_misspellings"]] == [("podagar", 1)]
    assert [word["word"] for word in found["near_misses"]] == ["Podogre"]
    assert [(code["code"], code["with_evidence"]) for code in found["codes"]] == [("E79.0", 4)]
    assert "tophi: 6 with evidence, 1 without" in command("lexicon", "suggest", study).stdout


def test_diff_shows_who_moves_and_leaves_the_study_as_it_was(study, tmp_path):
    before = contents(study)
    output = command("lexicon", "diff", study, write_lexicon(tmp_path, GOUT.replace("podagra", "tophi"))).stdout
    assert "7 gout: no mention -> affirmed" in output and "7 gout: affirmed -> no mention" in output
    assert 'enters t (reviewed: definite): "Large tophi on the ear."' in output
    assert 'leaves m (reviewed: no): "Podagar again."' in output
    assert "1 -> 2 of 2 cases, 1 -> 0 of 1 non-cases" in output
    assert {path: held for path, held in contents(study).items() if path in before or ".readings" not in path} == before


@pytest.mark.parametrize(("text", "status"), [("Mild DR Smith saw her.", "excluded"), ("Mild DR OU", "affirmed")])
def test_a_pattern_as_a_neighbour(tmp_path, text, status):
    sense = "[DR]\n    other_senses: [{id: doctor, when: {after_pattern: ' [A-Z][a-z]'}}]"
    lexicon = load_lexicon(write_lexicon(tmp_path, GOUT.replace("[gout, gouty arthritis, podagra]", sense)))
    assert [row["status"] for row in Reader(lexicon).read(text)] == [status]
