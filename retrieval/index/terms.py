"""The terms of a text: its words, its pairs of words, and the meanings that `synonyms.toml` gives to its phrases."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple, TypeAlias

from casegraph.graph.model.words import DENIED, FULL_STOP, SENTENCE_END, is_chinese, stems_in, words_in

Phrase: TypeAlias = tuple[str, ...]
MEANING = "#"
"""Stands before the name of a meaning. A pair is its two stems with a space between."""
_HAPPENINGS = ("events", "harm", "causes")
_LONGEST_OPENING = 600
_SHORTEST_OPENING = 60


class TermSpan(NamedTuple):
    """A term, and the stems from `start` up to `stop` that give it."""

    term: str
    start: int
    stop: int


class Thesaurus:
    def __init__(self, toml: str) -> None:
        tables = tomllib.loads(toml)
        self.ignored = frozenset(stems_in(tables["ignored"]))
        self.endings: dict[str, list[Phrase]] = defaultdict(list)
        """By their first stems."""
        for phrase in _phrases(tables["endings"]):
            self.endings[phrase[0]].append(phrase)
        self.scenarios = {name: [MEANING + word for word in words] for name, words in tables["scenarios"].items()}
        self.sought: dict[str, list[Phrase]] = {}
        """For each meaning, the phrases by which an account tells of it."""
        self._by_first_stem: dict[str, list[tuple[Phrase, str]]] = defaultdict(list)
        self.happenings = {
            MEANING + line.partition(",")[0] for part in _HAPPENINGS for line in tables["meanings"][part]
        }
        """The meanings that tell what happened, and not where, or to whom."""
        for line in (line for lines in tables["meanings"].values() for line in lines):
            usual, _, lay = line.partition("|")
            self.sought[meaning := MEANING + line.partition(",")[0]] = _phrases(usual)
            for phrase in dict.fromkeys(self.sought[meaning] + _phrases(lay)):
                self._by_first_stem[phrase[0]].append((phrase, meaning))

    def meanings_in(self, stems: Sequence[str]) -> Iterator[TermSpan]:
        """Wherever any of their phrases stands.

        >>> [mention.term for mention in thesaurus().meanings_in(stems_in("Trawler turned turtle"))]
        ['#fishing vessel', '#capsize', '#alter course']
        """
        for start, stem in enumerate(stems):
            for phrase, meaning in self._by_first_stem.get(stem, ()):
                if len(phrase) == 1 or tuple(stems[start : start + len(phrase)]) == phrase:
                    yield TermSpan(meaning, start, start + len(phrase))

    def longest_meanings_in(self, stems: Sequence[str]) -> list[TermSpan]:
        """Without those that lie within a longer phrase: to turn turtle is not to turn."""
        kept: list[TermSpan] = []
        for mention in sorted(self.meanings_in(stems), key=lambda mention: (mention.start, -mention.stop)):
            if not kept or mention.stop > kept[-1].stop or mention[1:] == kept[-1][1:]:
                kept.append(mention)
        return kept

    def phrases(self, term: str) -> list[Phrase]:
        """Those by which an account tells of a word, a pair or a meaning."""
        return self.sought.get(term) or [tuple(term.split(" "))]

    def told_in(self, text: str, scenarios: Sequence[str]) -> list[bool]:
        """Whether the text speaks of each scenario."""
        stems = stems_in(text)
        terms = {*stems, *(mention.term for mention in self.longest_meanings_in(stems))}
        return [
            not terms.isdisjoint(self.scenarios[name]) if name in self.scenarios else terms.issuperset(stems_in(name))
            for name in scenarios
        ]


@cache
def thesaurus() -> Thesaurus:
    return Thesaurus(Path(__file__).with_name("synonyms.toml").read_text(encoding="utf-8"))


def _phrases(listed: str) -> list[Phrase]:
    return list(dict.fromkeys(phrase for text in listed.split(",") if (phrase := tuple(stems_in(text)))))


def grams_in(stems: Sequence[str]) -> Iterator[tuple[str, int, int]]:
    """As mentions, the words and pairs of words that are not denied. Chinese has only pairs.

    >>> [term for term, *_ in grams_in(stems_in("Pilot ladder parted, no injuries. 软梯断"))]
    ['pilot', 'pilot ladder', 'ladder', 'ladder part', 'part', '软 梯', '梯 断']
    """
    earlier = None
    for place, stem in enumerate(stems):
        if stem == FULL_STOP or stem[0] == DENIED:
            earlier = None
            continue
        if earlier:
            yield f"{earlier} {stem}", place - 1, place + 1
        if not is_chinese(earlier := stem):
            yield stem, place, place + 1


def is_sought(gram: str) -> bool:
    """Whether a word or pair is worth looking for. In trials, English pairs found nothing that their words missed."""
    return is_chinese(gram) and is_chinese(gram[0]) if " " in gram else gram not in thesaurus().ignored


def opening_of(account: str) -> str:
    """What was known early: the first sentences, up to the one that begins to tell how it ended.

    >>> opening_of("A tug was towing a barge out of the harbour when the towline parted. Her mate was killed.")
    'A tug was towing a barge out of the harbour when the towline parted.'
    """
    return _opening(account[:_LONGEST_OPENING])


@lru_cache(maxsize=2**13)
def _opening(account: str) -> str:
    words, endings = list(words_in(account)), thesaurus().endings
    stems = [stem.removeprefix(DENIED) for stem, _ in words]
    ending = next(
        (n for n, stem in enumerate(stems) for end in endings.get(stem, ()) if tuple(stems[n : n + len(end)]) == end),
        None,
    )
    if ending is None and len(account) < _LONGEST_OPENING:
        return account
    stop = len(account) if ending is None else words[ending][1].start()
    whole = max((found.end() for found in SENTENCE_END.finditer(account, 0, stop)), default=0)
    if whole >= _SHORTEST_OPENING:
        return account[:whole].rstrip()
    # A short account may tell all in one sentence. It is cut after the last word that is sure to tell nothing.
    return account[: words[ending - 1][1].end() if ending else 0 if ending == 0 else stop]
