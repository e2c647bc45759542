"""Writing results back: the run as a record, and its answer as relationships."""

import json
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from casegraph.graph.formats import FORMAT
from casegraph.graph.model.case import Case
from casegraph.graph.results.answers import Result
from casegraph.graph.store.cases.encoding import Subgraph, encode, target_key
from casegraph.graph.store.cases.writing import write_subgraphs
from casegraph.graph.store.gateway import Gateway, Transaction
from casegraph.graph.store.history.versions import Content, new_id
from casegraph.graph.store.runs.incidents import with_own_ids


def write_runs(
    gateway: Gateway, answers: Sequence[tuple[Case, Result]], options: Mapping[str, Any], update: bool | None = None
) -> None:
    """Store targets with distinct keys and their results, in one transaction. Each result gets its run's id.

    A target whose id another incident has gets one of its own: see `with_own_ids`.
    """
    for _, result in answers:
        result.run = new_id()

    def prepared(own: Sequence[tuple[Case, Result]]) -> tuple[list[Subgraph], list[dict[str, Any]]]:
        return [encode(target, as_target=True) for target, _ in own], [_row(*answer, options) for answer in own]

    ready = prepared(answers)  # Before the lock is taken.

    def commit(transaction: Transaction) -> None:
        own = with_own_ids(transaction, answers, update)
        graphs, rows = ready if own is answers else prepared(own)
        write_subgraphs(transaction, graphs, {target_key(target): target.source for target, _ in own})
        transaction.run("runs/write_runs", runs=rows, by=transaction.author)

    gateway.writing(commit, alters_base=False)


def _row(target: Case, result: Result, options: Mapping[str, Any]) -> dict[str, Any]:
    predicted = set(result.predicted or ())
    return {
        "target": target_key(target),
        "run": {
            "id": result.run,
            "job": "retrieve",
            "asked": target_key(target),
            "format": FORMAT,
            "method": result.method,
            "model": result.model,
            "at": datetime.now(UTC),
            "target": Content(target).json,
            "options": json.dumps(options, default=str, ensure_ascii=False),
            "result": result.to_json(),
        },
        "matches": [
            {"key": match.key, "properties": {"rank": rank, "score": match.score, "share": match.share}}
            for rank, match in enumerate(result.matches, 1)
        ],
        "scenarios": [
            {"name": name, "properties": {"probability": probability, "predicted": name in predicted}}
            for name, probability in (result.scenarios or {}).items()
            if name not in (result.known or ())
        ],
        "outcomes": [
            {"name": name, "properties": outcome.model_dump(include={"estimate", "low", "high", "unit"})}
            for name, outcome in (result.outcomes or {}).items()
        ],
    }
