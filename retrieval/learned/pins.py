"""Weights that a user has set."""

from collections.abc import Mapping

from casegraph.graph.errors import UsageError
from casegraph.graph.model.values import fold
from casegraph.retrieval.evidence.fusion import labels_in
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.spelling import did_you_mean


def changed_pins(
    pins: Mapping[str, float], changes: Mapping[str, float | None], precedents: Precedents
) -> dict[str, float]:
    """The pins after setting some and removing others (`None`)."""
    names = [*pins, *(name for pair in labels_in(precedents).items() for name in pair)]
    known = {fold(name): name for name in reversed(names)}
    changed = dict(pins)
    for given, weight in changes.items():
        name = known.get(fold(given)) or known.get(fold(precedents.vocabulary.attribute_name(precedents.kind, given)))
        if name is None:
            hint = did_you_mean(given, known.values())
            raise UsageError(f"no stored {precedents.kind} has an attribute {given!r} that is compared{hint}")
        if weight is None:
            changed.pop(name, None)
        elif 0 <= weight <= 1:
            changed[name] = float(weight)
        else:
            raise UsageError(f"the weight of {name!r} must lie between 0 and 1, not {weight}")
    return dict(sorted(changed.items()))
