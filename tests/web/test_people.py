"""Accounts, sessions and roles. The people and their passwords are invented."""

import io
import stat
import sys
import time

import pytest
from fastapi.testclient import TestClient

from casegraph.graph.errors import CasegraphError, UsageError
from casegraph.web import accounts as accounts_module
from casegraph.web.accounts import SESSION_SECONDS, Accounts, Person
from casegraph.web.app import create_app
from casegraph.web.guard import Access
from casegraph.web.signing_in import FREE_TRIES_OF_A_NAME, Guesses

PASSWORD = "an invented password"
STORM = {"id": "1", "kind": "typhoon", "attributes": {"Central pressure": 950}, "outcomes": {"Deaths": 1}}


@pytest.fixture(autouse=True)
def cheap_hashes(monkeypatch):
    monkeypatch.setattr(accounts_module, "_hasher", accounts_module.PasswordHasher(1, 8, 1))


def bearing(token):
    return {"Authorization": f"Bearer {token}"}


def test_the_file_holds_no_secret_and_sessions_end(tmp_path, monkeypatch):
    accounts = Accounts(tmp_path)
    token, session = accounts.add("Ann Lee", PASSWORD, "edit"), accounts.sign_in(" ann  LEE", PASSWORD)
    assert accounts.with_token(token) == accounts.in_session(session) == Person("Ann Lee", "edit")
    assert accounts.sign_in("Ann Lee", "another password") is accounts.sign_in("Bo", PASSWORD) is None
    assert accounts.with_token(session) is accounts.in_session(token) is accounts.in_session("") is None
    stored = accounts.path.read_bytes()
    assert b"$argon2id$" in stored and not any(secret.encode() in stored for secret in (PASSWORD, token, session))
    assert sys.platform == "win32" or stat.S_IMODE(accounts.path.stat().st_mode) == 0o600

    with monkeypatch.context() as later:
        expired = time.time() + SESSION_SECONDS + 1
        later.setattr(time, "time", lambda: expired)
        assert accounts.in_session(session) is None
    renewed = accounts.reset("Ann Lee", PASSWORD, "read")
    assert accounts.in_session(session) is accounts.with_token(token) is None
    assert accounts.with_token(renewed).role == "read"

    session = accounts.sign_in("Ann Lee", PASSWORD)
    accounts.remove("ann lee")
    accounts.add("Ann Lee", PASSWORD, "edit")
    assert accounts.in_session(session) is accounts.with_token(renewed) is None


def test_the_command_adds_lists_and_removes(cli, tmp_path, monkeypatch):
    def users(*arguments, password=PASSWORD):
        monkeypatch.setattr(sys, "stdin", io.StringIO(password + "\n"))
        return cli("users", *arguments)

    monkeypatch.setenv("CASEGRAPH_HOME", str(tmp_path))
    assert Accounts(tmp_path).with_token(users("add", "Ann", "--role", "edit").out) == Person("Ann", "edit")
    users("add", "Bo")
    assert "already" in users("add", "ANN").err and "10" in users("add", "Cy", password="short").err
    assert users("list", "--json").json == [{"name": "Ann", "role": "edit"}, {"name": "Bo", "role": "read"}]
    assert users("remove", "Bo").status == 0 and "no account" in users("remove", "Bo").err


def test_waits_double_and_one_names_success_does_not_clear_an_address(monkeypatch):
    now, guesses = [0.0], Guesses()
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    assert [guesses.wait({"ann": 2}) for _ in range(3)] == [0, 0, 2]
    now[0] += 2
    assert [guesses.wait({"ann": 2}) for _ in range(2)] == [0, 4]
    assert [guesses.wait({name: 5, "desk": 3}) for name in ("bo", "cy", "own")] == [0, 0, 0]
    guesses.succeeded("own", "desk")
    assert [guesses.wait({name: 5, "desk": 3}) for name in ("di", "ed")] == [0, 2]


def test_people_sign_in_are_named_and_are_slowed_and_removed(client, base):
    accounts = Accounts(base.home)
    assert client.get("/").status_code == 200
    token = accounts.add("Ann", PASSWORD, "edit")
    accounts.add("Bo", PASSWORD, "read")
    assert client.get("/").status_code == client.get("/api/cases").status_code == 401

    client.post("/api/cases", json=[STORM, STORM | {"id": "2"}], headers=bearing(token)).raise_for_status()
    client.post("/api/retrieve", json={"stored": "1"}, headers=bearing(token)).raise_for_status()
    assert base.history("1")[0].by == base.runs()[0].by == "Ann"

    for leads_to, given in (("/drafts?page=2", "/drafts?page=2"), ("/", "//other.example"), ("/", "/\\other.example")):
        form = {"name": "Bo", "password": PASSWORD, "next": given}
        assert client.post("/sign-in", data=form, follow_redirects=False).headers["Location"] == leads_to
    assert client.get("/api/me").json() == {"name": "Bo", "role": "read"}
    accounts.remove("Bo")
    assert client.get("/api/me").status_code == 401

    tries = [client.post("/sign-in", data={"name": "Ann", "password": "wrong"}) for _ in range(FREE_TRIES_OF_A_NAME)]
    assert {response.status_code for response in tries} == {401}
    assert client.post("/sign-in", data={"name": "ann", "password": PASSWORD}).status_code == 429


def test_a_reader_asks_and_changes_nothing(client, base):
    client.post("/api/cases", json=[STORM])
    client.post("/api/retrieve", json={"target": (incident := STORM | {"id": "live", "name": "Invented"})})
    client.headers |= bearing(Accounts(base.home).add("Bo", PASSWORD, "read"))
    asking = {"/api/retrieve", "/api/read", "/api/columns"}
    for path, methods in client.get("/openapi.json").json()["paths"].items():
        for method in methods.keys() - {"get"} if path not in asking else ():
            assert client.request(method, path.replace("{name}", "1"), json={}).status_code == 403, path
    for path in ("/edit", "/retain", "/upload", "/undo", "/delete", "/restore", "/merge", "/distinct"):
        assert client.post(path).status_code == 403, path
    assert not any(word in client.get("/case?key=1").text for word in ("Delete", "Edit", "Upload"))

    assert client.post("/api/retrieve", json={"target": incident, "update": True}).status_code == 403
    assert client.post("/api/retrieve", json={"target": incident}).json()["target"] != "live"
    assert len(base.target_runs("live")) == len(base.operations()) == 1


def test_accounts_stand_in_for_the_token_and_their_loss_closes_the_server(base):
    accounts = Accounts(base.home)
    with pytest.raises(UsageError, match="users add"):
        Access("0.0.0.0", accounts=accounts)
    token = accounts.add("Ann", PASSWORD, "read")
    client = TestClient(create_app(base, Access("0.0.0.0", accounts=accounts)), base_url="http://192.0.2.1")
    assert client.get("/api/me", headers=bearing(token)).status_code == 200
    accounts.remove("Ann")
    assert client.get("/api/me").status_code == client.get("/api/me", headers={"Host": "localhost"}).status_code == 403

    accounts.path.write_bytes(b"not a database " * 100)
    with pytest.raises(CasegraphError, match="cannot be used"):
        accounts.people()
    assert not client.get("/api/me", headers={"Host": "localhost"}).is_success
