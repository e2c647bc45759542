"""What a column holds, and how its header says so."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from casegraph.graph.model.case import PROSE_FIELDS, Kind
from casegraph.graph.vocabulary import AttributeType, Vocabulary
from casegraph.graph.vocabulary.chains import scenario_named
from casegraph.loaders.mapping import READ_FOR_CAUSES, UNIT_IN_DOUBT, CellType, Column
from casegraph.loaders.parsing.cells import header_key, is_truth, is_unknown, written_unit
from casegraph.loaders.parsing.units import convertible, is_currency, parse_unit

JOINED_FIELDS = (*PROSE_FIELDS, *READ_FOR_CAUSES, "place", "hemisphere")
"""Several columns may give one of these, a line each."""
_LONGEST_HEADER = 200
_OF_HARM = re.compile("fatal(ity)?|death|dead|lossoflife|injury|injured|人员伤亡")
_BRACKETED = re.compile(r"(.+?)[(\[（【]([^()\[\]（）【】]*)[)\]）】]\W*", re.DOTALL)


@cache
def known_headers() -> dict[str, Any]:
    return tomllib.loads((files("casegraph.loaders.tables") / "headers.toml").read_text(encoding="utf-8"))


@cache
def names_by_key(section: str) -> dict[str, str]:
    """One of the lists in headers.toml, from each spelling to its name."""
    return {header_key(text): name for name, others in known_headers()[section].items() for text in (name, *others)}


def cell_type(texts: Sequence[str]) -> CellType:
    """What most of a column's cells are. A few slips do not turn a column of numbers into text."""
    known = [text for text in texts if not is_unknown(text)]
    is_code = any(re.fullmatch(r"0\d+", text) for text in known)
    if not is_code and sum(written_unit(text) is not None for text in known) >= 0.8 * len(known):
        return "number"
    return "boolean" if all(map(is_truth, known)) else "text"


def described(vocabulary: Vocabulary, kind: Kind, name: str) -> AttributeType | None:
    """The vocabulary's entry, unless it holds only the marks that an earlier load gave a column kept as written."""
    entry = vocabulary.attribute(kind, name)
    return entry if entry and _says_more(entry) else None


def _says_more(entry: AttributeType) -> bool:
    return any((entry.type, entry.unit, entry.terms, entry.aliases, entry.range, entry.object, entry.outcome))


def usual_object(entry: AttributeType | None) -> tuple[str, str]:
    """The role and name of the object in which an accident's attribute stands, unless a table says otherwise."""
    role, _, name = ((entry and entry.object) or "environment/Other details").partition("/")
    return role, name


