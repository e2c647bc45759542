"""An empty base on the real server, and the command line pointed at it."""

import json
from dataclasses import dataclass

import pytest

from casegraph.base import Base
from casegraph.cli import main
from casegraph.graph.server import open_driver

KEEP_VOCABULARY = """
MATCH (n)
WHERE NOT (n:CaseBase OR EXISTS { (n)<-[:HAS_TERM]-() }
  OR (n:ScenarioType|ObjectType|AttributeType|FactorType AND n.builtin IS NOT NULL))
DETACH DELETE n
"""


def wipe(address, query="MATCH (n) DETACH DELETE n"):
    with open_driver(address) as driver:
        driver.execute_query(query, database_=address.database)


@pytest.fixture
def empty_database(neo4j_address):
    """For tests that change the vocabulary or the CaseBase node, or need there to be none."""
    wipe(neo4j_address)
    yield neo4j_address
    wipe(neo4j_address)


@pytest.fixture
def base(neo4j_address, tmp_path):
    wipe(neo4j_address, KEEP_VOCABULARY)
    with Base(neo4j_address, tmp_path / "home") as opened:
        yield opened


@pytest.fixture
def base_environment(base, tmp_path, monkeypatch):
    """Commands, in this process or another, use the `base` fixture's server."""
    monkeypatch.setenv("CASEGRAPH_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("NEO4J_URI", base.address.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", base.address.password)
    return base


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return [json.loads(line) for line in self.out.split("\n") if line]


@pytest.fixture
def cli(capsys):
    """Run a command in this process."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code, *capsys.readouterr())

    return run
