"""The link job: find what may be out of date, score it, and write what differs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from importlib.metadata import version

import numpy as np

from casegraph.graph.model.case import Kind
from casegraph.graph.model.columns import Codes, Floats, Mask
from casegraph.graph.results.fits import Fit
from casegraph.graph.store.gateway import Gateway
from casegraph.graph.store.runs.links import Ledger, LinkRun, Links, StoredLinks
from casegraph.graph.support.progress import Progress
from casegraph.jobs.workers import Workers
from casegraph.mirror import View
from casegraph.retrieval.evidence.fusion import score_ceilings
from casegraph.retrieval.index.digests import DIGEST, Digests, case_digests
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.links.neighbours import NOBODY, nearest_cases
from casegraph.retrieval.methods import DEFAULT_METHODS
from casegraph.retrieval.retriever import Retriever

LINKS_IN_A_BATCH = 5_000
CASES_IN_A_BLOCK: dict[Kind, int] = {"accident": 100, "typhoon": 500}
_FEW = 100
_TIE = 1e-9


@dataclass
class LinkReport:
    run: str
    kind: Kind
    method: str
    model: str
    cases: int
    scored: int = 0
    """How many were compared with the whole base."""
    linked: int = 0
    """How many of those had other links before, or none."""
    notices: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Block:
    rows: Codes
    newcomers: Codes | None = None
    """If given, the rows' links hold unless one of these cases reaches their `lowest` score."""
    lowest: Floats | None = None

    def part(self, which: slice | Mask) -> "_Block":
        return _Block(self.rows[which], self.newcomers, None if self.lowest is None else self.lowest[which])

    def divided(self, size: int) -> "list[_Block]":
        return [self.part(slice(start, start + size)) for start in range(0, len(self.rows), size)]


def link_cases(
    gateway: Gateway,
    view: View,
    kinds: Sequence[Kind],
    top: int,
    full: bool,
    workers: Workers,
    progress: Progress | None,
) -> list[LinkReport]:
    workers.check()
    total = sum(len(view.retriever.precedents(kind)) for kind in kinds)
    for kind in kinds:
        view.retriever.fit(kind)
    view.models.write(gateway, view.retriever.fits)
    view.settle(gateway)
    done, reports = 0, []

    def advance(cases: int) -> None:
        nonlocal done
        done += cases
        if progress:
            progress(done, total)

    for kind in kinds:
        advance(0)
        reports.append(_link_kind(gateway, view.retriever, kind, top, full, workers, advance))
        reports[-1].notices = [f"Left out: {problem}" for problem in view.snapshot.problems]
    return reports


def _link_kind(
    gateway: Gateway,
    retriever: Retriever,
    kind: Kind,
    top: int,
    full: bool,
    workers: Workers,
    advance: Callable[[int], None],
) -> LinkReport:
    precedents, fit, method = retriever.precedents(kind), retriever.fit(kind), DEFAULT_METHODS[kind]
    keys, digests = precedents.columns.fields["key"], case_digests(precedents)
    recipe = f"{version('casegraph')} {fit.id} {top}"
    run = LinkRun(gateway, method, fit, top, recipe, digests.astype(DIGEST).tobytes(), len(keys))
    report = LinkReport(run.id, kind, method, fit.id, len(keys))

    rows, found = precedents.rows, run.stored()
    stored = {rows[old.links.case]: old for old in found if old.links.case in rows}
    strays = [old.node for old in found if old.links.case not in rows]
    batch = max(LINKS_IN_A_BATCH // top, 1)
    for start in range(0, len(strays), batch):
        run.clear(strays[start : start + batch])

    work = _work_left(rows, digests, stored, [] if full else run.earlier, recipe, top)
    blocks = [block for whole in work for block in _narrowed(whole, precedents, fit).divided(CASES_IN_A_BLOCK[kind])]
    advance(len(keys) - sum(len(block.rows) for block in blocks))
    pending: list[Links] = []
    with closing(workers.run(partial(_score_block, kind, top), retriever, [kind], blocks)) as results:
        for block, (scored, neighbours, scores) in zip(blocks, results, strict=True):
            report.scored += len(scored)
            for row, others, levels in zip(scored.tolist(), neighbours.tolist(), scores.tolist(), strict=True):
                nearest = [keys[other] for other in others if other != NOBODY]
                links, old = Links(keys[row], nearest, levels[: len(nearest)]), stored.get(row)
                is_stored = old.intact and old.links == links if old else not nearest
                if not is_stored:
                    pending.append(links)
                if len(pending) == batch:
                    run.write(pending)
                    pending.clear()
            advance(len(block.rows))
    if pending:
        run.write(pending)
    run.finish()
    report.linked = run.linked
    return report


def _work_left(
    rows: Mapping[str, int],
    digests: Digests,
    stored: Mapping[int, StoredLinks],
    ledgers: Sequence[Ledger],
    recipe: str,
    top: int,
) -> Iterator[_Block]:
    """Each case is judged against the ledger of the run that wrote its links, or else of the last one to finish."""
    finished = next((ledger.run for ledger in ledgers if ledger.complete), None)
    changes = {
        ledger.run: ~np.isin(digests, np.frombuffer(ledger.digests, dtype=DIGEST))
        for ledger in ledgers
        if ledger.recipe == recipe
    }
    known = {ledger.run for ledger in ledgers}
    doubtful = np.ones(len(rows), dtype=bool)
    lowest = np.full(len(rows), -np.inf)
    standing: dict[str, list[int]] = {}
    for row, old in stored.items():
        basis = old.run if old.run in known else finished
        if basis in changes and old.intact:
            involved = [row, *(rows.get(key, NOBODY) for key in old.links.keys)]
            if NOBODY not in involved and not changes[basis][involved].any():
                standing.setdefault(basis, []).append(row)
                doubtful[row] = False
                if len(old.links.keys) == top:
                    lowest[row] = old.links.scores[-1]
    yield _Block(np.flatnonzero(doubtful))
    for basis, members in standing.items():
        if changes[basis].any():
            yield _Block(np.array(members), np.flatnonzero(changes[basis]), lowest[members])


def _narrowed(block: _Block, precedents: Precedents, fit: Fit) -> _Block:
    """Without the accidents whose links a few newcomers cannot reach. Storms are quick to ask as it is."""
    if block.newcomers is None or block.lowest is None or fit.kind != "accident" or len(block.newcomers) > _FEW:
        return block
    return block.part(score_ceilings(precedents, fit, block.newcomers)[block.rows] >= block.lowest - _TIE)


def _score_block(kind: Kind, top: int, retriever: Retriever, block: _Block) -> tuple[Codes, Codes, Floats]:
    """The rows that had to be scored against all cases, with their neighbours and scores."""
    precedents, fit, rows = retriever.precedents(kind), retriever.fits[kind, ""], block.rows
    if block.lowest is not None:
        _, best = nearest_cases(precedents, fit, rows, 1, block.newcomers)
        rows = rows[best[:, 0] >= block.lowest - _TIE]
    return rows, *nearest_cases(precedents, fit, rows, top)
