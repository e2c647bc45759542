"""Faults on a real server. `FULL_FAULTS=1 pytest -m slow -n 0 -s tests/upkeep/test_faults.py` runs the long version."""

import os
import shutil
from collections import Counter
from contextlib import closing
from dataclasses import replace

import pytest
from base_fixture import wipe
from upkeep.faults import Trial, invented
from upkeep.samples import set_in_cypher, storm

import casegraph
from casegraph.base import Base
from casegraph.graph.server import ManagedServer
from casegraph.graph.store.snapshot import refreshing
from casegraph.graph.store.snapshot.cache import cache_path

pytestmark = pytest.mark.slow
FULL = bool(os.environ.get("FULL_FAULTS"))
short = pytest.mark.skipif(FULL, reason="the long version runs instead")


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    """Its first start is itself a kill round."""
    with closing(Trial(tmp_path_factory.mktemp("faults"), seed=5, cases=160, nodes_in_a_batch=500)) as started:
        started.first_start_round("client")
        yield started


@pytest.fixture
def other_server(empty_database, monkeypatch):
    monkeypatch.setenv("NEO4J_URI", empty_database.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", empty_database.password)
    return empty_database


def require_consistent_backup(path, contents):
    casegraph.restore_backup(path)
    with casegraph.connect() as base:
        cases = list(base.cases())
        assert len(cases) == contents.cases > 0
        assert all(case.digest() == invented(int(case.id), int(case.lessons)).digest() for case in cases)
        assert base.check().findings == []
        latest = "MATCH (v:Version) WITH v.case AS key, max(v.revision) AS revision "
        assert base.cypher(latest + "MATCH (:Case {key: key, revision: revision}) RETURN count(*) AS n") == [
            {"n": len(cases)}
        ]


@short
@pytest.mark.parametrize("victim", ["client", "neo4j"])
def test_a_killed_load_leaves_whole_cases_and_is_finished_by_repeating_it(trial, victim):
    trial.load_round(victim)
    trial.require_no_password_shown()


@short
def test_a_killed_retrieval_has_stored_every_run_that_it_printed(trial):
    trial.retrieval_round("client", targets=120)


@short
def test_four_loads_at_once_lose_nothing_and_show_no_half_case(trial, other_server):
    require_consistent_backup(*trial.concurrent_run())
    trial.require_no_password_shown()


@short
def test_a_backup_goes_from_the_managed_server_to_another_and_back(trial, other_server, tmp_path):
    with casegraph.connect(trial.home) as managed:
        export = list(managed.export())
        managed.backup(tmp_path / "there.gz")
    casegraph.restore_backup(tmp_path / "there.gz")
    with Base(other_server, tmp_path) as other:
        assert list(other.export()) == export
        other.backup(tmp_path / "back.gz")
    wipe(managed.address)
    casegraph.restore_backup(tmp_path / "back.gz", trial.home)
    with casegraph.connect(trial.home) as managed:
        assert list(managed.export()) == export


@short
def test_a_cache_left_by_another_database_is_rebuilt(trial, other_server, tmp_path):
    def matches(address):
        with Base(address, tmp_path) as base:
            return {match.id for match in base.retrieve(invented(7777, 0), method="gc-equations", write=False).matches}

    with Base(other_server, tmp_path) as other:
        other.load([invented(number, 0) for number in (5001, 5003)])
    managed = trial.server.start()
    expected = matches(managed)
    other = replace(other_server, password_file=None)
    cache_path(tmp_path, managed).rename(cache_path(tmp_path, other))
    assert matches(other) == {"5001", "5003"} != expected


@pytest.mark.skipif(not FULL, reason="starts Neo4j several times; set FULL_FAULTS=1")
@pytest.mark.parametrize("write", [False, True])
def test_a_data_folder_that_is_copied_back_is_not_answered_from_the_cache(tmp_path, monkeypatch, write):
    server, data = ManagedServer(tmp_path), tmp_path / "neo4j" / "data"

    def deaths_after_edit(deaths):
        with casegraph.connect(tmp_path) as base:
            set_in_cypher(base, "1", "Deaths", deaths)
            result = base.retrieve(storm("new"), method="gc-equations", write=write)
            base.retriever()
        server.stop()
        return {match.id: match.outcomes["Deaths"] for match in result.matches}["1"]

    try:
        with casegraph.connect(tmp_path) as base:
            base.load([storm("1"), storm("2", central_pressure=990)])
        server.stop()
        shutil.copytree(data, tmp_path / "copy")
        assert deaths_after_edit(100) == 100
        shutil.rmtree(data)
        shutil.copytree(tmp_path / "copy", data)
        assert deaths_after_edit(200) == 200
        if write:  # The product has followed the edit, so the cache outlives a restart.
            monkeypatch.setattr(refreshing, "list_changed", lambda *_: pytest.fail("the base was read again"))
            with casegraph.connect(tmp_path) as base:
                base.retriever()
    finally:
        server.stop()


@pytest.mark.skipif(not FULL, reason="takes minutes; set FULL_FAULTS=1")
def test_twenty_kill_rounds_and_the_concurrent_run(tmp_path_factory, other_server):
    figures = Counter()
    for seed, victim in enumerate(["client", "neo4j", "client"]):
        with closing(Trial(tmp_path_factory.mktemp("start"), seed, cases=100)) as trial:
            trial.first_start_round(victim)
            trial.require_no_password_shown()
            figures += trial.figures
    with closing(Trial(tmp_path_factory.mktemp("faults"), seed=20, cases=1000)) as trial:
        trial.first_start_round("neo4j")
        for number, victim in enumerate(["client", "neo4j"] * 8):
            (trial.retrieval_round if number % 6 in (2, 3) else trial.load_round)(victim)
            print(dict(trial.figures), flush=True)
        require_consistent_backup(*trial.concurrent_run())
        trial.require_no_password_shown()
        figures += trial.figures
    print(dict(figures))
    assert figures["kills"] == 20
