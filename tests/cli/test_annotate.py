import json

import pytest

from tests.extracts import command


def replies(*requests, options=()):
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    return [
        json.loads(line)["mentions"]
        for line in command("annotate", "--jsonl", "-", *options, stdin=lines).stdout.splitlines()
    ]


def test_one_text():
    output = command("annotate", "-p", "xfs", "Lens: no PXF OD").stdout
    assert " ".join(output.split()) == '9-12 negated PXF: exfoliation, lens section, right, rule negation.no, cue "no"'


def test_one_line_out_for_each_line_in():
    found = replies({"text": "asthma", "phenotype": "asthma"}, {"text": ""}, {"text": "No PXF"}, options=["-p", "xfs"])
    assert [[mention["status"] for mention in mentions] for mentions in found] == [["affirmed"], [], ["negated"]]


def test_given_spans_may_overlap_or_cut_words_and_keep_their_offsets():
    spans = [[25, 30], [3, 13], [9, 13], [4, 7]]
    (mentions,) = replies({"text": "No chest pain. Mother had gout.", "spans": spans})
    assert [[mention["start"], mention["end"]] for mention in mentions] == spans
    assert [mention["status"] for mention in mentions] == ["family", "negated", "negated", "negated"]


@pytest.mark.parametrize(
    "line",
    [
        '{"text": "secret"',
        '{"txt": "secret"}',
        '{"text": "secret"}',
        '{"text": "secret", "spans": [[2, 99]]}',
        '["secret"]',
        '{"text": "secret", "phenotype": "xfz"}',
    ],
)
def test_a_bad_line_is_named_and_not_quoted(line):
    result = command("annotate", "--jsonl", "-", stdin=f"\n{line}\n")
    assert result.exit_code == 2 and "line 2" in result.stderr and "secret" not in result.stderr
