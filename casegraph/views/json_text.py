"""Records as JSON, for the command and the HTTP API."""

import json
from collections.abc import Callable
from dataclasses import is_dataclass
from typing import Any

from casegraph.graph.editing.differences import Difference
from casegraph.graph.errors import Problem
from casegraph.graph.model.case import Case
from casegraph.graph.results.answers import Answer


def json_text(thing: object, other: Callable[[Any], Any]) -> str:
    """One line, with cases and results in their documented form. `other` converts problems, times and values.

    >>> json_text({"changes": [Difference("name", None, "Wren")]}, str)
    '{"changes": [{"path": "name", "before": null, "after": "Wren"}]}'
    """
    return json.dumps(_plain(thing), ensure_ascii=False, allow_nan=False, default=other)


def _plain(thing: object) -> object:
    match thing:
        case Case() | Answer():
            return thing.to_dict()
        case Difference():
            return _plain(thing._asdict())
        case dict():
            return {name: _plain(part) for name, part in thing.items()}
        case list() | tuple():
            return list(map(_plain, thing))
        case _:
            return _plain(vars(thing)) if is_dataclass(thing) and not isinstance(thing, Problem) else thing
