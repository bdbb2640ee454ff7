import socket

import pytest
from fastapi.testclient import TestClient
from typer.testing import CliRunner

from nlp_pheno.cli.app import app as command
from nlp_pheno.review.routes import chart as chart_routes
from nlp_pheno.study.labelling.labels import verdicts
from tests.review.clinic import ADDRESS, MARKUP, ODD_ID, PORT, TOKEN, Reviewer, attributes, draw, texts


@pytest.mark.parametrize(
    "path", ["/", "/?token=wrong", "/?token=é", "/gout/queue", "/gout/audit?patient=rich", "/static/chart.js", "/none"]
)
def test_a_request_without_the_token_is_refused(app, path):
    assert TestClient(app, base_url=ADDRESS).get(path).status_code == 403


def test_the_token_moves_into_a_strict_cookie(app):
    response = TestClient(app, base_url=ADDRESS).get(f"/?token={TOKEN}", follow_redirects=False)
    assert response.headers["location"] == "/"
    assert response.headers["set-cookie"] == f"nlp_pheno_token_{PORT}={TOKEN}; HttpOnly; Path=/; SameSite=strict"


@pytest.mark.parametrize(
    "host", ["clinic.example", f"clinic.example:{PORT}", f"127.0.0.1.example:{PORT}", "127.0.0.1:1"]
)
def test_a_foreign_host_is_refused_even_with_the_token(ann, host):
    del ann.headers["Origin"]
    assert ann.get(f"/?token={TOKEN}", headers={"Host": host}, follow_redirects=False).status_code == 403


@pytest.mark.parametrize(
    ("headers", "saved"),
    [
        ({"Origin": "http://clinic.example"}, False),
        ({"Origin": "http://127.0.0.1:1"}, False),
        ({"Origin": "null"}, False),
        ({"Origin": "null", "Sec-Fetch-Site": "same-site"}, False),
        ({"Origin": "null", "Sec-Fetch-Site": "same-origin"}, True),
    ],
)
def test_only_our_own_pages_can_label(ann, folder, headers, saved):
    draw(folder, ["rich"])
    assert ann.label("rich", "no", headers=headers).status_code == (200 if saved else 403)
    assert bool(verdicts(folder)) == saved


@pytest.mark.parametrize("path", ["/gout/queue", "/gout/audit?patient=rich", "/static/pages.css", "/none"])
def test_nothing_is_cached_or_loaded_from_elsewhere(ann, path):
    headers = ann.get(path).headers
    assert (headers["cache-control"], headers["referrer-policy"]) == ("no-store", "no-referrer")
    assert headers["content-security-policy"].startswith("default-src 'none'")
    assert "unsafe" not in headers["content-security-policy"]


PAGES = {
    "chart": lambda reviewer: reviewer.chart(ODD_ID),
    "note": lambda reviewer: reviewer.ask(ODD_ID, "note", note=0, at=16),
    "search": lambda reviewer: reviewer.ask(ODD_ID, "search", words="<img src"),
    "queue": lambda reviewer: reviewer.get("/gout/queue"),
    "disagreements": lambda reviewer: reviewer.get("/gout/settle"),
    "settling": lambda reviewer: reviewer.chart(ODD_ID, "settle"),
    "cohort": lambda reviewer: reviewer.get("/gout/cohort", params={"find": MARKUP}),
    "audit": lambda reviewer: reviewer.audit(ODD_ID),
    "mistake": lambda reviewer: reviewer.audit(MARKUP),
}


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("purpose", ["training", "validation"])
def test_markup_in_notes_ids_names_and_comments_stays_text(app, folder, bob, page, purpose):
    draw(folder, [ODD_ID], purpose, twice=True)
    reviewer = Reviewer(app, folder, MARKUP)
    reviewer.label(ODD_ID, "no", f"</textarea>{MARKUP}", follow_redirects=False)
    bob.label(ODD_ID, "definite", follow_redirects=False)
    bob.label(ODD_ID, "definite", MARKUP, page="settle", follow_redirects=False)
    response = PAGES[page](reviewer)
    assert not attributes(response, "img, [onerror]")
    assert MARKUP in texts(response, "body")[0]


def test_a_fault_shows_its_place_and_never_its_message(ann, folder, monkeypatch, capsys, caplog):
    def fail(chart):
        raise ValueError(chart.texts(chart.notes))

    draw(folder, ["rich"])
    monkeypatch.setattr(chart_routes, "days_of", fail)
    response = ann.chart("rich")
    logged = capsys.readouterr().err + caplog.text
    assert response.status_code == 500
    assert "in chart_page" in logged
    assert "podagra" not in logged + response.text


@pytest.mark.parametrize(
    ("options", "message"), [(["-p", "asthma"], "has no phenotype asthma"), (["--reviewer", " "], "a name of 1 to")]
)
def test_a_mistake_in_the_command_is_named(folder, options, message):
    result = CliRunner().invoke(command, ["review", str(folder.study.path), *options])
    assert (result.exit_code, message in result.output) == (2, True)


def test_a_port_in_use_is_named(folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = CliRunner().invoke(command, ["review", str(folder.study.path), "--port", str(port)])
    assert (result.exit_code, f"Port {port} cannot be used" in result.output) == (2, True)
