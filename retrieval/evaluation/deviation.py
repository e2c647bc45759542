"""Table 10 of the GC paper: how far a match's numbers lie from the target's."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from casegraph.graph.model.values import Value, fold, midpoint
from casegraph.retrieval.evaluation.results import Deviations

KEY_ATTRIBUTES = ("Central pressure", "Force 7 radius", "Force 10 radius", "Maximum wind speed", "Wind force")


def deviations(target: Mapping[str, Value], match: Mapping[str, Value]) -> dict[str, float]:
    """The relative error of each number that both have, by midpoints. A target's 0 has none.

    >>> deviations({"Wind force": 16}, {"Wind force": 12})
    {'Wind force': 0.25}
    """
    theirs = {fold(name): midpoint(value) for name, value in match.items()}
    pairs = {name: (midpoint(value), theirs.get(fold(name))) for name, value in target.items()}
    return {name: abs(other - own) / abs(own) for name, (own, other) in pairs.items() if own and other is not None}


def average(found: Sequence[Mapping[str, float]], order: Sequence[str], match: str | None) -> Deviations | None:
    """Each attribute's mean over the targets, and the mean of the paper's key attributes or, without them, of all."""
    errors = {name: [errors[name] for errors in found if name in errors] for name in order}
    if not (means := {name: fmean(own) for name, own in errors.items() if own}):
        return None
    key = [means[name] for name in KEY_ATTRIBUTES if name in means]
    return Deviations(attributes=means, mean=fmean(key or means.values()), match=match)
