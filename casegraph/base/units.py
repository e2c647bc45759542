"""A stored number carries no unit of its own, so the vocabulary's unit cannot change beneath it."""

import json

from casegraph.graph.errors import InputError, Problem
from casegraph.graph.store.gateway import Gateway
from casegraph.graph.vocabulary import Vocabulary


def refuse_changed_units(gateway: Gateway, known: Vocabulary, extension: Vocabulary) -> None:
    """Raise `InputError` if the extension changes the unit of an attribute that cases, or their history, hold."""
    problems = []
    for entry in extension.attributes:
        old = known.attribute(entry.kind, entry.name)
        if not (old and old.unit and entry.unit) or _is_one_unit(old.unit, entry.unit):
            continue
        in_json = json.dumps(old.name, ensure_ascii=False) + ":"
        if gateway.read("schema/holds_attribute", kind=old.kind, name=old.name, in_json=in_json)[0]["holds"]:
            message = (
                f"the base holds its values in {old.unit}, which would now be read as {entry.unit}. Nothing was "
                f"changed. Keep {old.unit} as the unit, since a table's values in {entry.unit} are converted to it, "
                "or give the attribute another name"
            )
            problems.append(Problem(message, place="vocabulary", field=entry.name))
    if problems:
        raise InputError(problems)


def _is_one_unit(one: str, other: str) -> bool:
    if one == other:
        return True
    from casegraph.loaders.parsing.units import parse_unit

    return (parse_unit(one) or one) == (parse_unit(other) or other)
