"""The lexicon: the phrases in `lexicon/*.toml`, a user's additions, and the vocabulary's own terms."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, ValidationError, model_validator

from casegraph.graph.errors import InputError, Problem
from casegraph.graph.model.case import Kind, Name, problems_in
from casegraph.graph.model.values import Record
from casegraph.graph.vocabulary import Vocabulary, builtin_vocabulary
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.reports.phrase_index import Indexed, Label, PhraseIndex
from casegraph.loaders.reports.phrases import Grammar, Piece, literal

Section = Literal[
    "account", "facts", "background", "analysis", "cause", "lessons", "recommendations", "response", "skipped"
]


class Entry(Record):
    phrases: list[str] = Field(default_factory=list)
    unless: list[str] = Field(default_factory=list)
    """A match that overlaps one of these does not count."""
    denials: list[str] = Field(default_factory=list)
    """Phrases that say it did not happen without a word such as "no"."""


_USES = tuple(Entry.model_fields)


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
    marker: dict[str, Entry]
    event: dict[str, Event]
    harm: dict[Literal["dead", "bodies", "missing", "injured", "seriously injured", "anyone", "leakage"], Entry]
    number: dict[str, Entry]
    typhoon: dict[str, Entry]
    term: dict[str, dict[str, Entry]]
    cause: dict[Literal["fault", "topic", "condition", "cue"], dict[str, Entry]] = Field(default_factory=dict)


class Lexicon:
    def __init__(self, tables: Tables, vocabulary: Vocabulary, file: str = "", first_report: bool = False) -> None:
        self.tables = tables
        self.first_report = first_report
        self.vocabulary = vocabulary
        self._grammar = Grammar(tables.lists, tables.units)
        self._file = file
        self._words: dict[str, frozenset[str]] = {}
        self.layout = PhraseIndex([*self._indexed("heading", tables.heading), *self._indexed("field", tables.field)])
        families = {name: getattr(tables, name) for name in ("marker", "event", "harm", "number", "typhoon")}
        phrases = [
            phrase
            for family, entries in (families | tables.term | tables.cause).items()
            for phrase in self._indexed(family, entries)
        ]
        self.prose = PhraseIndex(
            [*phrases, *((piece, label, _group(label)) for piece, label in self._from_vocabulary())]
        )
        self._check_attributes()

    @cached_property
    def spellings(self) -> set[str]:
        """Every word that a phrase or a term holds. A stem ends in "*"."""
        terms = (spelling for name in ("Ship type", "Cargo type") for _, spelling in self._spellings("accident", name))
        return self._grammar.words.union(*map(str.split, terms))

    def knows(self, word: str) -> bool:
        """Whether a phrase holds the word, or its stem."""
        word = word.lower()
        return word in self.spellings or any(f"{word[:size]}*" in self.spellings for size in range(4, len(word) + 1))

    def words(self, name: str) -> frozenset[str]:
        """A list whose items are single words."""
        if name not in self._words:
            self._words[name] = frozenset("|".join(self.tables.lists[name]).split("|"))
        return self._words[name]

    def _indexed(self, family: str, entries: Mapping[Any, Entry]) -> Iterator[Indexed]:
        for name, entry in entries.items():
            for use in _USES:
                label = Label(family, name, use)
                for phrase in getattr(entry, use):
                    try:
                        yield from ((piece, label, _group(label)) for piece in self._grammar.alternatives(phrase))
                    except (ValueError, RecursionError) as error:
                        reason = error if isinstance(error, ValueError) else "it is nested too deeply"
                        message = f"the phrase {phrase[:80]!r} cannot be used: {reason}"
                        raise InputError([Problem(message, self._file, field=f"{family}.{name}.{use}")]) from None

    def _from_vocabulary(self) -> Iterator[tuple[Piece, Label]]:
        """Its terms, and the scenarios and factors that a user adds to it, by their names and aliases."""
        # "Passenger" or "fishing" is a ship type in a table's cell, but in prose only before a word such as "vessel".
        hull = self._grammar.parse("{hull}")
        ship_words = tuple(self.words("hull") | self.words("craft"))
        for term, spelling in self._spellings("accident", "Ship type"):
            piece = literal(spelling)
            if spelling.replace("-", " ").endswith(ship_words):
                yield literal(f"{spelling}s"), Label("Ship type", term)
            else:
                piece = piece._replace(regex=piece.regex + hull.regex)
            yield piece, Label("Ship type", term)
        for term, spelling in self._spellings("accident", "Cargo type"):
            for form in {spelling, spelling.removesuffix("s"), f"{spelling}s"}:
                yield literal(form), Label("Cargo type", term)
        for term, spelling in self._spellings("typhoon", "Grade"):
            yield literal(spelling), Label("Grade", term)
        told = {event.scenario for event in self.tables.event.values()}
        for scenario in self.vocabulary.scenarios:
            if scenario.name not in told and not builtin_vocabulary().scenario(scenario.name):
                self.tables.event[scenario.name] = Event(scenario=scenario.name)
                yield from ((literal(name), Label("event", scenario.name)) for name in scenario.spellings)
        for factor in self.vocabulary.factors:
            if not builtin_vocabulary().factor(factor.name):
                yield from ((literal(name), Label("condition", factor.name)) for name in factor.spellings)

    def _spellings(self, kind: Kind, name: str) -> Iterator[tuple[str, str]]:
        attribute = self.vocabulary.attribute(kind, name)
        for term in attribute.terms if attribute else []:
            yield from ((term.name, spelling.lower()) for spelling in term.spellings)

    def _check_attributes(self) -> None:
        for name in (*self.tables.number, *self.tables.term):
            attribute = self.vocabulary.attribute("accident", name)
            if not attribute or not attribute.object:
                message = "the vocabulary has no accident attribute of this name that names its object"
                raise InputError([Problem(message, self._file, field=name)])


def _group(label: Label) -> str:
    """Facts are looked for in every sentence; a marker, a cue or a kind of cause only in those that ask for it."""
    if label.family in ("marker", "cue") and label.name != "numbered":
        return f"{label.family} {label.name}"
    return label.family if label.family in ("fault", "topic", "condition") else "facts"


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
