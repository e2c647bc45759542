"""What differs between two versions of a case, and how a person's corrections carry over to a changed source."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from casegraph.graph.model.case import Case, CaseObject
from casegraph.graph.model.values import fold

_NAME_LISTS = ("leads_to", "acts_on", "unrecorded", "ruled_out")


class Difference(NamedTuple):
    path: str
    before: Any
    after: Any


class _Branch(dict[str, Any]):
    """Parts that can change one by one, by name. Any other value changes as a whole."""

    def __init__(self, parts: Any = (), name: str = "") -> None:
        super().__init__(parts)
        self.name = name


def differences(before: Case | None, after: Case | None) -> list[Difference]:
    """Each fact that was added, changed or removed. Sources and quotations are not facts of the case."""
    old, new = (dict(_facts(_tree(case))) if case else {} for case in (before, after))
    return [
        Difference(" › ".join(path), old.get(path), new.get(path))
        for path in {**old, **new}
        if _differ(old.get(path), new.get(path)) and not {"source", "evidence"} & {*path[:1], *path[-2:]}
    ]


def carry_corrections(loaded: Case, corrected: Case, reloaded: Case) -> tuple[Case, list[str]]:
    """`reloaded` with what a person changed since `loaded`, and where both changed one fact and the person prevailed.

    Raises pydantic's `ValidationError` if the two sets of changes do not fit together.
    """
    clashes: list[str] = []

    def merge(base: Any, person: Any, source: Any, path: tuple[str, ...]) -> Any:
        if isinstance(person, _Branch) and isinstance(source, _Branch):
            base = base or {}
            parts = {
                key: merge(base.get(key), person.get(key), source.get(key), (*path, _label(key, person.get(key))))
                for key in {**person, **source}
            }
            return _Branch({key: part for key, part in parts.items() if part is not None}, person.name)
        if not _differ(base, person):
            return source
        if _differ(base, source) and _differ(person, source) and "evidence" not in path:
            clashes.append(" › ".join(path))
        return person

    merged = merge(_tree(loaded), _tree(corrected), _tree(reloaded), ())
    return Case.model_validate(_fields(merged) | {"source": reloaded.source}), clashes


def _differ(one: Any, other: Any) -> bool:
    return bool(one != other) or isinstance(one, bool) != isinstance(other, bool)


def _label(key: str, part: Any) -> str:
    return part.name or key if isinstance(part, _Branch) else key


def _tree(record: Any, name: str = "") -> _Branch:
    parts = _Branch(name=name)
    for field, value in record:
        if field in ("objects", "scenarios"):
            names = [part.reference if isinstance(part, CaseObject) else part.type for part in value]
            parts[field] = _Branch({fold(name): _tree(part, name) for name, part in zip(names, value, strict=True)})
        elif field in _NAME_LISTS:
            parts[field] = _Branch(dict.fromkeys(value, True))
        elif isinstance(value, dict):
            parts[field] = _Branch(value)
        elif value is not None and field != "source":
            parts[field] = value
    return parts


def _fields(tree: _Branch) -> dict[str, Any]:
    fields = dict(tree)
    for field, value in tree.items():
        if field in ("objects", "scenarios"):
            fields[field] = [_fields(part) for part in value.values()]
        elif field in _NAME_LISTS:
            fields[field] = list(value)
    if "attributes" in fields:
        # A fact that is gone takes its quotation with it.
        facts = {*fields, *fields["attributes"], *fields.get("outcomes", ())}
        fields["evidence"] = {name: quote for name, quote in fields["evidence"].items() if name in facts}
    return fields


def _facts(tree: _Branch, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    if tree.name:
        yield path, True
    for key, part in tree.items():
        if isinstance(part, _Branch):
            # "scenarios" and the like say nothing that the name after them does not.
            silent = not part.name and key in ("objects", "scenarios", "attributes")
            yield from _facts(part, path if silent else (*path, _label(key, part)))
        elif not (tree.name and key in ("type", "role", "name")):
            yield (*path, key), part
