"""Two cases side by side, layer by layer."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from casegraph.graph.errors import UsageError
from casegraph.graph.model.case import Case, Scenario, merge_objects
from casegraph.graph.model.columns import Columns
from casegraph.graph.model.values import Value, fold
from casegraph.graph.results.answers import AttributeScore, Comparison, ScenarioScore
from casegraph.graph.results.fits import Fit
from casegraph.graph.tracks.derived import without_derived
from casegraph.retrieval.evidence.fusion import Similarity
from casegraph.retrieval.index.digests import content_digests
from casegraph.retrieval.index.layers import adjacency, layer_similarity
from casegraph.retrieval.index.precedents import OTHER, Precedents
from casegraph.retrieval.index.values import DistinctValues
from casegraph.retrieval.learned.fitting import fit_base
from casegraph.retrieval.methods import METHODS
from casegraph.retrieval.published.cascade import Pool, score_layers
from casegraph.retrieval.published.typhoon_similarity import as_printed, as_tabulated
from casegraph.retrieval.query import Options, Query

_METHODS = {"accident": ("cascade-paper", "cascade-mean", "cascade"), "typhoon": ("gc-paper", "gc-equations", "gc")}


def compare(first: Case, second: Case, base: Precedents, method: str | None, fitted: Callable[[], Fit]) -> Comparison:
    """Weights and scales come from the base, or from the two cases where it is empty."""
    if first.kind != second.kind:
        raise UsageError(f"cannot compare the {first.kind} {first.id} with the {second.kind} {second.id}")
    offered = _METHODS[first.kind]
    if (method := method or offered[0]) not in offered:
        raise UsageError(f"two {first.kind}s are compared by {' or '.join(offered)}, not {method!r}")
    if not len(base):
        pair = [case.as_precedent() for case in (first, second)]
        base = Precedents(Columns.from_cases(first.kind, pair), base.vocabulary)
        fitted = partial(fit_base, base)
    comparison = Comparison(first=first.id, second=second.id, kind=first.kind, method=method, score=0)
    if METHODS[method].fitted:
        _as_retrieved(comparison, first, second, base, fitted())
    elif first.kind == "accident":
        _compare_accidents(comparison, first, second, base)
    else:
        _compare_typhoons(comparison, without_derived(first), without_derived(second), base)
    if first.kind == "typhoon":
        comparison.outcomes = _side_by_side(first.outcomes, second.outcomes, base)
    return comparison


def _as_retrieved(comparison: Comparison, first: Case, second: Case, base: Precedents, fit: Fit) -> None:
    """The second joins the base for a moment, unless it is stored just as it is given."""
    alone = Precedents(Columns.from_cases(second.kind, [second.as_precedent()]), base.vocabulary)
    row = base.own_row(second)
    if row is None or content_digests(base, np.array([row])) != content_digests(alone, np.array([0])):
        row, base = len(base), Precedents(base.columns.extended([alone.columns]), base.vocabulary)
    allowed = (np.arange(len(base)) != base.own_row(first)) | (np.arange(len(base)) == row)
    similarity, rows = Similarity(Query(first, comparison.method, Options(), base, allowed, fit)), np.array([row])
    (match,) = similarity.matches(rows, similarity.logs(rows))
    comparison.score, comparison.attributes, comparison.parts = match.score, match.attributes, similarity.parts(rows)[0]
    comparison.passage, comparison.words = match.passage, match.words
    if first.kind == "accident":
        _list_unshared(comparison, first, second)


def _list_unshared(comparison: Comparison, first: Case, second: Case) -> None:
    own, theirs = _by_type(first), _by_type(second)
    unshared = (own.keys() ^ theirs.keys()) - {fold(OTHER)}
    comparison.only_first = [scenario.type for name, scenario in own.items() if name in unshared]
    comparison.only_second = [scenario.type for name, scenario in theirs.items() if name in unshared]


def _compare_accidents(comparison: Comparison, first: Case, second: Case, base: Precedents) -> None:
    if first.scenarios and not second.scenarios:
        # An unfolding accident is the target whichever way round it is given.
        first, second = second, first
        comparison.first, comparison.second = first.id, second.id
    if not second.scenarios:
        second = second.model_copy(update={"scenarios": [Scenario(type="Hybrid")]})
    stored = Precedents(Columns.from_cases("accident", [second]), base.vocabulary)
    pool = Pool(base, base.everyone)
    everything = [member for case in (first, second) for _, member in case.all_objects()]

    def score(scenario: Scenario | None, against: int) -> ScenarioScore:
        objects = merge_objects(first.objects + (scenario.objects if scenario else []))
        return score_layers(stored, objects, pool, comparison.method == "cascade-paper", everything).explain(against)

    if not first.scenarios:
        comparison.scenarios = [score(None, place) for place in range(len(second.scenarios))]
        comparison.score = sum(scenario.score for scenario in comparison.scenarios)
        return

    # Eq. 2 and 22: the rule for objects and their relations, one layer up.
    own, places = _by_type(first), {name: place for place, name in enumerate(_by_type(second))}
    shared = [name for name in own if name in places and name != fold(OTHER)]
    comparison.scenarios = [score(own[name], places[name]) for name in shared]
    _list_unshared(comparison, first, second)
    union = len(own.keys() | places.keys())
    differing = len(_edges(first, shared) ^ _edges(second, shared))
    agreement, jaccard = adjacency(np.array(len(shared)), np.array(differing)), np.array(len(shared) / union)
    nodes = np.array(sum(scenario.score for scenario in comparison.scenarios) / union)
    comparison.jaccard, comparison.adjacency = float(jaccard), float(agreement)
    comparison.score = float(layer_similarity(nodes, agreement * jaccard))


def _by_type(case: Case) -> dict[str, Scenario]:
    return {fold(scenario.type): scenario for scenario in case.scenarios}


def _edges(case: Case, among: list[str]) -> set[tuple[str, str]]:
    scenarios = _by_type(case)
    return {(name, fold(later)) for name in among for later in scenarios[name].leads_to if fold(later) in among}


def _compare_typhoons(comparison: Comparison, first: Case, second: Case, base: Precedents) -> None:
    """The score is the mean similarity of the attributes that both have: fusion needs a base to fuse over."""
    local = as_tabulated if comparison.method == "gc-paper" else as_printed
    comparison.attributes = _side_by_side(first.attributes, second.attributes, base)
    similarities = []
    for row in comparison.attributes:
        if row.target is not None and row.value is not None and base.is_compared(row.name):
            stored = [item for item in base.attribute("attributes", row.name).values.items if item is not None]
            values = DistinctValues([row.value, *stored], base.definition(row.name))
            row.similarity = float(local(values.like(row.target), values, np.arange(len(values)) > 0)[1])
            similarities.append(row.similarity)
    comparison.score = float(np.mean(similarities)) if similarities else 0


def _side_by_side(first: Mapping[str, Value], second: Mapping[str, Value], base: Precedents) -> list[AttributeScore]:
    own, theirs = ({fold(name): value for name, value in side.items()} for side in (first, second))
    names = {fold(name): name for name in (*second, *first)}.values()
    return [
        AttributeScore(name=name, unit=base.unit(name), target=own.get(fold(name)), value=theirs.get(fold(name)))
        for name in base.vocabulary.in_order("typhoon", names)
    ]