class Headers:
    """The headers that are known for one kind of case."""

    def __init__(self, vocabulary: Vocabulary, kind: Kind) -> None:
        self.vocabulary, self.kind = vocabulary, kind
        self.spellings = list(self._spellings())
        self._columns: dict[str, list[Column]] = {}
        for spelling, column in self.spellings:
            self._columns.setdefault(header_key(spelling), []).append(column)

    def _spellings(self) -> Iterator[tuple[str, Column]]:
        """Of two columns with one spelling, the first counts unless the header's unit fits only the second."""
        common, own = known_headers(), known_headers()[self.kind]
        groups = [(common["counters"], Column(ignore=True)), (common["id_or_number"], Column(field="id"))]
        groups += [([name, *more], Column(field=name)) for t in (common, own) for name, more in t["fields"].items()]
        attributes = [entry for entry in self.vocabulary.attributes if entry.kind == self.kind and _says_more(entry)]
        groups += [([entry.name], self.column_for(entry.name)) for entry in attributes]
        groups += [(compound["headers"], Column(parts=compound["parts"])) for compound in own.get("compound", [])]
        groups += [(entry.aliases, self.column_for(entry.name)) for entry in attributes]
        groups += [(others, self.column_for(name)) for name, others in own["attributes"].items()]
        return ((spelling, column) for spellings, column in groups for spelling in spellings)

    def column_for(self, name: str) -> Column:
        entry = self.vocabulary.attribute(self.kind, name)
        return Column(outcome=name) if entry and entry.outcome else Column(attribute=name)

    def knows(self, header: str) -> bool:
        """Whether a cell reads like a header, in whatever unit."""
        return any(header_key(name) in self._columns for name, _ in [(header, ""), *split_unit(header)])

    def match(self, header: str, texts: Sequence[str] = ()) -> Column | None:
        """The column that a header names, with the header's unit. `texts` are the cells under it."""
        if len(header) > _LONGEST_HEADER:
            return None
        filled = [text for text in texts if not is_unknown(text)]
        scenario = scenario_named(self.vocabulary, header) if self.kind == "accident" else None
        # "Fatal" and "Injury" name a kind of event too, but over a column they ask about harm in any event.
        if (
            scenario
            and not _OF_HARM.fullmatch(header_key(header))
            and sum(map(is_truth, filled)) >= 0.8 * len(filled)
            and self._is_flag(header, filled)
        ):
            return Column(scenario=scenario)
        if parts := re.fullmatch(r"(\w+) ?/ ?([^/]+?) ?/ ?(.+)", header) if self.kind == "accident" else None:
            column = self.match(parts[3]) or Column(attribute=parts[3])
            if (role := names_by_key("roles").get(header_key(parts[1]))) and column.attribute:
                return column.model_copy(update={"role": role, "object": parts[2]})
        for name, unit in [(header, ""), *split_unit(header)]:
            # "Visibility" is the paper's scale over plain numbers, and a distance over cells such as "2 nm".
            for column in sorted(self._columns.get(header_key(name), []), key=lambda c: self.misfits(c, filled)):
                if measured := self.measured(column, unit, filled):
                    return measured
        return None

    def measured(self, column: Column, written: str, texts: Sequence[str] = ()) -> Column | None:
        """The column in the header's unit, if that fits it. Money is not converted, but named by its currency."""
        entry = self.vocabulary.attribute(self.kind, column.name or "")
        if entry and entry.unit == "yuan":
            units = [parse_unit(written)] if written else map(written_unit, texts)
            if currency := next((u.name for u in units if u and is_currency(u.name) and u.name != entry.unit), None):
                return Column(outcome=f"{entry.name} ({currency})", unit=written or None)
        if not written or column.field in ("date", "time", "latitude", "longitude") or self.fits(column, written):
            return column.model_copy(update={"unit": written or None})
        return None

    def misfits(self, column: Column, filled: list[str]) -> bool:
        entry = self.vocabulary.attribute(self.kind, column.name or "")
        if not entry or entry.type != "number":
            return False
        return not all(convertible(unit, entry.unit) for unit in filter(None, map(written_unit, filled)))

    def _is_flag(self, header: str, filled: list[str]) -> bool:
        """The header "Pollution" over yes and no is a scenario; over numbers it is a quantity."""
        return header_key(header) not in self._columns or not all(map(written_unit, filled))

    def fits(self, column: Column, written: str) -> bool:
        """Whether what stands after a header is the attribute's unit, one that converts to it, or its scale."""
        entry = self.vocabulary.attribute(self.kind, column.name or "")
        if entry and entry.range and re.findall(r"\d+", written) == [f"{end:g}" for end in entry.range]:
            return True
        unit = parse_unit(written)
        return bool(entry and (written == entry.unit or (unit and convertible(unit, entry.unit))))

    def as_written(self, header: str) -> Column:
        """A column outside the vocabulary. "Deaths (confirmed)" is still an outcome, and "Cause (text)" hindsight."""
        bracketed = _BRACKETED.fullmatch(header[:_LONGEST_HEADER])
        like = self.match(bracketed[1]) if bracketed else None
        entry = self.vocabulary.attribute(self.kind, like.name or "") if like else None
        name = " ".join(header.split())[:500]
        if entry and entry.outcome:
            return Column(outcome=name)
        is_source = header_key(header) in known_headers()["sources"]
        return Column(attribute=name, hindsight=bool(entry and entry.hindsight), identifier=is_source)


def split_unit(header: str) -> Iterator[tuple[str, str]]:
    """Each way to read a header as a name and a unit: "Wind (m/s)", "wind_kt", "风速/m/s"."""
    if len(header) > _LONGEST_HEADER:
        return
    if bracketed := _BRACKETED.fullmatch(header):
        yield bracketed[1].strip(), bracketed[2].strip()
    for gap in re.finditer(r"\s+in\s+|[\s_,/，]+", header):
        if header[gap.end() :] and parse_unit(header[gap.end() :]):
            yield header[: gap.start()], header[gap.end() :]


def completed(column: Column, headers: Headers) -> Column:
    """The column under the vocabulary's names, with the object in which its attribute usually stands."""
    vocabulary, is_accident = headers.vocabulary, headers.kind == "accident"
    if column.outcome if is_accident else column.scenario or column.object:
        raise ValueError("only a typhoon has outcomes, and only an accident has scenarios and objects")
    update: dict[str, str | None] = {"scenario": column.scenario and vocabulary.scenario_name(column.scenario)}
    if column.name:
        entry = described(vocabulary, headers.kind, column.name)
        if column.unit == UNIT_IN_DOUBT:
            units = '"Wind (kt)", or under `unit` in a mapping'
            raise ValueError(f"are these figures in kt, m/s, km/h or mph? Give the unit in the header, as in {units}")
        if column.unit and not (headers.fits(column, column.unit) if entry else parse_unit(column.unit)):
            raise ValueError(f"{column.unit!r} is not a known unit of {column.name}")
        is_outcome = not is_accident and (column.outcome or (entry and entry.outcome))
        name = entry.name if entry else column.name
        update |= {"attribute": None, "outcome": name} if is_outcome else {"attribute": name}
        if is_accident:
            role, usual = usual_object(entry)
            update |= {"role": column.role or role, "object": vocabulary.object_name(column.object or usual)}
    return column.model_copy(update=update)
