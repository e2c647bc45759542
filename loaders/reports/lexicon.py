"""The lexicon: the phrases in `lexicon/*.toml`, a user's additions, and the vocabulary's own terms."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

from pydantic import Field, ValidationError, model_validator

from casegraph.graph.errors import InputError, Problem
from casegraph.graph.model.case import Kind, Name, problems_in
from casegraph.graph.model.values import Record
from casegraph.graph.vocabulary import Vocabulary, builtin_vocabulary
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.reports.phrases import Grammar, PhraseIndex, literal

Section = Literal[
    "account", "facts", "background", "analysis", "cause", "lessons", "recommendations", "response", "skipped"
]


class Entry(Record):
    phrases: list[str] = Field(default_factory=list)
    unless: list[str] = Field(default_factory=list)
    """A match that overlaps one of these does not count."""
    denials: list[str] = Field(default_factory=list)
    """Phrases that say it did not happen without a word such as "no"."""


class Marker(Entry):
    seldom: bool = False
    """It is looked for only in the sentences that ask for it, which saves time if it is common and they are few."""


class Event(Entry):
    scenario: Name | None = None
    kind: Name | None = None
    """The "Event kind" of an accident that starts this way."""
    hazard: Name | None = None
    acts_on: Name = "vulnerable/Vessel"
    precedes: list[Name] = Field(default_factory=list)
    yields_to: list[Name] = Field(default_factory=list)
    """After one of these events, the phrases are taken to refer to it."""
    needs_harm: bool = False
    tentative: bool = False
    """It only suggests its scenario, as smoke does a fire, so any denial of that outweighs it."""
    gravity: int = 1
    """Of the ships in a first report, the one with the gravest event is its subject."""

    @property
    def outcome(self) -> str:
        """Events with the same outcome are one happening."""
        return self.scenario or self.kind or ""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not (self.scenario or self.kind):
            raise ValueError("an event needs a scenario, or at least a kind")
        return self


class Tables(Record):
    lists: dict[str, list[str]]
    units: dict[str, dict[str, float]]
    abbreviations: dict[str, str] = Field(default_factory=dict)
    acts_on: dict[str, Name]
    heading: dict[Section, Entry]
    field: dict[str, Entry]
    marker: dict[str, Marker]
    event: dict[str, Event]
    harm: dict[Literal["dead", "bodies", "missing", "injured", "seriously injured", "anyone", "leakage"], Entry]
    number: dict[str, Entry]
    typhoon: dict[str, Entry]
    term: dict[str, dict[str, Entry]]
    cause: dict[Literal["fault", "topic", "condition", "cue"], dict[str, Entry]] = Field(default_factory=dict)


class Label(NamedTuple):
    """What a phrase stands for. `family` is a table of the lexicon, or for a term its attribute."""

    family: str
    name: str
    use: str = "phrases"


class Lexicon:
    def __init__(self, tables: Tables, vocabulary: Vocabulary, file: str = "", first_report: bool = False) -> None:
        self.tables = tables
        self.first_report = first_report
        self.vocabulary = vocabulary
        self.prose: PhraseIndex[Label] = PhraseIndex()
        self.layout: PhraseIndex[Label] = PhraseIndex()
        self.seldom: PhraseIndex[Label] = PhraseIndex()
        self.seldom_names = {name for name, entry in tables.marker.items() if entry.seldom}
        self._grammar = Grammar(tables.lists, tables.units)
        self._file = file
        self._words: dict[str, frozenset[str]] = {}
        for family in ("heading", "field"):
            self._add(self.layout, family, getattr(tables, family))
        self._add(self.seldom, "marker", {name: entry for name, entry in tables.marker.items() if entry.seldom})
        self._add(self.prose, "marker", {name: entry for name, entry in tables.marker.items() if not entry.seldom})
        for family in ("event", "harm", "number", "typhoon"):
            self._add(self.prose, family, getattr(tables, family))
        for attribute, terms in tables.term.items():
            self._add(self.prose, attribute, terms)
        self._add_vocabulary()
        self._check_attributes()

    @cached_property
    def causes(self) -> PhraseIndex[Label]:
        """The phrases for factors. One that a user adds to the vocabulary is found by its name and aliases."""
        index: PhraseIndex[Label] = PhraseIndex()
        for family, entries in self.tables.cause.items():
            self._add(index, family, entries)
        for factor in self.vocabulary.factors:
            if not builtin_vocabulary().factor(factor.name):
                for spelling in (factor.name, *factor.aliases):
                    index.add(literal(spelling), Label("condition", factor.name))
        return index

    @cached_property
    def spellings(self) -> set[str]:
        """Every word that a phrase or a term holds. A stem ends in "*"."""
        terms = (spelling for name in ("Ship type", "Cargo type") for _, spelling in self._spellings("accident", name))
        return self._grammar.words.union(*map(str.split, terms))

    def words(self, name: str) -> frozenset[str]:
        """A list whose items are single words."""
        if name not in self._words:
            self._words[name] = frozenset("|".join(self.tables.lists[name]).split("|"))
        return self._words[name]

    def _add(self, index: PhraseIndex[Label], family: str, entries: Mapping[str, Entry]) -> None:
        for name, entry in entries.items():
            for use in Entry.model_fields:
                for phrase in getattr(entry, use):
                    try:
                        for piece in self._grammar.alternatives(phrase):
                            index.add(piece, Label(family, name, use))
                    except (ValueError, RecursionError) as error:
                        reason = error if isinstance(error, ValueError) else "it is nested too deeply"
                        message = f"the phrase {phrase[:80]!r} cannot be used: {reason}"
                        raise InputError([Problem(message, self._file, field=f"{family}.{name}.{use}")]) from None

    def _add_vocabulary(self) -> None:
        # "Passenger" or "fishing" is a ship type in a table's cell, but in prose only before a word such as "vessel".
        hull = self._grammar.parse("{hull}")
        names_a_ship = re.compile(f"(?:{self._grammar.parse('{hull}|{craft}').regex})$", re.ASCII)
        for term, spelling in self._spellings("accident", "Ship type"):
            piece = literal(spelling)
            if not names_a_ship.search(spelling):
                piece = piece._replace(regex=piece.regex + hull.regex)
            else:
                self.prose.add(literal(f"{spelling}s"), Label("Ship type", term))
            self.prose.add(piece, Label("Ship type", term))
        for term, spelling in self._spellings("accident", "Cargo type"):
            for form in {spelling, spelling.removesuffix("s"), f"{spelling}s"}:
                self.prose.add(literal(form), Label("Cargo type", term))
        for term, spelling in self._spellings("typhoon", "Grade"):
            self.prose.add(literal(spelling), Label("Grade", term))
        told = {event.scenario for event in self.tables.event.values()}
        for scenario in self.vocabulary.scenarios:
            if scenario.name not in told and not builtin_vocabulary().scenario(scenario.name):
                self.tables.event[scenario.name] = Event(scenario=scenario.name)
                for spelling in (scenario.name, *scenario.aliases):
                    self.prose.add(literal(spelling.lower()), Label("event", scenario.name))

    def _spellings(self, kind: Kind, name: str) -> Iterator[tuple[str, str]]:
        attribute = self.vocabulary.attribute(kind, name)
        for term in attribute.terms if attribute else []:
            yield from ((term.name, spelling.lower()) for spelling in (term.name, *term.aliases))

    def _check_attributes(self) -> None:
        for name in (*self.tables.number, *self.tables.term):
            attribute = self.vocabulary.attribute("accident", name)
            if not attribute or not attribute.object:
                message = "the vocabulary has no accident attribute of this name that names its object"
                raise InputError([Problem(message, self._file, field=name)])


def _merged(base: Any, extra: Any) -> Any:
    if isinstance(base, dict) and isinstance(extra, dict):
        return base | {key: _merged(base.get(key), value) for key, value in extra.items()}
    return base + extra if isinstance(base, list) and isinstance(extra, list) else extra


def _build(path: Path | None, vocabulary: Vocabulary, first_report: bool) -> Lexicon:
    tables: dict[str, Any] = {}
    folder = files("casegraph.loaders.reports") / "lexicon"
    for source in [folder, folder / "first_reports"] if first_report else [folder]:
        for builtin in sorted((part for part in source.iterdir() if part.is_file()), key=lambda part: part.name):
            tables = _merged(tables, tomllib.loads(builtin.read_text(encoding="utf-8")))
    file = str(path or "")
    try:
        if path:
            tables = _merged(tables, tomllib.loads(path.read_text(encoding="utf-8-sig")))
        return Lexicon(Tables.model_validate(tables), vocabulary, file, first_report)
    except ValidationError as error:
        raise InputError(problems_in(error, file)) from None
    except (OSError, ValueError, RecursionError) as error:
        raise InputError([Problem(f"a lexicon must be a TOML file in UTF-8: {error}", file)]) from None


_latest: dict[bool, tuple[ReadOptions, Lexicon]] = {}


def lexicon_for(options: ReadOptions, first_report: bool = False) -> Lexicon:
    """The lexicon is built once for a reading; a user's file is read again for the next, as it may have changed.

    That of a first report also has lay words and the radio's, which would mislead in an investigator's prose.
    """
    if first_report in _latest:
        known, lexicon = _latest[first_report]
        if known is options or (known.vocabulary is options.vocabulary and not known.lexicon and not options.lexicon):
            return lexicon
    lexicon = _build(options.lexicon, options.vocabulary, first_report)
    _latest[first_report] = options, lexicon
    return lexicon
