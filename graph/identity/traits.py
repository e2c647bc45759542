"""What tells one event from another, taken from a case or from its row in the columns."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from casegraph.graph.model.case import Case, Kind
from casegraph.graph.model.columns import Columns
from casegraph.graph.model.values import Value, fold

SHIP_NAME, IMO_NUMBER, COLLISION = "Ship name", "IMO number", "Vessel Collision"

_PREFIX = re.compile(r"\n *(?:m/?[vts]|f/?v|s/?s)\.? ")
_NOT_LETTERS = re.compile(r"[^\w\n]+|_")
_NO_NAME = re.compile(
    r"\n(?:(?:unknown|unnamed|unidentified|noname).*|nameless|na|none|not(?:known|given|stated|reported|available)"
    r"|(?:fishing|pilot|tug|cargo|motor|speed|sailing|small)?(?:vessel|boat|ship)|barge|yacht|tug|ferry|tanker|trawler"
    r"|不详|未知|无名.*|[渔货油客]船)(?=\n)"
)
_IMO_DIGITS = re.compile(r"[1-9]\d{6}")


class Traits(NamedTuple):
    kind: Kind
    origin: tuple[str, str | None]
    """The collection, and the file or publisher."""
    date: str
    names: frozenset[str]
    numbers: frozenset[str]
    """IMO numbers, or the storm's."""
    position: tuple[float, float] | None
    summary: str
    scenarios: frozenset[str]
    values: frozenset[tuple[str, str]]
    """Each attribute or outcome with its value, whichever object has it."""

    @classmethod
    def of(cls, case: Case) -> "Traits":
        fields = dict(case) | dict(case.position or ())
        fields["source"] = case.source and (case.source.file or case.source.publisher)
        tables = case.attributes, case.outcomes, *(member.attributes for _, member in case.all_objects())
        values = [pair for table in tables for pair in table.items()]
        return _traits(case.kind, fields, values, (scenario.type for scenario in case.scenarios))

    @classmethod
    def of_row(cls, columns: Columns, row: int) -> "Traits":
        def entries(table: str) -> list[list[int]]:
            rows = columns.tables[table][0]
            start, end = rows.searchsorted(rows.dtype.type([row, row + 1]))
            return list(columns.tables[table][:, start:end].T.tolist())

        names, values, scenarios = (columns.dictionaries[name].items for name in ("attribute", "value", "scenario"))
        coded = (entry for table in ("attributes", "outcomes", "facts") for entry in entries(table))
        return _traits(
            columns.kind,
            {name: column[row] for name, column in columns.fields.items()},
            [(names[name], values[value]) for *_, name, value in coded],
            (scenarios[code] for _, code in entries("scenarios")),
        )

    @property
    def anonymous(self) -> "Traits":
        """All that is said, whoever said it."""
        return self._replace(origin=("", None))

    @property
    def occurrence(self) -> tuple[object, ...] | None:
        """What an agency's rows of one occurrence share, even in an export with neither ids nor dates."""
        is_telling = (self.names or self.summary) and self.position
        return (self.origin[0], self.names, self.summary, self.position) if is_telling else None

    @property
    def day(self) -> int | None:
        return date.fromisoformat(self.date[:10]).toordinal() if len(self.date) >= 10 else None


def _traits(
    kind: Kind, fields: Mapping[str, Any], values: Sequence[tuple[str, Value]], scenarios: Iterable[str]
) -> Traits:
    names = (fields["name"] or "").split(" / ")
    names += [text for name, value in values if name == SHIP_NAME for text in texts_in(value)]
    numbers = [number for name, value in values if name == IMO_NUMBER for number in imo_numbers(value)]
    return Traits(
        kind=kind,
        origin=(fields["collection"], fields["source"]),
        date=fields["date"] or "",
        names=frozenset(bare_names(names)) - {""},
        numbers=frozenset(filter(None, [fields["number"]] if kind == "typhoon" else numbers)),
        position=None if fields.get("latitude") is None else (fields["latitude"], fields["longitude"]),
        summary=" ".join((fields.get("summary") or "").split()),
        scenarios=frozenset(map(fold, scenarios)) - {"other"},
        values=frozenset((fold(name), fold(str(value))) for name, value in values),
    )


def bare_names(names: Iterable[str]) -> list[str]:
    """Each name in the form in which names match; empty if it names no ship. One pass over all is far quicker.

    >>> bare_names(["M/V Sea-Lark", "Unknown vessel", "TERN 2"])
    ['sealark', '', 'tern2']
    """
    lines = "\n".join(["", *(name.replace("\n", " ") for name in names), ""]).casefold()
    return _NO_NAME.sub("\n", _NOT_LETTERS.sub("", _PREFIX.sub("\n", lines))).split("\n")[1:-1]


def texts_in(value: Value) -> list[str]:
    return list(map(str, value)) if isinstance(value, list) else [str(value)]


def imo_numbers(value: Value) -> list[str]:
    """Without placeholders.

    >>> imo_numbers(["IMO 9074729", "0000000"])
    ['9074729']
    """
    return _IMO_DIGITS.findall(str(value))
