"""What differs between two versions of a case, and how a person's corrections carry over to a changed source."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any, NamedTuple

from casegraph.graph.editing.consistency import mended
from casegraph.graph.editing.lists import by_identity, item_text
from casegraph.graph.model.case import LIST_FIELDS, Case, CaseObject
from casegraph.graph.model.values import fold

_NAME_LISTS = ("leads_to", "acts_on", "unrecorded", "ruled_out")
_QUOTATION_LISTS = ("factors", "findings", "recommendations")
_CONTEXT = 40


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
    found = [
        Difference(" › ".join(path), old.get(path), new.get(path))
        for path in {**old, **new}
        if _differ(old.get(path), new.get(path))
        and not {"source", "evidence"} & {*path[:1], *path[-2:]}
        and path[0] not in LIST_FIELDS
    ]
    for field in LIST_FIELDS:
        found += _in_list(field, *([item_text(item) for item in getattr(case, field, ())] for case in (before, after)))
    return found


def _in_list(field: str, old: list[str], new: list[str]) -> Iterator[Difference]:
    """Items pair up where one has taken another's place. A track changes as a whole."""
    if field == "track" and old != new:
        yield Difference(field, "\n".join(old) or None, "\n".join(new) or None)
    elif old != new:
        for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            pairs = zip_longest(old[start:end], new[new_start:new_end]) if kind != "equal" else ()
            yield from (Difference(f"{field} › {place}", *pair) for place, pair in enumerate(pairs, new_start + 1))


def excerpts(before: str, after: str) -> tuple[str, str]:
    """Two texts without most of the start and end that they share, so that the change is in sight.

    >>> start = "The tug lay at anchor in the roads all through that night and "
    >>> excerpts(start + "the next.", start + "day.")[1]
    '…in the roads all through that night and day.'
    """
    from rapidfuzz.distance import Postfix, Prefix

    start = Prefix.similarity(before, after)
    end = Postfix.similarity(before[start:], after[start:])
    start, end = before.rfind(" ", 0, max(start - _CONTEXT, 0)) + 1, max(end - _CONTEXT, 0)
    first, second = ("…" * bool(start) + text[start : len(text) - end] + "…" * bool(end) for text in (before, after))
    return first, second


def carry_corrections(loaded: Case, corrected: Case, reloaded: Case) -> tuple[Case, list[str]]:
    """`reloaded` with what a person changed since `loaded`, and where both changed one fact and the person prevailed.

    Raises pydantic's `ValidationError` if the two sets of changes do not fit together.
    """
    case, clashes = _three_way(loaded, corrected, reloaded)
    return mended(corrected, reloaded, case), clashes


def with_changes(case: Case, before: Case, after: Case) -> Case:
    """The case with what changed between two other accounts of it. Raises `ValidationError` if that does not fit."""
    return _three_way(before, after, case)[0]


def _three_way(loaded: Case, corrected: Case, reloaded: Case) -> tuple[Case, list[str]]:
    clashes: list[str] = []

    def merge(base: Any, person: Any, source: Any, path: tuple[str, ...]) -> Any:
        if isinstance(person, _Branch) and isinstance(source, _Branch):
            base = base or {}
            parts = {
                key: merge(base.get(key), person.get(key), source.get(key), (*path, _label(key, person.get(key))))
                for key in {**person, **source}
            }
            whole = _Branch({key: part for key, part in parts.items() if part is not None}, person.name)
            if "attributes" in whole and isinstance(whole.get("evidence"), _Branch):
                _requote(whole, person, source)
            return whole
        if not _differ(base, person):
            return source
        if _differ(base, source) and _differ(person, source) and "evidence" not in path:
            clashes.append(" › ".join(path))
        return person

    merged = merge(_tree(loaded), _tree(corrected), _tree(reloaded), ())
    return Case.model_validate(_fields(merged) | {"source": reloaded.source}), clashes


def _requote(whole: _Branch, person: _Branch, source: _Branch) -> None:
    """A quotation stays with the value that it bears out."""

    def value(tree: _Branch, name: str) -> Any:
        tables = (tree.get(table, {}) for table in ("attributes", "outcomes", "ruled_out"))
        return next((table[name] for table in tables if name in table), tree.get(name))

    for name, quotation in list(whole["evidence"].items()):
        sides = [side for side in (person, source) if side["evidence"].get(name) == quotation]
        if all(_differ(value(whole, name), value(side, name)) for side in sides):
            del whole["evidence"][name]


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
        elif field in _QUOTATION_LISTS:
            parts[field] = _Branch(by_identity(value))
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
        elif field in _QUOTATION_LISTS:
            fields[field] = list(value.values())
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
