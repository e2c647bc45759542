"""Writing results back: the run as a record, and its answer as relationships."""

import json
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from casegraph.graph.formats import FORMAT
from casegraph.graph.model.case import Case
from casegraph.graph.results.answers import Result
from casegraph.graph.store.cases.encoding import encode, target_key
from casegraph.graph.store.cases.writing import write_subgraphs
from casegraph.graph.store.gateway import Gateway, Transaction
from casegraph.graph.store.history.versions import Content, new_id


def write_runs(gateway: Gateway, answers: Sequence[tuple[Case, Result]], options: Mapping[str, Any]) -> None:
    """Store targets with distinct keys and their results, in one transaction. Each result gets its run's id."""
    for _, result in answers:
        result.run = new_id()
    graphs = [encode(target, as_target=True) for target, _ in answers]
    sources = {target_key(target): target.source for target, _ in answers}
    rows = [_row(target, result, options) for target, result in answers]

    def commit(transaction: Transaction) -> None:
        write_subgraphs(transaction, graphs, sources)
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
            {
                "key": match.key,
                "properties": {"rank": rank, "score": match.score, "share": match.share},
            }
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
