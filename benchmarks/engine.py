"""Retrieval in memory against CBRkit and scikit-learn. Our answers are checked against plain versions.

python benchmarks/engine.py [SCALE]
"""

import gc
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import peers
from invented_cases import accidents, typhoons, unfolding_accidents
from timing import HEADER, Row, in_turns

from casegraph import Case, Retriever
from casegraph.graph.model.case import KINDS, Kind
from casegraph.graph.model.columns import Codes, Columns
from casegraph.graph.results.answers import Result
from casegraph.graph.results.fits import Fit
from casegraph.graph.vocabulary import builtin_vocabulary
from casegraph.retrieval.evidence import search
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.links import neighbours

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import literal

_BLOCK = 2_500
_CHECKED = 5
_ATTRIBUTES = list(next(typhoons(1, seed=0, missing=0)).attributes)


def rows(scale: float = 1) -> Iterator[Row]:
    """`scale` shrinks the bases, for a quick run."""
    yield _a_million_storms(round(1_000_000 * scale))
    yield from _storms(round(100_000 * scale))
    yield from _accidents(round(100_000 * scale))
    yield _link(round(20_000 * scale))


def _a_million_storms(count: int) -> Row:
    retriever = _retriever("typhoon", typhoons(count, seed=1))
    complete = np.array([peers.numbers(storm, _ATTRIBUTES) for storm in typhoons(count, seed=1, missing=0)])
    peer = peers.Manhattan(complete)
    targets = peer.scale([peers.numbers(storm, _ATTRIBUTES) for storm in typhoons(50, seed=2, missing=0)])
    ours, theirs = _warm((retriever.retrieve, _storm_targets(300)), (peer.fitted().kneighbors, targets[:, None]))
    _check_tree(retriever)
    return Row(f"`gc`, {count:,} typhoons", ours, "scikit-learn, brute force, no gaps", theirs, 4)


def _storms(count: int) -> Iterator[Row]:
    retriever = _retriever("typhoon", typhoons(count, seed=1))
    default, published, theirs = _warm(
        (retriever.retrieve, _storm_targets(300)),
        (partial(retriever.retrieve, method="gc-paper"), _storm_targets(50)),
        (peers.attribute_value(list(typhoons(count, seed=1)), _ATTRIBUTES), _storm_targets(7)),
    )
    _check_tree(retriever)
    _check_fusion(list(typhoons(100, seed=1)), _storm_targets(_CHECKED))
    yield Row(f"`gc`, {count:,} typhoons", default, "CBRkit `attribute_value`", theirs, 1_000)
    yield Row(f"`gc-paper`, {count:,} typhoons", published, "CBRkit `attribute_value`", theirs, 30)


def _accidents(count: int) -> Iterator[Row]:
    """CBRkit would take minutes for one target, so it is timed on some of the base's cases."""
    targets, sample = unfolding_accidents(50, seed=2), list(accidents(min(count, 100), seed=1))
    similarity, graphs = peers.graph_assignment(), list(map(peers.graph, sample))
    retriever = _retriever("accident", accidents(count, seed=1))
    _check_cascades(sample, targets[:2])
    methods = ("cascade", "cascade-paper")
    theirs, *times = _warm(
        (lambda target: [similarity(graph, target) for graph in graphs], list(map(peers.graph, targets[:15]))),
        *((partial(retriever.retrieve, method=method), targets) for method in methods),
    )
    for method, ours in zip(methods, times, strict=True):
        yield Row(
            f"`{method}`, {count:,} accidents, a pair",
            ours / count,
            "CBRkit `graphs.lap`",
            theirs / len(graphs),
            10_000,
        )


