"""The command that fits the default methods."""

from typing import Annotated

from typer import Option

from casegraph.cli.console import show, table, write_json
from casegraph.cli.options import CaseFiles, Demo, Json, ReadingOptions, Scope, with_groups
from casegraph.cli.sources import Asked
from casegraph.graph.errors import UsageError


@with_groups
def tune(
    *,
    pin: Annotated[
        list[str] | None, Option(metavar="ATTRIBUTE=WEIGHT", help="Fix a weight, from 0 to 1. Repeatable.")
    ] = None,
    unpin: Annotated[list[str] | None, Option(metavar="ATTRIBUTE", help="Let a weight be learned again.")] = None,
    scope: Scope,
    cases: CaseFiles = None,
    json: Json = False,
    demo: Demo = False,
    reading: ReadingOptions,
) -> None:
    """Fit the default methods now, and show their weights. Retrieval fits by itself when it needs to."""
    from casegraph.graph.results.fits import pinned

    pins = dict.fromkeys(unpin or (), None) | dict(map(_pin, pin or ()))
    with Asked(cases, reading, demo) as asked:
        kinds = [reading.kind] if reading.kind else asked.retriever.kinds()
        if pins and len(kinds) > 1:
            raise UsageError("the base holds accidents and typhoons; say with --kind which the pins are for")
        fits = [(asked.base or asked.retriever).tune(kind, pins, **scope.given()) for kind in kinds]
    if json:
        write_json(fit.model_dump(include={"id", "kind", "scope", "cases", "weights", "pins"}) for fit in fits)
        return
    for fit in fits:
        rows = [
            (name, f"{weight:.3f}", "" if pinned(fit.pins, name, name.rpartition("/")[2]) is None else "pinned")
            for name, weight in fit.weights.items()
        ]
        show(table(["Attribute", "Weight>", ""], rows, f"Model {fit.id}, from {fit.cases:,} {fit.kind}s {fit.scope}"))


def _pin(given: str) -> tuple[str, float | None]:
    name, _, weight = given.rpartition("=")
    try:
        return name.strip(), float(weight)
    except ValueError:
        raise UsageError(f'write a pin like "Ship type=0.8", not {given!r}') from None
