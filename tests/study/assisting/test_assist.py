"""`assist` from end to end, against a stand-in server."""

import asyncio
import json
import logging
import re
import subprocess
import sys
import threading
import traceback
from collections import Counter

import pandas as pd
import pytest

from nlp_pheno.errors import RunError, UserError
from nlp_pheno.study.assisting import client
from nlp_pheno.study.assisting.endpoint import KEY_VARIABLE
from nlp_pheno.study.labelling.model_labels import model_labels
from tests.extracts import command, contents
from tests.study.assisting.clinic import DENIED, LEXICON, LONG, NOTES, PATIENTS, QUIET, RICH, run_clinic
from tests.study.assisting.stand_in import Reply, answers, fails, says, sensibly, serving

KEY = "key-4f1c9a77d2"


def arguments(study, server, *more):
    return ["assist", str(study.folder.path), "--endpoint", server.url, "--model", "tiny", *more]


def only_for(words, reply):
    return lambda chart: reply() if words in chart else sensibly(chart)


def test_answers_are_stored_apart_and_a_second_run_asks_nothing(study, server, ask):
    before = contents(study.folder.path)
    result = command(*arguments(study, server))
    assert "7 charts of gout: 7 sent, 0 from the cache" in result.stdout and "Asking the model" in result.stderr
    table = pd.read_parquet(study.folder.path / "gout/assistant.parquet").set_index("patient_id")
    assert table.label.tolist() == ["definite", "no", "no", "definite", "no", "definite", "no"]
    assert (list(table.quotes[RICH]), table.reason[RICH], table.model[RICH]) == (["Has gout"], "So it reads.", "tiny")
    assert before.items() <= contents(study.folder.path).items()
    path, headers, body = server.requests[0]
    assert (path, body["model"], body["response_format"]["type"]) == ("/v1/chat/completions", "tiny", "json_schema")
    assert "Authorization" not in headers and "MRN0" not in json.dumps([body for *_, body in server.requests])
    assert ask().label.equals(table.label) and len(server.requests) == PATIENTS
    sent = pd.read_json(study.folder.path / "sent.jsonl", lines=True)
    assert sorted(sent.patient_id) == list(table.index) and set(sent.endpoint) == {server.url}
    assert set(ask(model="other", charts=2).model) == {"other"} and len(server.requests) == PATIENTS + 2


def test_a_dry_run_sends_and_writes_nothing_and_shows_the_real_prompt(study, server, ask):
    before = contents(study.folder.path)
    shown = command(*arguments(study, server, "--dry-run", "-n", 3)).stdout
    tokens = re.search(r"Dry run: 3 requests with about (.*) tokens", shown)[1]
    assert not server.requests and contents(study.folder.path) == before
    ask(charts=1)
    assert "\n\n".join(message["content"] for message in server.requests[0][2]["messages"]) in shown
    assert "Dry run: 2 requests" in command(*arguments(study, server, "--dry-run", "-n", 3)).stdout
    ask(charts=3)
    words = sum(len(message["content"].split()) for *_, body in server.requests for message in body["messages"])
    assert words < int(tokens.replace(",", "")) < 2 * words


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        (says('{"label": "definite", '), "malformed"),
        (says(None), "malformed"),
        (answers("definite", "Has gout"), "A quote is not in the chart"),
        (answers("definite"), "no quote"),
    ],
)
def test_a_bad_answer_spoils_its_own_chart_alone(server, ask, reply, why):
    server.reply = only_for("Denies gout", lambda: reply)
    table = ask()
    assert list(table.index[table.label == ""]) == [DENIED] and why in table.reason[DENIED]


def test_an_answer_that_ran_out_of_tokens_is_asked_again_only_with_more(server, ask):
    server.reply = lambda _: says('{"quotes": ["Has', "length")
    assert "cut short" in ask(charts=1).reason.item()
    server.reply = sensibly
    assert not ask(charts=1).label.item() and ask(charts=1, max_tokens=900).label.item()


@pytest.mark.parametrize("status", [429, 500])
def test_a_busy_server_is_tried_again(server, ask, status):
    server.reply = lambda chart: fails(status) if server.charts.count(chart) < 3 else sensibly(chart)
    assert ask(charts=2).label.all() and len(server.requests) == 6


@pytest.mark.parametrize("why", ["status 500", "timed out after 1 seconds", "connection broke", "not a chat"])
def test_a_chart_with_no_answer_is_void_and_is_asked_again_next_time(server, ask, monkeypatch, why):
    monkeypatch.setattr(client, "_RETRIES", 0)
    replies = {"status": lambda: fails(500), "timed": server.hang, "not": lambda: Reply("<html>")}
    server.reply = only_for("Denies gout", replies.get(why.split()[0], lambda: None))
    with pytest.warns(UserWarning, match="1 chart got no answer"):
        table = ask(timeout=1 if "timed" in why else 60)
    assert table.label[DENIED] == "" and why in table.reason[DENIED] and table.label[RICH] == "definite"
    server.reply = sensibly
    assert ask().label[DENIED] == "no"


def test_a_failure_keeps_another_models_answer(study, server, ask):
    ask()
    server.reply = only_for("Denies gout", lambda: fails(500))
    with pytest.warns(UserWarning, match="no answer"):
        ask(model="other")
    stored = model_labels(study.folder.phenotype())
    assert (stored[DENIED].label, stored[DENIED].model, stored[RICH].model) == ("no", "tiny", "other")


