"""A real, throwaway Neo4j. Tests that need one fail rather than skip, and never use the user's base or NEO4J_URI."""

import os
import secrets
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from casegraph.graph.server import Address, ManagedServer, neo4j_version
from casegraph.graph.settings import Settings

# A folder whose server is wiped by the tests but outlives them, which spares a start on each run.
KEPT_HOME = os.environ.get("KEEP_TEST_SERVER_IN")


@pytest.fixture(scope="session")
def neo4j_address(tmp_path_factory):
    if KEPT_HOME and "PYTEST_XDIST_WORKER" not in os.environ:
        yield ManagedServer(Path(KEPT_HOME), Settings.from_environment()).start()
        return
    with container() if docker_answers() else managed_server(tmp_path_factory.mktemp("neo4j")) as address:
        yield address


def docker_answers():
    import docker

    try:
        with closing(docker.from_env(timeout=5)) as client:
            return client.info()["OSType"] == "linux"
    except (docker.errors.DockerException, OSError):
        return False


@contextmanager
def container():
    from testcontainers.community.neo4j import Neo4jContainer

    password = secrets.token_hex(16)
    neo4j = Neo4jContainer(f"neo4j:{neo4j_version()}-community", username="neo4j", password=password)
    with neo4j.with_env("NEO4J_dbms_usage__report_enabled", "false"):
        yield Address(neo4j.get_connection_url(), "neo4j", password)


@contextmanager
def managed_server(home):
    server = ManagedServer(home, Settings.from_environment())
    try:
        yield server.start()
    finally:
        server.stop()
