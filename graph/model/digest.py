"""A hash of the facts that a case states, whatever the order and layout in which they were written."""

import hashlib
import json
from typing import Any

_SETS_OF_NAMES = ("unrecorded", "ruled_out", "leads_to", "acts_on")


def content_digest(content: dict[str, Any]) -> str:
    """`Case.digest`, from the case's JSON form. The file and row do not count, nor does a field that says nothing.

    >>> plain = {"id": "1", "ruled_out": ["Listing", "Contact"]}
    >>> content_digest(plain) == content_digest({"ruled_out": ["Contact", "Listing"], "id": "1", "objects": []})
    True
    """
    source = content.get("source") or {}
    facts: dict[str, Any] = {}
    _add_facts(facts, content | {"source": {name: source.get(name) for name in ("publisher", "url")}}, "")
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:32]


def _add_facts(facts: dict[str, Any], part: dict[str, Any], place: str) -> None:
    """What a case, a scenario or an object says, each fact under a path of names."""
    for field, value in part.items():
        if field == "objects":
            for member in value:
                _add_facts(facts, member, f"{place}{member['role']}/{member['name']}\0")
        elif field == "scenarios":
            for order, scenario in enumerate(value):
                _add_facts(facts, scenario | {"order": order}, f"{place}{scenario['type']}\0")
        elif field in _SETS_OF_NAMES:
            facts |= {f"{place}{field}\0{name}": True for name in value}
        elif isinstance(value, dict):
            facts |= {f"{place}{field}\0{name}": fact for name, fact in value.items() if fact is not None}
        elif value not in (None, "", []):
            facts[place + field] = value
