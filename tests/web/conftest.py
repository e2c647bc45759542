"""The workbench on the real Neo4j: in this process for most tests, and on a loopback port for the browser."""

import threading
from urllib.parse import urlsplit

import pytest
from fastapi.testclient import TestClient

from casegraph.files import EXAMPLES, read
from casegraph.web import serving, tasks
from casegraph.web.app import create_app
from casegraph.web.guard import Access


@pytest.fixture(scope="session")
def examples():
    """Twelve invented accidents, and twenty of the paper's typhoons."""
    return read(EXAMPLES / "accidents.jsonl")[:12] + read(EXAMPLES / "typhoons-2014-2024.csv")[-20:]


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """No page of progress, however slow the machine."""
    monkeypatch.setattr(tasks, "PATIENCE_SECONDS", 300)


@pytest.fixture
def stocked(base, examples):
    base.load(examples)
    return base


@pytest.fixture
def client(base):
    with TestClient(create_app(base), base_url="http://127.0.0.1:8000") as opened:
        yield opened


@pytest.fixture
def site(base):
    """The address of a running workbench."""
    with serving.listen("127.0.0.1", 0) as listener:
        server = serving.server(base, Access())
        thread = threading.Thread(target=server.run, args=[[listener]])
        url = serving.url_of(listener)
        thread.start()
        yield url
        server.should_exit = True
        thread.join()


@pytest.fixture
def page(chromium):
    """A page that fails its test if it asks for anything off this machine, or breaks its security policy."""
    requested, violations = [], []

    def is_local(url):
        return urlsplit(url).scheme in ("file", "data") or urlsplit(url).hostname == "127.0.0.1"

    with chromium.new_context() as context:
        context.route(lambda url: not is_local(url), lambda route: route.abort())
        context.on("request", lambda request: requested.append(request.url))
        context.on("console", lambda message: "Content Security" in message.text and violations.append(message.text))
        yield context.new_page()
    assert requested
    assert [url for url in requested if not is_local(url)] == []
    assert violations == []
