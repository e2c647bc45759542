"""The lexicon: the phrases in `lexicon/*.toml`, a user's additions, and the vocabulary's own terms."""

from collections.abc import Iterator
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from pydantic import ValidationError

from casegraph.graph.errors import InputError, Problem
from casegraph.graph.model.case import Kind, problems_in
from casegraph.graph.vocabulary import Entry, Vocabulary, builtin_vocabulary
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.reports.indexing import Spelling, indexed
from casegraph.loaders.reports.lexicon_tables import Event, Tables
from casegraph.loaders.reports.phrase_index import PhraseIndex

_NAMED_IN_PROSE: dict[str, Kind] = {"Ship type": "accident", "Cargo type": "accident", "Grade": "typhoon"}


class Lexicon:
    def __init__(self, path: Path | None, vocabulary: Vocabulary, first_report: bool) -> None:
        self.vocabulary, self.first_report = vocabulary, first_report
        folder = files("casegraph.loaders.reports") / "lexicon"
        texts = [
            part.read_text(encoding="utf-8")
            for source in ([folder, folder / "first_reports"] if first_report else [folder])
            for part in sorted(source.iterdir(), key=lambda part: part.name)
            if part.is_file()
        ]
        texts += [path.read_text(encoding="utf-8-sig")] if path else []
        spellings = list(_spellings(vocabulary))
        tables, layout, prose, words = indexed(texts, spellings, "first-reports" if first_report else "reports")
        self.tables = Tables.model_validate(tables)
        self.layout, self.prose = PhraseIndex(*layout), PhraseIndex(*prose)
        terms = (spelling.split() for family, _, spelling in spellings if family in ("Ship type", "Cargo type"))
        self.spellings = words.union(*terms)
        """Every word that a phrase or a term holds. A stem ends in "*"."""
        self._words: dict[str, frozenset[str]] = {}
        for name in (name for family, name, _ in spellings if family == "event"):
            self.tables.event.setdefault(name, Event(scenario=name))
        for name in (*self.tables.number, *self.tables.term):
            if not ((attribute := vocabulary.attribute("accident", name)) and attribute.object):
                message = "the vocabulary has no accident attribute of this name that names its object"
                raise InputError([Problem(message, field=name)])

    def knows(self, word: str) -> bool:
        """Whether a phrase holds the word, or its stem."""
        word = word.lower()
        return word in self.spellings or any(f"{word[:size]}*" in self.spellings for size in range(4, len(word) + 1))

    def words(self, name: str) -> frozenset[str]:
        """A list whose items are single words."""
        if name not in self._words:
            self._words[name] = frozenset("|".join(self.tables.lists[name]).split("|"))
        return self._words[name]


def _spellings(vocabulary: Vocabulary) -> Iterator[Spelling]:
    """Its terms, and the scenarios and factors that a user adds to it, by their names and aliases."""
    builtin = builtin_vocabulary()
    attributes = filter(None, (vocabulary.attribute(kind, name) for name, kind in _NAMED_IN_PROSE.items()))
    entries: list[tuple[str, Entry]] = [(attribute.name, term) for attribute in attributes for term in attribute.terms]
    entries += [("event", scenario) for scenario in vocabulary.scenarios if not builtin.scenario(scenario.name)]
    entries += [("condition", factor) for factor in vocabulary.factors if not builtin.factor(factor.name)]
    return ((family, entry.name, spelling.lower()) for family, entry in entries for spelling in entry.spellings)


def _build(options: ReadOptions, first_report: bool) -> Lexicon:
    file = str(options.lexicon or "")
    try:
        return Lexicon(options.lexicon, options.vocabulary, first_report)
    except InputError as error:
        raise InputError([replace(problem, file=file) for problem in error.problems]) from None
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
    lexicon = _build(options, first_report)
    _latest[first_report] = options, lexicon
    return lexicon
