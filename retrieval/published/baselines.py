"""The GC paper's baselines (section 4.3.1): four ways to aggregate the similarities of `gc-paper`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from casegraph.graph.errors import UsageError
from casegraph.graph.model.columns import Floats
from casegraph.graph.model.values import Distribution, Interval, Value, fold
from casegraph.graph.results.answers import Match, Result
from casegraph.retrieval.index.values import UNKNOWN, DistinctValues
from casegraph.retrieval.published.entropy import shannon_divergence
from casegraph.retrieval.published.fusion import ComparedAttribute, compare_attributes, reuse_outcomes
from casegraph.retrieval.published.typhoon_similarity import as_tabulated
from casegraph.retrieval.query import Query

VOTERS = 3


@dataclass(frozen=True)
class Operator:
    weigh: Callable[[Floats], Floats]
    """From the similarities, a row for each attribute and a column for each case, to a weight for each of them."""
    votes: bool = False


def equal_weights(similarities: Floats) -> Floats:
    return np.full(similarities.shape, 1 / len(similarities))


def entropy_weights(similarities: Floats) -> Floats:
    """The more an attribute's similarity varies between cases, the more it weighs."""
    once = np.ones(similarities.shape[1], dtype=np.intp)
    # Rounding lets a constant attribute have no divergence at all.
    divergences = np.round([shannon_divergence(row, once) for row in similarities], 12)
    if not divergences.any():
        return equal_weights(similarities)
    return np.broadcast_to(divergences[:, None] / divergences.sum(), similarities.shape)


def trimmed_weights(similarities: Floats) -> Floats:
    """Each case's highest and lowest similarity weigh nothing, if that leaves any."""
    if len(similarities) < 3:
        return equal_weights(similarities)
    weights = np.full(similarities.shape, 1 / (len(similarities) - 2))
    np.put_along_axis(weights, np.argsort(similarities, axis=0, kind="stable")[[0, -1]], 0, axis=0)
    return weights


def answer(query: Query, operator: Operator, impute: bool) -> Result:
    """A case that lacks a compared attribute is given the attribute's mean, or else is deleted."""
    precedents = query.precedents
    compared = compare_attributes(query, as_tabulated)
    rows = np.flatnonzero(query.allowed)
    if not impute:
        rows = rows[np.all([attribute.codes != UNKNOWN for attribute in compared], axis=0)]
        if not len(rows):
            raise query.refusal("nothing to compare: every stored typhoon lacks one of its attributes")
    compared = [_with_mean(attribute) if attribute.counts[UNKNOWN] else attribute for attribute in compared]
    codes = [precedents.column("attributes", attribute.name)[rows] for attribute in compared]
    similarities = np.array([attribute.similarity[held] for attribute, held in zip(compared, codes, strict=True)])
    weights = operator.weigh(similarities)
    scores, counted = np.zeros(len(precedents)), np.zeros(len(precedents), dtype=bool)
    scores[rows], counted[rows] = (weights * similarities).sum(axis=0), True

    matches = []
    for row in precedents.best(scores, max(query.options.top, VOTERS if operator.votes else 1), counted).tolist():
        place = int(np.searchsorted(rows, row))
        attributes = [
            attribute.explain(held[place], weight)
            for attribute, held, weight in zip(compared, codes, weights[:, place], strict=True)
        ]
        matches.append(precedents.match(row, scores[row], attributes=attributes))
    result = query.result(matches[: query.options.top], outcomes=reuse_outcomes(precedents, matches[0]))
    if deleted := int(query.allowed.sum()) - len(rows):
        result.notes.append(f"{len(rows):,} cases are complete; the other {deleted:,} are left out.")
    if operator.votes:
        _hold_vote(query, matches[:VOTERS], result)
    return result


def _with_mean(attribute: ComparedAttribute) -> ComparedAttribute:
    """Score an unknown value as the mean of the known ones: of each bound, or of the ranks of grades."""
    values, counts = attribute.values, attribute.counts.copy()
    counts[UNKNOWN] = 0
    target = values.like(attribute.target)
    numeric, grades = counts * ~np.isnan(values.midpoints), counts @ values.grade_probabilities
    mean: Value | None = None
    if not np.isnan(target.ranks[1]) and grades.any():
        mean = Distribution(terms=dict(zip(values.grades, (grades / grades.sum()).tolist(), strict=True)))
    elif not np.isnan(target.midpoints[1]) and numeric.any():
        low, high = (float(np.nan_to_num(side) @ numeric / numeric.sum()) for side in values.hull)
        mean = Interval(low=low, high=high)
    table = attribute.similarity.copy()
    if mean is None:  # Texts have no mean, but their similarities do.
        table[UNKNOWN] = table @ counts / counts.sum()
    else:
        table[UNKNOWN] = as_tabulated(target, DistinctValues([mean], values.definition), np.array([False, True]))[1]
    return replace(attribute, similarity=table)


def _hold_vote(query: Query, voters: list[Match], result: Result) -> None:
    """The winner on the named outcome lends all its outcomes. With none named, each outcome has its own vote."""
    precedents = query.precedents
    if query.options.vote_on is None:
        result.outcomes = {}
        for name in dict.fromkeys(name for voter in voters for name in voter.outcomes or {}):
            if estimate := reuse_outcomes(precedents, _winner(voters, name)).get(name):
                result.outcomes[name] = estimate
        return
    name = precedents.vocabulary.attribute_name("typhoon", query.options.vote_on)
    if not len(precedents.attribute("outcomes", name).cases):
        raise UsageError(f"no stored typhoon has the outcome {query.options.vote_on!r} to vote on")
    winner = _winner(voters, name)
    result.outcomes = reuse_outcomes(precedents, winner)
    result.notes.append(f"The vote of the {len(voters)} nearest on {name} goes to case {winner.id}.")


def _winner(voters: list[Match], outcome: str) -> Match:
    """The nearest of those that hold the commonest value. A case that does not record the outcome abstains."""
    ballots = [{fold(name): value for name, value in (v.outcomes or {}).items()}.get(fold(outcome)) for v in voters]
    ballots = [fold(ballot) if isinstance(ballot, str) else ballot for ballot in ballots]
    return voters[int(np.argmax([0 if ballot is None else ballots.count(ballot) for ballot in ballots]))]


_OPERATORS = {
    "ao": Operator(equal_weights),
    "wao": Operator(entropy_weights),
    "knn": Operator(equal_weights, votes=True),
    "trimmed": Operator(trimmed_weights),
}
BASELINES: dict[str, Callable[[Query], Result]] = {
    name + suffix: partial(answer, operator=operator, impute=not suffix)
    for name, operator in _OPERATORS.items()
    for suffix in ("", "-deletion")
}
