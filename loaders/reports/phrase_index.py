"""An index that finds many phrases in one pass over a sentence.

A set of phrases is an integer with a bit for each. A phrase is tried only at a word that opens it, in a sentence that
has the other words that it needs, and is compiled when it is first tried.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache, reduce
from itertools import accumulate, compress
from operator import or_
from typing import Any, NamedTuple, TypeAlias

from casegraph.loaders.parsing.patterns import pattern
from casegraph.loaders.reports.phrases import MOST_NEEDS, TOKEN, Piece


class Label(NamedTuple):
    """What a phrase stands for. `family` is a table of the lexicon, or for a term its attribute."""

    family: str
    name: str
    use: str = "phrases"


class Phrase(NamedTuple):
    label: Label
    readers: tuple[int | str, ...]
    pattern: re.Pattern[str]


Found: TypeAlias = tuple[Phrase, re.Match[str]]
IndexTables: TypeAlias = tuple[list[tuple[Any, ...]], dict[str, int], list[int], dict[str, list[int]], int]
"""What `PhraseIndex` is made from, as plain data."""


def tabulated(phrases: list[tuple[Piece, Label]], group_of: Callable[[Label], str]) -> IndexTables:
    """A word's bits are a row for the phrases that it opens, and a row for each place among their needs."""
    groups: defaultdict[str, int] = defaultdict(int)
    by_words: defaultdict[frozenset[str], int] = defaultdict(int)
    needless = 0
    for rank, (piece, label) in enumerate(phrases):
        groups[group_of(label)] |= 1 << rank
        for row, words in enumerate([piece.openings, *(words for _, words in piece.needs)]):
            by_words[words] |= 1 << (row * len(phrases) + rank)
        for row in range(len(piece.needs), MOST_NEEDS):
            needless |= 1 << ((row + 1) * len(phrases) + rank)
    sets_with: dict[str, list[int]] = {}
    for number, words in enumerate(by_words):
        for word in words:
            sets_with.setdefault(word, []).append(number)
    plain = [(*label, piece.readers, piece.regex) for piece, label in phrases]
    return plain, dict(groups), list(by_words.values()), sets_with, needless


class PhraseIndex:
    def __init__(
        self,
        phrases: list[tuple[Any, ...]],
        groups: dict[str, int],
        bits_of_sets: list[int],
        sets_with: dict[str, list[int]],
        needless: int,
    ) -> None:
        self._phrases = [Phrase(Label(*label), readers, pattern(regex, re.ASCII)) for *label, readers, regex in phrases]
        self.groups, self._bits_of_sets, self._sets_with, self._needless = groups, bits_of_sets, sets_with, needless
        self._rows = [row * len(phrases) for row in range(1, MOST_NEEDS + 1)]
        self._all = (1 << len(phrases)) - 1
        self._stems: defaultdict[str, list[str]] = defaultdict(list)
        for stem in (word[:-1] for word in sets_with if word[1:].endswith("*")):
            self._stems[stem[:2]].append(stem)
        self._look_up = lru_cache(maxsize=50_000)(self._bits_of)
        self.members = lru_cache(maxsize=20_000)(self._members)

    def at_start(self, folded: str) -> Iterator[tuple[Label, int]]:
        """The labels of the phrases with which the text starts, and where each ends."""
        token = TOKEN.match(folded)
        for phrase in self.members(self._look_up(token[0]) & self._all) if token else ():
            if match := phrase.pattern.fullmatch(folded) or phrase.pattern.match(folded):
                yield phrase.label, match.end()

    def scan(self, folded: str) -> "Scan":
        parts = TOKEN.split(folded)
        bits = list(map(self._look_up, parts[1::2]))
        met = reduce(or_, filter(None, bits), self._needless)
        possible = self._all & met
        for row in self._rows:
            possible &= met >> row
        words = compress(zip(list(accumulate(map(len, parts)))[::2], bits, strict=False), bits)
        return Scan(self, folded, possible, [(start, opens) for start, own in words if (opens := own & possible)])

    def _bits_of(self, token: str) -> int:
        key = token if token.isalpha() else token[0]
        stems = [f"{stem}*" for stem in filter(key.startswith, [key[0], *self._stems.get(key[:2], ())])]
        return reduce(or_, [self._bits_of_sets[n] for word in (key, *stems) for n in self._sets_with.get(word, ())], 0)

    def _members(self, bits: int) -> list[Phrase]:
        members = []
        while bits:
            members.append(self._phrases[rank := bits.bit_length() - 1])
            bits ^= 1 << rank
        return members[::-1]


class Scan(NamedTuple):
    """A lower-case text, with the phrases that may match in it."""

    phrases: PhraseIndex
    folded: str
    possible: int
    openings: list[tuple[int, int]]
    """Where a word starts, and those of them that it opens."""

    def find(self, group: str) -> list[Found]:
        """Every match of every phrase in a group, from left to right."""
        index, folded, possible, openings = self
        if not (wanted := possible & index.groups.get(group, 0)):
            return []
        return [
            (phrase, match)
            for start, opens in openings
            if (candidates := opens & wanted)
            for phrase in index.members(candidates)
            if (match := phrase.pattern.match(folded, start))
        ]
