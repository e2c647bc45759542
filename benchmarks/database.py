"""Loading, pulling and retrieving on a real Neo4j, beside the usual ways of doing each."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from statistics import median

import database_peers as peers
import invented_cases
import psutil
import pytest
from timing import Row, in_turns, median_seconds, seconds

import casegraph
from casegraph.files import json_lines
from casegraph.graph.server import ManagedServer, open_driver
from casegraph.graph.store.snapshot.refreshing import Snapshot, refresh

WARM_UP = 1_000
LOAD_ROUNDS = 3
SHAPE = """
MATCH (n:Case|Scenario|Object|Attribute)
RETURN count(n) AS nodes, sum(COUNT { (n)-->() }) AS relationships
"""


@contextmanager
def fresh_base() -> Iterator[tuple[casegraph.Base, Path]]:
    """A server of its own, so that no contestant inherits another's pages or free lists."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            with casegraph.connect(folder) as base:
                yield base, Path(folder)
        finally:
            ManagedServer(Path(folder)).stop()


def command(home: Path, *arguments: object) -> tuple[float, int]:
    """Run a command on the base in `home`. Returns its seconds, and its peak memory in bytes."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
    call = [sys.executable, "-m", "casegraph", *map(str, arguments)]
    start, memory = time.perf_counter(), 0
    process = psutil.Popen(call, env=environment | {"CASEGRAPH_HOME": str(home)}, stdout=subprocess.DEVNULL, cwd=home)
    while process.poll() is None:
        with suppress(psutil.Error):
            memory = max(memory, process.memory_info().rss)
        time.sleep(0.005)
    assert process.returncode == 0, call
    return time.perf_counter() - start, memory


def write_cases(path: Path, cases: Iterable[casegraph.Case]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in json_lines(cases))
    return path


def rows(scale: float = 1) -> Iterator[Row]:
    """The first cases warm each server up; loads are timed on the rest, and given for the whole number."""
    count = round(10_000 * scale)
    cases = list(invented_cases.accidents(count, seed=1))
    warm, rest = cases[: min(WARM_UP, count // 2)], cases[min(WARM_UP, count // 2) :]

    def time_load(load: Callable[[list[casegraph.Case]], object]) -> float:
        load(warm)
        return seconds(lambda: load(rest)) * count / len(rest)

    loads, merges = [], []
    for _ in range(LOAD_ROUNDS):
        with fresh_base() as (base, _), open_driver(base.address) as driver:
            peers.constrain(driver)
            merges.append(time_load(partial(peers.load_by_merge, driver)))
            shape = base.cypher(SHAPE)
        with fresh_base() as (base, _):
            loads.append(time_load(base.load))
            assert base.cypher(SHAPE) == shape
    yield Row(f"Load {count:,} accidents", median(loads), "`UNWIND` and `MERGE`", median(merges), 2)
    with fresh_base() as (base, _), open_driver(base.address) as driver:
        peers.constrain(driver)
        peers.load_by_merge(driver, warm)
        extra = list(invented_cases.accidents(max(count // 10, 100), seed=2, prefix="P"))
        peers.load_by_py2neo(base.address, extra[::2])
        one_by_one = seconds(lambda: peers.load_by_py2neo(base.address, extra[1::2])) * count / len(extra[1::2])
    yield Row(f"Load {count:,} accidents", median(loads), "py2neo, case by case", one_by_one, 20)
    with fresh_base() as (base, home):
        base.load(cases)
        yield from _pull(base)
        yield from _retrieve(base, cases)
        yield from _commands(base, home)


def _pull(base: casegraph.Base) -> Iterator[Row]:
    with open_driver(base.address) as driver:
        facts = refresh(base.gateway, Snapshot()).columns["accident"].tables["facts"]
        assert facts.shape[1] == len(driver.execute_query(peers.ONE_RECORD_AN_ATTRIBUTE).records)

        ours, theirs = in_turns(
            (lambda _: refresh(base.gateway, Snapshot()), range(10)),
            (lambda _: driver.execute_query(peers.ONE_RECORD_AN_ATTRIBUTE), range(5)),
        )
        yield Row("First pull, into columns", ours, "one record an attribute", theirs, 5)


def _retrieve(base: casegraph.Base, cases: list[casegraph.Case]) -> Iterator[Row]:
    warm, targets = (invented_cases.unfolding_accidents(count, seed) for count, seed in ((200, 3), (50, 4)))
    targets = [target.model_copy(update={"collection": "timed"}) for target in targets]
    for target in warm:
        base.retrieve(target)
    ours = median_seconds(base.retrieve, targets)  # Not in turns: the peer's writes would make us pull again.
    in_memory = casegraph.Retriever(cases)
    in_memory.fits = dict(base.retriever().fits)
    assert base.retrieve(targets[0]).scenarios == pytest.approx(in_memory.retrieve(targets[0]).scenarios)
    with open_driver(base.address) as driver:

        def jaccard(target: casegraph.Case) -> None:
            objects = [member.reference for member in target.objects]
            assert len(driver.execute_query(peers.OBJECT_JACCARD, objects=objects, key=target.key).records) == 10

        for target in warm[:10]:
            jaccard(target)
        theirs = median_seconds(jaccard, targets)
        yield Row("Top 10 with write-back, warm", ours, "object Jaccard in Cypher", theirs, 10)


def _commands(base: casegraph.Base, home: Path) -> Iterator[Row]:
    target = write_cases(home / "target.json", invented_cases.unfolding_accidents(1, seed=5))
    command(home, "retrieve", target)
    imports, unchanged, grown = [], [], []
    for case in invented_cases.accidents(7, seed=6, prefix="N"):
        imports.append(
            seconds(lambda: subprocess.run([sys.executable, "-c", "import numpy, neo4j, pydantic"], check=True))
        )
        unchanged.append(seconds(lambda: command(home, "retrieve", target)))
        base.load([case])
        grown.append(seconds(lambda: command(home, "retrieve", target)))
    peer = "`import numpy, neo4j, pydantic`"
    yield Row("The whole `retrieve` command", median(unchanged), peer, median(imports), 3, within=True)
    yield Row("The same after one more case", median(grown), "on the unchanged base", median(unchanged), 2, within=True)
    yield Row("`--help`", median_seconds(lambda _: command(home, "--help"), range(7)))
