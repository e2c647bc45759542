"""What the answers of `cascade` and `gc` have in common."""

from collections.abc import Iterable, Sequence
from typing import Any

from casegraph.graph.model.values import fold
from casegraph.graph.results.answers import Match, Result
from casegraph.retrieval.evidence.rule import nearest_first
from casegraph.retrieval.evidence.search import nearest
from casegraph.retrieval.index.values import firsts
from casegraph.retrieval.learned import cautions
from casegraph.retrieval.learned.neighbourhood import LISTED, Neighbourhood


def open_questions(nearby: Neighbourhood, settled: Iterable[str] = ()) -> list[int]:
    """The columns of the scenarios or outcomes on which some voter has a say."""
    known = set(map(fold, settled))
    return [c for c, name in enumerate(nearby.base.names) if nearby.answers.counts[c] and fold(name) not in known]


def closest(nearby: Neighbourhood) -> tuple[list[int], list[Match]]:
    """The nearest record of each of the nearest events, by its row and as a match."""
    precedents, top, rows, logs = nearby.precedents, nearby.query.options.top, nearby.rows, nearby.logs
    if top > LISTED:
        rows, logs = nearest(nearby.similarity, precedents.records_for(top), nearby.query.allowed)
        order = nearest_first(precedents, rows, logs)
        rows, logs = rows[order], logs[order]
    events = precedents.events.take(rows[: precedents.records_for(top)])
    places = firsts(events)[:top]
    matches = nearby.similarity.matches(rows[places], logs[places])
    for match, share in zip(matches, (nearby.events == events[places, None]) @ nearby.overall_shares, strict=True):
        match.share = float(share)
    return rows[places].tolist(), matches


def result(nearby: Neighbourhood, matches: list[Match], asked: Sequence[int], **answer: Any) -> Result:
    """An answer, with what stands behind it and the reasons to doubt it."""
    return nearby.query.result(
        matches,
        **answer,
        support=nearby.support(asked),
        population=cautions.population(nearby),
        ask=cautions.most_useful_unknown(nearby, asked),
        warnings=list(cautions.warnings(nearby, matches, asked)),
        notes=list(cautions.uncompared_notes(nearby)),
        model=nearby.fit.id,
    )
