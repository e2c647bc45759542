"""`base-rates`: what the base says when the target is ignored. Any useful method must do better."""

import numpy as np

from casegraph.graph.model.columns import Floats, Mask
from casegraph.graph.model.values import fold
from casegraph.graph.results.answers import Estimate, Result
from casegraph.retrieval.index.precedents import OTHER, Precedents
from casegraph.retrieval.query import Query


def to_logs(amounts: Floats) -> Floats:
    """log10(1 + x), mirrored below 0. Losses span orders of magnitude, so they are averaged and scored in logs.

    >>> to_logs(np.array([0, 99, -9])).round(9).tolist()
    [0.0, 2.0, -1.0]
    """
    logs: Floats = np.sign(amounts) * np.log1p(np.abs(amounts)) / np.log(10)
    return logs


def from_logs(logs: Floats) -> Floats:
    amounts: Floats = np.sign(logs) * np.expm1(np.abs(logs) * np.log(10))
    return amounts


def scenario_table(precedents: Precedents) -> tuple[list[str], Floats]:
    """The scenarios that some case has, with a column of `Precedents.scenario_states` for each.

    To be filed under Other says nothing about what happened, so counts as unrecorded.
    """

    def build() -> tuple[list[str], Floats]:
        counts = np.bincount(precedents.columns.tables["scenarios"][1])
        names = sorted(precedents.names("scenario")[code] for code in np.flatnonzero(counts).tolist())
        columns = {name: precedents.scenario_states(name) for name in names}
        for name in names:
            if fold(name) == fold(OTHER):
                columns[name][precedents.filed_under_other] = np.nan
        names = [name for name in names if (columns[name] == 1).any()]
        return names, np.reshape([columns[name] for name in names], (-1, len(precedents))).T

    return precedents.kept(scenario_table, build)


def outcome_table(precedents: Precedents) -> tuple[list[str], Floats]:
    """The numeric outcomes, with a column for each: a case's number or midpoint, or NaN."""

    def build() -> tuple[list[str], Floats]:
        counts = np.bincount(precedents.columns.tables["outcomes"][1])
        stored = (precedents.names("attribute")[code] for code in np.flatnonzero(counts).tolist())
        columns = {
            name: precedents.attribute("outcomes", name).values.midpoints[precedents.column("outcomes", name)]
            for name in precedents.vocabulary.in_order("typhoon", filter(precedents.is_compared, stored))
        }
        names = [name for name, column in columns.items() if not np.isnan(column).all()]
        return names, np.reshape([columns[name] for name in names], (-1, len(precedents))).T

    return precedents.kept(outcome_table, build)


def scenario_rates(precedents: Precedents, allowed: Mask) -> dict[str, float]:
    """Each scenario's share among the cases that record it, highest first."""
    rates = {name: float(known.mean()) for name, known in _recorded(*scenario_table(precedents), allowed).items()}
    return {name: rates[name] for name in sorted(rates, key=lambda name: -rates[name]) if rates[name]}


def typical_outcomes(precedents: Precedents, allowed: Mask) -> dict[str, Estimate]:
    """Each outcome's mean in logs, and its range from the 10th to the 90th percentile."""
    estimates = {}
    for name, known in _recorded(*outcome_table(precedents), allowed).items():
        estimate = float(from_logs(to_logs(known).mean()))
        low, high = np.quantile(known, [0.1, 0.9], method="inverted_cdf")
        estimates[name] = Estimate(estimate=estimate, low=low, high=high, unit=precedents.unit(name))
    return estimates


def _recorded(names: list[str], table: Floats, allowed: Mask) -> dict[str, Floats]:
    columns = {name: column[allowed & ~np.isnan(column)] for name, column in zip(names, table.T, strict=True)}
    return {name: column for name, column in columns.items() if len(column)}


def answer(query: Query) -> Result:
    """Every case has the same share, so the matches are simply the first in id order."""
    precedents, allowed = query.precedents, query.allowed
    shares = allowed / allowed.sum()
    matches = [precedents.match(row, shares[row]) for row in precedents.best(shares, query.options.top, allowed)]
    if precedents.kind == "typhoon":
        return query.result(matches, outcomes=typical_outcomes(precedents, allowed))
    rates = scenario_rates(precedents, allowed)
    return query.result(matches, scenarios=rates, predicted=[name for name, rate in rates.items() if rate >= 0.5])
