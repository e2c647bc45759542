import traceback
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from casegraph.graph.errors import DatabaseError
from casegraph.graph.server import Address, browser_link, connection, locate, open_driver
from casegraph.graph.settings import Settings


@pytest.fixture
def connect(neo4j_address, monkeypatch):
    """Connect as a user does who has set NEO4J_URI."""

    def with_variables(**changed):
        for name, value in ({"uri": neo4j_address.uri, "password": neo4j_address.password} | changed).items():
            monkeypatch.setenv(f"NEO4J_{name.upper()}", value)
        return open_driver(locate(Settings.from_environment()))

    return with_variables


def refusal(connect, **changed):
    with pytest.raises(DatabaseError) as caught:
        connect(**changed)
    assert "opensesame" not in "".join(traceback.format_exception(caught.value))
    return str(caught.value)


def test_neo4j_uri_selects_the_server_and_notifications_are_off(connect):
    with connect() as driver:
        answer = driver.execute_query("MATCH (n:NoSuchLabel) RETURN count(n)")
    assert answer.records[0][0] == 0
    assert not any(status.is_notification for status in answer.summary.gql_status_objects)


def test_the_users_home_database_serves_unless_one_is_named(connect):
    with connect() as driver:
        address = locate(Settings.from_environment())
        assert address.database is None
        assert driver.execute_query("RETURN 1", database_=address.database).summary.database == "neo4j"


@pytest.mark.parametrize(
    ("changed", "remedy"),
    [
        ({"password": "opensesame"}, "Check NEO4J_USERNAME and NEO4J_PASSWORD"),
        ({"password": ""}, "Set NEO4J_PASSWORD"),
        ({"database": "elsewhere"}, "no database named elsewhere. Set NEO4J_DATABASE"),
        ({"database": "system"}, "Check NEO4J_DATABASE"),
        ({"uri": "bolt://neo4j:opensesame@127.0.0.1"}, "Put them in NEO4J_USERNAME and NEO4J_PASSWORD"),
    ],
)
def test_a_wrong_setting_is_named(connect, changed, remedy):
    assert remedy in refusal(connect, **changed)


@pytest.mark.parametrize(
    "uri",
    [
        "127.0.0.1:{port}",
        "http://127.0.0.1:{port}",
        "bolt://",
        "bolt://[::1",
        "bolt://neo4j:opensesame",
        "bolt://127.0.0.1:99999",
        "bolt://127.0.0.1:{port}/cases",
        "neo4j://127.0.0.1:{port}?password=opensesame",
    ],
)
def test_a_malformed_uri_is_explained(connect, closed_port, uri):
    assert "Write it like bolt://" in refusal(connect, uri=uri.format(port=closed_port))


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_an_unreachable_server_is_explained(connect, closed_port, taken_port, monkeypatch, scheme):
    monkeypatch.setattr(connection, "CONNECT_SECONDS", 0.2)
    for port in (closed_port, taken_port):
        message = refusal(connect, uri=f"{scheme}://127.0.0.1:{port}")
        assert f"{port} cannot be reached" in message
        assert "unset NEO4J_URI" in message


def test_a_browser_link_keeps_the_whole_query_and_no_password(neo4j_address):
    address = replace(neo4j_address, browser_url="http://127.0.0.1:7474/browser/")
    link = browser_link(address, "RETURN 'R&D #1 + 台风 100%'\nAS text")
    (query,) = parse_qs(urlsplit(link).query)["arg"]

    assert not {"&", "#"} & set(query)
    with open_driver(address) as driver:
        assert driver.execute_query(query).records[0]["text"] == "R&D #1 + 台风 100%"
    assert address.password not in f"{link} {address!r}"


@pytest.mark.parametrize(("password_file", "remedy"), [(Path("password"), "server stop"), (None, "its own")])
def test_there_is_no_link_without_browser(password_file, remedy):
    with pytest.raises(DatabaseError, match=remedy):
        browser_link(Address("bolt://127.0.0.1:7687", "neo4j", "", password_file=password_file))


def test_only_releases_before_5_26_are_too_old():
    agents = ["Neo4j/4.4.30", "Neo4j/5.9.0", "Neo4j/5.26.0", "Neo4j/5.27-aura", "Neo4j/2025.01.0", "Other"]
    assert list(filter(connection.is_too_old, agents)) == agents[:2]
