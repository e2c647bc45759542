"""How time and memory grow with the base: ten times the cases should cost at most about twelve times as much."""

import tracemalloc
from collections.abc import Iterator

import invented_cases
from database import fresh_base
from timing import Row, median_seconds, seconds

from casegraph import Retriever
from casegraph.graph.store.snapshot.refreshing import Snapshot, refresh

METHODS = {"accident": ("cascade-paper", "cascade"), "typhoon": ("gc-paper", "gc")}


def rows(scale: float = 1) -> Iterator[Row]:
    small, large = round(1_000 * scale), round(10_000 * scale)
    for kind in METHODS:
        (before, memory_before), (after, memory_after) = measure(kind, small), measure(kind, large)
        for work, taken in after.items():
            yield Row(f"{work}, {large:,} {kind}s", taken, f"{small:,} {kind}s", before[work], 12, within=True)
        print(f"Indexing and fitting {kind}s: {memory_before / 1e6:.0f} MB, then {memory_after / 1e6:.0f} MB at most")


def measure(kind: str, count: int) -> tuple[dict[str, float], int]:
    make = invented_cases.accidents if kind == "accident" else invented_cases.typhoons
    cases = list(make(count, seed=1))
    targets = invented_cases.unfolding_accidents(20, 2) if kind == "accident" else list(make(20, 2, prefix="target-"))
    with fresh_base() as (base, _):
        base.load(make(300, seed=3, prefix="warm-up-"))
        refresh(base.gateway, Snapshot())
        base.cypher("MATCH (n:Case|Scenario|Object|Attribute|Version) DETACH DELETE n", write=True)
        times = {"Load": seconds(lambda: base.load(cases))}
        times["Pull"] = median_seconds(lambda _: refresh(base.gateway, Snapshot()), range(3))
        retriever = base.retriever()
    for method in METHODS[kind]:
        retriever.retrieve(targets[0], method=method)
        times[f"`{method}`"] = median_seconds(lambda target, m=method: retriever.retrieve(target, method=m), targets)
    tracemalloc.start()
    Retriever(cases).retrieve(targets[0])
    memory = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return times, memory
