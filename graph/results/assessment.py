"""How a prediction did, once it is known what happened."""

from statistics import fmean

from casegraph.graph.model.case import ALL_OTHERS, Case
from casegraph.graph.model.values import fold, midpoint
from casegraph.graph.results.answers import Answer, Result


class Assessment(Answer):
    """Scenarios that the target already knew of, and those that are unrecorded, count neither way."""

    run: str
    method: str
    hits: list[str] | None = None
    misses: list[str] | None = None
    false_alarms: list[str] | None = None
    brier: float | None = None
    """The mean squared error of the scenarios' probabilities."""
    within_range: list[str] | None = None
    outside_range: list[str] | None = None


def assess(run: str, target: Case, result: Result, precedent: Case) -> Assessment:
    """`target` is as the run was given it."""
    if precedent.kind == "typhoon":
        within = {
            name: estimate.low <= real <= estimate.high
            for name, estimate in (result.outcomes or {}).items()
            if name in precedent.outcomes and (real := midpoint(precedent.outcomes[name])) is not None
        }
        return Assessment(
            run=run,
            method=result.method,
            within_range=[name for name in within if within[name]],
            outside_range=[name for name in within if not within[name]],
        )
    happened = {fold(scenario.type): scenario.type for scenario in precedent.scenarios}
    probabilities = {fold(name): chance for name, chance in (result.scenarios or {}).items()}
    predicted = set(map(fold, result.predicted or ()))
    names = {fold(name): name for name in result.scenarios or ()} | happened
    if ALL_OTHERS in precedent.unrecorded:
        names = happened | {fold(name): name for name in precedent.ruled_out}
    for name in (*precedent.unrecorded, *target.ruled_out, *(scenario.type for scenario in target.scenarios)):
        names = {key: written for key, written in names.items() if key != fold(name)}
    return Assessment(
        run=run,
        method=result.method,
        hits=[name for key, name in names.items() if key in happened and key in predicted],
        misses=[name for key, name in names.items() if key in happened and key not in predicted],
        false_alarms=[name for key, name in names.items() if key not in happened and key in predicted],
        brier=fmean((probabilities.get(key, 0) - (key in happened)) ** 2 for key in names) if names else None,
    )
