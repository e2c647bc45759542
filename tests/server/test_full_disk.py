"""A managed base on a small disk of its own, which really fills."""

import os
import shutil
import subprocess

import pytest
from neo4j.exceptions import Neo4jError

import casegraph
from casegraph.graph.errors import DatabaseError
from casegraph.graph.server import ManagedServer, open_driver
from casegraph.graph.server.disk import RESERVE

pytestmark = pytest.mark.slow

LARGE_WRITE = "UNWIND range(1, 5000) AS number CREATE (:Note {text: randomUUID()})"


@pytest.fixture
def disk(tmp_path):
    mount = ["mount", "-t", "tmpfs", "-o", f"size={2 * RESERVE}", "tmpfs", tmp_path]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("no tmpfs can be mounted here")
    yield tmp_path
    ManagedServer(tmp_path / "home").stop()
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def fill(disk, leaving):
    (disk / "filler").unlink(missing_ok=True)
    with (disk / "filler").open("wb") as filler:
        os.posix_fallocate(filler.fileno(), 0, shutil.disk_usage(disk).free - leaving)


def storm(number):
    return casegraph.Case(id=str(number), kind="typhoon", attributes={"Central pressure": 950})


def test_writing_stops_early_and_a_torn_log_is_mended(disk, capsys, monkeypatch):
    home = disk / "home"
    with casegraph.connect(home) as base:
        base.load([storm(1)])
        fill(disk, leaving=RESERVE // 2)
        with pytest.raises(DatabaseError, match=r"disk that holds .* is nearly full"):
            base.load([storm(2)])
        assert [case.id for case in base.cases()] == ["1"]

        # Another client knows of no reserve, and the shutdown that follows tears the log.
        fill(disk, leaving=200_000)
        with open_driver(base.address) as driver, pytest.raises(Neo4jError, match="Could not append"):
            driver.session().run(LARGE_WRITE).consume()
    (disk / "filler").unlink()
    ManagedServer(home).stop()

    with casegraph.connect(home) as base:
        assert [case.id for case in base.cases()] == ["1"]
        assert base.load([storm(2)]).new == 1
        assert "Mended" in capsys.readouterr().err

        # The disk fills between our look at it and our commit.
        monkeypatch.setattr("casegraph.graph.server.disk.RESERVE", 0)
        fill(disk, leaving=200_000)
        with pytest.raises(DatabaseError, match="full or failing"):
            base.cypher(LARGE_WRITE, write=True)
    assert ManagedServer(home).status() is None