def _link(count: int) -> Row:
    """Each side starts from its table of cases: our tree is grown, and scikit-learn fitted, within the time."""
    retriever = _retriever("typhoon", typhoons(count, seed=1))
    columns, fit = retriever.precedents("typhoon").columns, retriever.fit("typhoon")
    peer = peers.Manhattan([peers.numbers(storm, _ATTRIBUTES) for storm in typhoons(count, seed=1, missing=0)])
    ours, theirs = _warm(
        (lambda _: _link_all(Precedents(columns, retriever.vocabulary), fit), range(7)),
        (lambda _: peer.fitted().kneighbors(), range(7)),
    )
    checked = np.arange(0, count, max(count // 200, 1))
    with patch.object(search, "MANY_STORMS", count + 1):
        plain, _ = neighbours.nearest_cases(retriever.precedents("typhoon"), fit, checked, peers.TOP)
    np.testing.assert_array_equal(_link_all(retriever.precedents("typhoon"), fit)[checked], plain)
    return Row(f"`link`, {count:,} typhoons, before writing", ours, "scikit-learn, brute force, no gaps", theirs, 2)


def _link_all(precedents: Precedents, fit: Fit) -> Codes:
    def link(rows: Codes) -> Codes:
        return neighbours.nearest_cases(precedents, fit, rows, peers.TOP)[0]

    # The first case builds the indexes that the threads then share.
    first, *blocks = np.split(np.arange(len(precedents)), range(1, len(precedents), _BLOCK))
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        return np.vstack([link(first), *threads.map(link, blocks)])


def _check_tree(retriever: Retriever) -> None:
    for target in _storm_targets(_CHECKED):
        fast = retriever.retrieve(target)
        with patch.object(search, "LARGE_BASE", float("inf")):
            plain = retriever.retrieve(target)
        _check_matches(fast, {match.id: match.score for match in plain.matches})
        estimates = ([outcome.estimate for outcome in result.outcomes.values()] for result in (fast, plain))
        np.testing.assert_allclose(*estimates, rtol=1e-8)


def _check_fusion(cases: Sequence[Case], targets: Sequence[Case]) -> None:
    """The equations written out are too slow for a large base, so this and the next check take a small one."""
    retriever = Retriever(cases)
    for target in targets:
        _check_matches(retriever.retrieve(target, method="gc-paper"), literal.gc(target, cases, printed=False)[0])


def _check_cascades(cases: Sequence[Case], targets: Sequence[Case]) -> None:
    retriever = Retriever(cases)
    for target in targets:
        scores = {id: sum(own.values()) for id, own in literal.cascade(target, cases, weighted=True).items()}
        _check_matches(retriever.retrieve(target, method="cascade-paper"), scores)
        attributes = {match.id: match.attributes for match in retriever.retrieve(target, top=len(cases)).matches}
        fit = retriever.fit("accident")
        scores = {case.id: literal.default_cascade(target, case, attributes[case.id], fit) for case in cases}
        _check_matches(retriever.retrieve(target), scores)


def _check_matches(result: Result, scores: dict[str, float]) -> None:
    best = sorted(scores, key=lambda id: (-round(scores[id], 10), id))[: peers.TOP]
    np.testing.assert_equal([match.id for match in result.matches], best)
    np.testing.assert_allclose([match.score for match in result.matches], [scores[id] for id in best], rtol=1e-6)


def _retriever(kind: Kind, cases: Iterable[Case]) -> Retriever:
    """The cases go straight into columns, as a stored base's do, so that they are never all in memory."""
    columns = {other: Columns.from_cases(other, cases if other == kind else ()) for other in KINDS}
    return Retriever.from_columns(columns, builtin_vocabulary())


def _storm_targets(count: int) -> list[Case]:
    return list(typhoons(count, seed=2, prefix="target-"))


def _warm(*contestants: tuple[Callable[[Any], object], Sequence[Any]]) -> list[float]:
    """Each work's median over its inputs, after the first two have set things up."""
    for work, inputs in contestants:
        for item in inputs[:2]:
            work(item)
    gc.collect()
    return in_turns(*((work, inputs[2:]) for work, inputs in contestants))


if __name__ == "__main__":
    print(HEADER)
    for row in rows(*map(float, sys.argv[1:])):
        print(row, flush=True)
