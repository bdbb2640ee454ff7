"""Real browsers whose clock moves only when a test says so, and one server for them all."""

import functools
import secrets
import shutil
import socket
import threading

import pytest
import uvicorn
from fastapi.responses import PlainTextResponse
from playwright.sync_api import expect, sync_playwright

from nlp_pheno.review.server import create_app
from nlp_pheno.review.session import Session
from nlp_pheno.review.worklist import chart_key

expect.set_options(timeout=30_000)
in_both = pytest.mark.parametrize("browser", ["chromium", "firefox-esr"], indirect=True)
# Longer than any wait of the pages, in milliseconds.
PAUSE = 1100


class Server:
    """Keeps one port. Each `start` is a new app with a new token, as a restart of `review --port` gives."""

    def __init__(self, port):
        self.port, self.root = port, f"http://127.0.0.1:{port}"
        self.stop()

    async def __call__(self, scope, receive, send):
        await self._app(scope, receive, send)

    def start(self, folder, reviewer="Ann"):
        self._token = token = secrets.token_hex()
        self._app = create_app(Session(folder.study, None, reviewer, False), self.port, token)
        self.folder, self.address = folder, f"{self.root}/?token={token}"

    def stop(self):
        self._app = PlainTextResponse("Stopped.", 502)

    def admit(self, page):
        """Give the cookie that opening the address would, without loading a page for it."""
        page.context.add_cookies([{"name": f"nlp_pheno_token_{self.port}", "value": self._token, "url": self.root}])

    def chart(self, patient, page="chart"):
        return f"{self.root}/gout/{page}/{chart_key(self.folder, patient)}"


@pytest.fixture(scope="module")
def server():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        app = Server(listener.getsockname()[1])
        running = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off", ws="none"))
        thread = threading.Thread(target=running.run, args=[[listener]])
        thread.start()
        yield app
        running.should_exit = running.force_exit = True
        thread.join()


@pytest.fixture
def site(server, folder):
    """The server, on this test's copy of the clinic, with Ann reviewing."""
    server.start(folder)
    yield server
    server.stop()


@pytest.fixture(scope="module")
def browsers():
    @functools.cache
    def launch(name):
        path = shutil.which(name) or pytest.skip(f"needs {name} on the PATH")
        if name == "chromium":
            return playwright.chromium.launch(executable_path=path)
        return playwright.firefox.launch(executable_path=path, channel="moz-firefox")

    with sync_playwright() as playwright:
        yield launch


@pytest.fixture
def browser(request, browsers):
    return browsers(getattr(request, "param", "chromium"))


@pytest.fixture
def tabs(browser):
    """Opens a tab. They share cookies and a clock, unless one is `apart`, as in another person's browser."""
    contexts, errors = [], []

    def open_tab(apart=False):
        if apart or not contexts:
            contexts.append(browser.new_context(viewport={"width": 800, "height": 720}))
            contexts[-1].clock.install(time=0)
            contexts[-1].clock.pause_at(3600)
        page = contexts[-1 if apart else 0].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
        return page

    yield open_tab
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page(tabs):
    return tabs()


def wait(page, milliseconds=PAUSE):
    page.clock.run_for(milliseconds)


def loaded(page):
    """Wait for the page's scripts, and for the note that a chart opens with."""
    page.wait_for_load_state()
    if page.locator(".stop").count():
        page.locator("#note h2").wait_for()


def ready(page):
    """Leave a chart on screen until it takes a label."""
    loaded(page)
    wait(page)


def press_and_load(page, key):
    with page.expect_event("load"):
        page.keyboard.press(key)
        # Long enough for a key that commits to count as standing alone.
        wait(page, 400)
    loaded(page)


def open_chart(page, site, patient, kind="chart"):
    site.admit(page)
    page.goto(site.chart(patient, kind))
    ready(page)