def test_a_server_that_always_fails_stops_the_run_and_is_not_quoted(server, ask):
    server.reply = lambda chart: fails(400, chart)
    with pytest.raises(RunError, match="5 charts in a row got no answer") as caught:
        ask(concurrency=1)
    assert len(server.requests) == 5 and "<chart>" not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize(
    "refusal",
    [
        fails(400, "request (3000 tokens) exceeds the available context size (2048 tokens), try increasing it"),
        fails(400, "This model's maximum context length is 2048 tokens."),
        Reply("", 413),
    ],
)
def test_a_chart_that_is_too_long_is_cut_until_it_fits(server, ask, refusal):
    server.reply = lambda chart: refusal if len(chart) > 2000 else sensibly(chart)
    for _ in range(2):
        with pytest.warns(UserWarning, match="1 of 7 charts had to be cut"):
            table = ask()
        assert list(table.index[table.was_cut]) == [LONG] and table.label[LONG] == "definite"
        assert len(server.requests) == PATIENTS + 2


def test_a_chart_that_never_fits_is_void(server, ask):
    server.reply = only_for("week 7", lambda: Reply("", 413))
    with pytest.warns(UserWarning):
        assert "too long for the model's context" in ask().reason[LONG]


def test_concurrency_is_bounded_and_used(server, ask):
    together, waiting, seen = threading.Barrier(3, timeout=30), set(), []

    def reply(chart):
        waiting.add(chart)
        seen.append(len(waiting))
        together.wait()
        waiting.remove(chart)
        return sensibly(chart)

    server.reply = reply
    assert ask(charts=6, concurrency=3).label.all() and max(seen) == 3


def test_a_killed_run_resumes(study, server, ask):
    fourth = threading.Event()
    server.reply = lambda chart: sensibly(chart) if len(server.requests) < 4 else fourth.set() or server.hang()
    line = [sys.executable, "-m", "nlp_pheno", *arguments(study, server, "--concurrency", "1")]
    with subprocess.Popen(line, stderr=subprocess.DEVNULL) as process:
        reached = fourth.wait(120)
        process.kill()
    assert reached and len((study.folder.path / "sent.jsonl").read_text().splitlines()) == 4
    server.reply = sensibly
    assert ask().label.all()
    assert list(Counter(server.charts).values()) == [1, 1, 1, 2, 1, 1, 1]


def test_an_interrupt_stores_the_answers_so_far(study, ask):
    def progress(message):
        if "2 of 7" in message:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ask(progress=progress)
    assert len(model_labels(study.folder.phenotype())) == 2


def test_it_works_inside_a_notebooks_event_loop(ask):
    async def cell():
        return ask(charts=2)

    assert len(asyncio.run(cell())) == 2


def test_no_redirect_is_followed_and_no_proxy_used(server, ask, monkeypatch):
    with serving() as other:
        for name in ("HTTP_PROXY", "ALL_PROXY", "OPENAI_BASE_URL"):
            monkeypatch.setenv(name, other.url.removesuffix("/v1"))
            monkeypatch.setenv(name.lower(), other.url.removesuffix("/v1"))
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        server.reply = lambda _: Reply("", 307, {"Location": f"{other.url}/chat/completions"})
        with pytest.raises(UserError, match="A redirect is never followed"):
            ask(charts=1)
        assert (len(server.requests), other.requests) == (1, [])


def test_the_key_goes_to_the_server_and_nowhere_else(study, server, ask, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv(KEY_VARIABLE, KEY)
    monkeypatch.setenv("OPENAI_API_KEY", "for-another-server")
    monkeypatch.setenv("OPENAI_ORG_ID", "for-another-server")
    server.reply = lambda _: fails(401, f"{KEY} is wrong")
    result = command(*arguments(study, server))
    assert result.exit_code == 2 and f"Check the key in {KEY_VARIABLE}" in result.stderr and KEY not in result.output
    server.reply = lambda _: answers("no", reason=f"You sent {KEY}.")
    assert ask().reason[RICH] == "You sent [key]."
    headers = server.requests[-1][1]
    assert headers["Authorization"] == f"Bearer {KEY}" and "for-another-server" not in str(headers)
    assert not any(KEY.encode() in data for data in contents(study.folder.path).values())
    assert caplog.text and KEY not in caplog.text and "left toe" not in caplog.text


def test_a_server_that_has_stopped_is_named(server, ask, monkeypatch):
    monkeypatch.setattr(client, "_RETRIES", 0)
    server.shutdown()
    server.server_close()
    with pytest.raises(RunError, match=f"Cannot connect to {server.url}"):
        ask()


@pytest.mark.parametrize("option", ["--max-chars=10", "--max-tokens=0", "--concurrency=0", "--timeout=0", "--model= "])
def test_a_bad_option_is_named(study, server, option):
    result = command(*arguments(study, server, option))
    assert result.exit_code == 2 and result.stderr.startswith(option.split("=")[0]) and not server.requests


def test_an_answer_lasts_only_as_long_as_its_chart_and_definition(study, server, ask, tmp_path):
    ask()
    run_clinic(tmp_path, [note.replace("Sore throat", "Has gout") for note in NOTES])
    assert not model_labels(study.folder.phenotype())
    with pytest.warns(UserWarning, match="Dropped 1 earlier answer"):
        assert ask().label[QUIET] == "definite"
    assert len(server.requests) == PATIENTS + 1 == len(list(tmp_path.glob("study/gout/.assistant/*/*"))) + 1
    run_clinic(tmp_path, lexicon=LEXICON.replace("One attack is", "Two attacks are"))
    with pytest.warns(UserWarning, match="Dropped 7 earlier answers"):
        ask(charts=1)
    assert len(model_labels(study.folder.phenotype())) == 1


def test_other_commands_do_not_load_the_client():
    script = "import sys, nlp_pheno.study.api, nlp_pheno.review.server; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "nlp_pheno.study.api" in loaded and not {"openai", client.__name__} & set(loaded)
