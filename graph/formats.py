"""The stored format's number, and the one decoder of JSON written in any format so far.

Versions, runs and fits keep the JSON that was stored, beside the number of its format, in a base and in its backups.
"""

import json
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

from pydantic import BaseModel

from casegraph.graph.errors import CasegraphError

FORMAT = 2

_Model = TypeVar("_Model", bound=BaseModel)
Fields: TypeAlias = dict[str, Any]

# For each format, what turns the JSON of the one before into it, by the model's name. A field that was added needs
# no step, so a model that has only gained fields is not listed.
_STEPS: dict[int, dict[str, Callable[[Fields], Fields]]] = {2: {}}


class NewerFormatError(CasegraphError):
    """Something was stored by a later release."""


def check_format(found: object, subject: str) -> int:
    """The format's number, if this release reads it. What carries no number is of format 1.

    >>> check_format(None, "The base"), check_format(2, "The base")
    (1, 2)
    """
    if found is None:
        return 1
    if type(found) is not int or not 1 <= found <= FORMAT:
        raise NewerFormatError(
            f"{subject} has format {found}, and this release reads formats 1 to {FORMAT}. "
            "Nothing was changed. Upgrade casegraph to open it."
        )
    return found


def upgraded(model: type[BaseModel], fields: Fields, written_in: object) -> Fields:
    """The fields of a case, a result or a fit as today's model takes them."""
    for number in range(check_format(written_in, f"A {model.__name__.lower()}") + 1, FORMAT + 1):
        if step := _STEPS[number].get(model.__name__):
            fields = step(fields)
    return fields


def decode(model: type[_Model], text: str, written_in: object) -> _Model:
    """Stored JSON as today's model.

    >>> from casegraph import Case
    >>> decode(Case, '{"id": "74", "kind": "typhoon"}', written_in=1).key
    'typhoon/default/74'
    """
    if written_in == FORMAT:
        return model.model_validate_json(text)
    return model.model_validate(upgraded(model, json.loads(text), written_in))
