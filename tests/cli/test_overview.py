"""What `run` prints for many phenotypes."""

from tests.extracts import command, write_extract, write_lexicon


def test_many_phenotypes_share_a_table_and_each_warning_comes_once(tmp_path):
    data = write_extract(
        tmp_path / "data",
        diagnoses=["patient_id|code|date", "a|M10.9|2020-01-01", "b|I10|2020-01-01", "b|I10|2010-01-01"],
    )
    lexicons = {
        "first": "",
        "second": "",
        "coded": "cohort: {cases: {source: billing}, controls: {encounters: 1}}",
        "noted": "cohort: {cases: {notes: 1}}",
    }
    arguments = ["run", data, "-o", tmp_path / "study", "--from", "2015-01-01"]
    for name, more in lexicons.items():
        text = f'name: {name}\ncodes: {{icd10cm: ["M10.*"]}}\n{more}'
        arguments += ["-p", write_lexicon(tmp_path, text, f"{name}.yaml")]
    said = command(*arguments).stdout
    rows = [line.split() for line in said.splitlines()]
    assert ["coded", "1", "1", "1", "0", "0", "definition"] in rows
    assert ["noted", "1", "0", "0", "0", "2", "definition"] in rows
    assert said.count("unvalidated") == said.count("[first, second]") == 1
    assert "(needs the table notes) [2 in noted]" in said
    assert said.count("diagnoses outside the window [1 in all]") == 1
    assert "By source" not in said
    assert command(*arguments, "--details").stdout.count("By source") == 4
