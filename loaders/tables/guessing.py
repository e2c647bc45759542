"""What columns hold, judged by their cells as well as their headers. In doubt, a column is kept as written."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from casegraph.graph.model.case import KINDS, Kind
from casegraph.graph.vocabulary.chains import EVENT_KIND
from casegraph.loaders.mapping import READ_FOR_CAUSES, Column
from casegraph.loaders.parsing.cells import header_key, is_truth, parse_truth, plain, written_unit
from casegraph.loaders.parsing.terms import match_term
from casegraph.loaders.parsing.units import is_currency, parse_unit
from casegraph.loaders.tables.columns import Headers, described, split_unit, usual_object
from casegraph.loaders.tables.profiles import Profile
from casegraph.loaders.tables.table import Table, likelier_kind, weight_of

_TELLING = (EVENT_KIND, "Ship type", "Ship name", "Gross tonnage", "Central pressure", "Landfall pressure", "Grade")
_SEVERAL_COLUMNS = ("summary", "hemisphere", *READ_FOR_CAUSES)
_NEEDS_NO_UNIT = (None, "person", "Beaufort")
_SECOND_SHIP = re.compile(r"\b(sh|ship|vessel|boat) [2b]\b|\b(other|second) (ship|vessel)|船舶? ?2|他船|对方")
_FIRST_SHIP = re.compile(r"\b(sh|ship|vessel|boat) [1a]\b|船舶? ?1")
_PART_OF_A_TOLL = re.compile(r"crew|passenger|pax|other|direct|船员|乘客|旅客")
_FILLERS = frozenset({"of", "the", "total", "number", "no", "num", "main", "primary"})
_AFTERMATH = re.compile(
    r"caus|damag|loss|pollu|spill|assist|resp|rescu|offen|human|injur|conseq|death|dead|fatal|missing|affected|sever"
    r"|outcome|result|cost|sank|sunk|homeless|investig|detail|\bn?dam\b"
    r"|occ\w* class|原因|损失|救|处置|伤|亡|受灾"
)
_SHORT_FORMS = {
    **{"lf": "landfall", "land": "landfall", "ves": "vessel", "vsl": "vessel", "len": "length", "inj": "injuries"},
    **{"narr": "narrative", "desc": "description", "fatal": "fatalities"},
}
_OF_KIND = {
    "accident": re.compile(r"accident|incident|vessel|\bships?\b|wreck|事故|船"),
    "typhoon": re.compile(r"typhoon|hurricane|cyclone|\bstorms?\b|landfall|台风|飓风"),
}
_FEWEST_TO_JUDGE = 3


@dataclass(frozen=True)
class _Cue:
    """An entry of cues.toml."""

    column: Column
    cells: str
    share: float = 0.8
    header: str = ""
    unless: str = "(?!)"
    prefer: str = "(?!)"
    bare: bool = False
    summed: bool = False
    few: bool = False
    only_yes: bool = False


class _Candidate(NamedTuple):
    score: float
    position: int
    column: Column
    may_sum: bool = False


@cache
def _cues(kind: Kind) -> list[_Cue]:
    def cue(entry: dict[str, Any]) -> _Cue:
        meaning = {key: entry.pop(key) for key in ("field", "attribute", "outcome", "scenario") if key in entry}
        return _Cue(Column.model_validate(meaning), **entry)

    tables = tomllib.loads((files("casegraph.loaders.tables") / "cues.toml").read_text(encoding="utf-8"))
    return [cue(entry) for entry in tables["common"] + tables[kind]]


def _spaced(title: str, most: int = 200) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", title[:most])


def _words(title: str, most: int = 200) -> str:
    words = re.findall(r"[a-z]+|\d+|[^\W\da-z_]+", plain(_spaced(title, most)))
    return " ".join(_SHORT_FORMS.get(word, word) for word in words)


class Judge:
    """Settles a table's kind, drops the known headers that their cells belie, and guesses at the other columns."""

    def __init__(self, table: Table) -> None:
        self.table, self._profiles = table, dict[int, Profile]()
        self.guesses: dict[int, Column] = {}
        """They may overrule a vague header, as "Location" over cells such as "Open sea"."""
        if table.layers or table.mapping or table.is_export:
            return
        kinds = [table.stated_kind] if table.stated_kind else KINDS
        headers = {kind: Headers(table.file.options.vocabulary, kind) for kind in kinds}
        known = {kind: self._borne_out(headers[kind]) for kind in kinds}
        guessed = {kind: self._guess(headers[kind], known[kind]) for kind in kinds}
        table.kind = table.stated_kind or likelier_kind(
            {kind: self._weight(headers[kind], known[kind], guessed[kind]) for kind in kinds}
        )
        table.columns, self.guesses = known[table.kind or "accident"], guessed[table.kind or "accident"]

    def profile(self, index: int) -> Profile:
        if index not in self._profiles:
            self._profiles[index] = Profile(self.table.texts(index), len(self.table.body))
        return self._profiles[index]

    def as_written(self, index: int, headers: Headers) -> Column:
        """A column of no known meaning, marked so that neither what came afterwards nor a mere label is compared."""
        title, profile = self.table.title(index), self.profile(index)
        if self.table.is_export or self.table.mapping:
            return headers.as_written(title)
        belied = index in self.table.by_header[headers.kind] and index not in self.table.columns
        belied &= bool(described(headers.vocabulary, headers.kind, title))
        unit = next(filter(None, map(written_unit, profile.sample)), None)
        if unit and is_currency(unit.name) and not any(split_unit(title)):
            title = f"{title} ({unit.name})"
        column = headers.as_written(f"{title} (as written)" if belied else title)
        labels = len(profile.known) >= 10 and profile.distinct > 0.9 and profile.share("number") < 0.5
        labels |= bool(re.search(r"\b(id|no|number|code|key|ref)$|编号", _words(title)))
        marks = {
            "hindsight": column.hindsight or bool(column.attribute and _AFTERMATH.search(_words(title))),
            "identifier": column.identifier or labels or max(map(profile.share, ("link", "full date"))) > 0.8,
        }
        if labels and profile.share_where(lambda text: re.search(r"\d-\d", text)) > 0.5:  # 31-001 is no range.
            return column.model_copy(update=marks | {"type": "text"})
        return column.model_copy(update=marks)

    def _weight(self, headers: Headers, known: dict[int, Column], guessed: dict[int, Column]) -> int:
        columns = known | guessed
        weight = weight_of(known) + sum(bool(column.name) for column in guessed.values())
        weight += 2 * sum(column.name in _TELLING for column in columns.values())
        names = [text for i, column in columns.items() if column.field == "name" for text in self.profile(i).sample]
        words = _words(
            " ".join([self.table.file.name, self.table.sheet.name, *self.table.header.cells, *names[:5]]), 2000
        )
        weight += bool(_OF_KIND[headers.kind].search(words))
        if events := headers.vocabulary.attribute(headers.kind, EVENT_KIND):
            prose = [self.profile(index) for index, column in columns.items() if column.field in ("summary", "name")]
            weight += any(profile.share_where(lambda text: match_term(events, text)) > 0.5 for profile in prose)
        return weight

    def _borne_out(self, headers: Headers) -> dict[int, Column]:
        columns = self.table.by_header[headers.kind]
        return {index: column for index, column in columns.items() if not self._is_belied(index, column, headers)}

    def _is_belied(self, index: int, column: Column, headers: Headers) -> bool:
        """Only an alias can be. Under an attribute's own name, a cell that does not fit is an error."""
        entry = headers.vocabulary.attribute(headers.kind, column.name or "")
        title = self.table.title(index)
        if column.field == "country":  # Such as "China; Japan", which is not the one country of the outcomes.
            return bool(self.profile(index).known) and self.profile(index).share("country") < 1
        own_name = header_key(column.name or column.field or "-")
        if own_name in (header_key(name) for name, _ in [(title, ""), *split_unit(title)]):
            return False
        profile = self.profile(index)
        if entry and entry.unit == "person" and profile.share("yes or no") == 1 and not profile.share("number"):
            return True
        if len(profile.known) < _FEWEST_TO_JUDGE:
            return False
        if column.field in ("date", "latitude", "longitude", "year"):
            return profile.share(column.field) < 0.3
        if column.field == "id" and profile.distinct < 0.5:  # Such as "Reference" over the names of a few sources.
            return not self._repeats_agree(index, self.table.by_header[headers.kind], headers.kind)
        if column.field in ("name", "id") or column.name == "Ship name":
            other = headers.vocabulary.attribute(headers.kind, "Ship type" if column.name else EVENT_KIND)
            return bool(other and profile.share_of_terms(other, whole=True) > 0.8)
        if column.name == EVENT_KIND:
            return profile.share("label") < 0.3 or profile.share_where(lambda text: re.search(r"\d{3}", text)) > 0.8
        if entry and entry.type == "grade":
            return profile.share_of_terms(entry) < 0.5
        return bool(entry and entry.type == "number" and profile.share("number") < 0.3)

    def _guess(self, headers: Headers, known: dict[int, Column]) -> dict[int, Column]:
        def fact(column: Column) -> tuple[str | None, ...]:
            return column.field, column.name, column.scenario, "2" if column.object == "Other vessel" else ""

        vague = [i for i, c in known.items() if c.field == "place" or c.name in ("Type", "Quantity")]
        open_ = [i for i, title in enumerate(self.table.header.cells) if title and (i not in known or i in vague)]
        candidates = [found for index in open_ if self.profile(index).known for found in self._readings(index, headers)]
        taken = {fact(column): False for column in known.values()}  # Whether more columns may add to it.
        guesses: dict[int, Column] = {}
        for _, index, column, may_sum in sorted(candidates, key=lambda found: (-found.score, found.position)):
            is_free = fact(column) not in taken or column.field in _SEVERAL_COLUMNS or (may_sum and taken[fact(column)])
            if index not in guesses and is_free and not (index in vague and column.field in ("place", "summary")):
                taken.setdefault(fact(column), may_sum)
                guesses[index] = column.model_copy(update={"summed": may_sum})
        fields = {column.field for column in (known | guesses).values()}
        needs = {"month": {"year"}, "day": {"month"}, "time": {"date", "day"}, "latitude": {"longitude"}}
        needs |= {"longitude": {"latitude"}, "hemisphere": {"latitude"}}
        needs |= {"latitude_minutes": {"latitude"}, "longitude_minutes": {"longitude"}}
        return {
            index: column
            for index, column in guesses.items()
            if column.field not in needs or fields & needs[column.field]
            if column.field != "id" or self._repeats_agree(index, known | guesses, headers.kind)
        }

    def _repeats_agree(self, index: int, columns: dict[int, Column], kind: Kind) -> bool:
        """Whether the rows that share a would-be id also share their accident's date, or their storm's name."""
        witnesses = [i for i, column in columns.items() if column.field == ("date" if kind == "accident" else "name")]
        if not witnesses:
            return self.profile(index).distinct > 0.5
        pairs = {(row.cell(index), row.cell(witnesses[0])[:10]) for row in self.table.body}
        pairs = {pair for pair in pairs if all(pair)}
        return len(pairs) == len({case_id for case_id, _ in pairs})

    def _readings(self, index: int, headers: Headers) -> Iterator[_Candidate]:
        title, profile = self.table.title(index), self.profile(index)
        words = _words(title)
        for cue in _cues(headers.kind):
            if re.search(cue.header, words) and not re.search(cue.unless, words):
                share = self._share(cue, profile, headers)
                if share >= cue.share and (column := self._measured(cue.column, index, headers, cue.bare)):
                    part = cue.summed and bool(_PART_OF_A_TOLL.search(words))
                    score = (
                        2 * bool(cue.header) + bool(re.search(cue.prefer, words)) - part + share * profile.filled / 2
                    )
                    if cue.only_yes:  # A ship that did not sink may still have capsized.
                        column = column.model_copy(update={"values": _noes_as_unknown(profile)})
                    yield _Candidate(score, index, placed(title, column, headers), part)
        for column in self._shortened(index, headers):
            yield _Candidate(0.9, index, placed(title, column, headers))

    def _share(self, cue: _Cue, profile: Profile, headers: Headers) -> float:
        if cue.cells == "id" and (profile.filled < 0.5 or profile.distinct < 0.3):
            return 0
        types = headers.vocabulary.attribute(headers.kind, "Ship type")
        if cue.column.name == "Ship name" and types and profile.share_of_terms(types, whole=True) > 0.8:
            return 0
        if cue.few and len(profile.sample) > 25:
            return 0
        if cue.column.field == "summary" and profile.distinct < 0.25:  # A code's long label is no account.
            return 0
        entry = headers.vocabulary.attribute(headers.kind, cue.column.name or "")
        return profile.share(cue.cells) if cue.cells != "terms" else profile.share_of_terms(entry) if entry else 0

    def _measured(self, column: Column, index: int, headers: Headers, bare: bool) -> Column | None:
        """The column with the unit that its header or its cells give. A figure in an unknown unit means nothing."""
        entry, profile = headers.vocabulary.attribute(headers.kind, column.name or ""), self.profile(index)
        if not entry or entry.type != "number":
            return column
        title = self.table.title(index)
        units = [unit for _, unit in (*split_unit(title), *split_unit(_spaced(title)))]
        found = next(filter(None, (headers.measured(column, unit) for unit in units)), None)
        if found or any(map(_is_unit, units)):
            return found
        if profile.has_units:
            found = headers.measured(column, "", profile.known)
            return found if found and (found.name != column.name or not headers.misfits(found, profile.known)) else None
        return column if bare or entry.unit in _NEEDS_NO_UNIT else None

    def _shortened(self, index: int, headers: Headers) -> Iterator[Column]:
        """Attributes whose name the header shortens word for word, as "Air_temp" does. A user's own are among them."""
        title, profile = self.table.title(index), self.profile(index)
        for name, _ in [(title, ""), *split_unit(title)]:
            words = [word for word in _words(name).split() if word not in _FILLERS]
            for entry in headers.vocabulary.attributes:
                wanted = [word for word in plain(entry.name).split() if word not in _FILLERS]
                if entry.kind != headers.kind or len(wanted) != len(words) or len(words) < 2:
                    continue
                shape = {"number": "number", "boolean": "yes or no", "text": "label"}.get(entry.type or "")
                alike = all(len(word) > 2 and whole.startswith(word) for word, whole in zip(words, wanted, strict=True))
                if alike and shape and profile.share(shape) >= 0.8 and (entry.object or entry.kind == "typhoon"):
                    yield from filter(None, [self._measured(headers.column_for(entry.name), index, headers, False)])


def _is_unit(text: str) -> bool:
    return bool((unit := parse_unit(text)) and (unit.name or unit.power))


def _noes_as_unknown(profile: Profile) -> dict[str, str]:
    return {text: "" for text in dict.fromkeys(profile.known) if is_truth(text) and not parse_truth(text)}


def placed(title: str, column: Column, headers: Headers) -> Column:
    """An accident's attribute in its object. "Sh2_Type" is of the other vessel."""
    if headers.kind == "typhoon" or not column.attribute or column.object:
        return column
    entry, words = headers.vocabulary.attribute("accident", column.attribute), _words(title)
    role, name = usual_object(entry)
    if _SECOND_SHIP.search(words):
        role, name = "hazard", "Other vessel"
    elif not entry and _FIRST_SHIP.search(words):
        role, name = "vulnerable", "Vessel"
    return column.model_copy(update={"role": role, "object": name})
