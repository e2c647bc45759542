"""An index that finds many phrases in one pass over a sentence.

A set of phrases is an integer with a bit for each. A phrase is tried only at a word that opens it, in a sentence that
has the other words that it needs, and is compiled when it is first tried.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, reduce
from itertools import accumulate, compress
from operator import or_
from typing import NamedTuple, TypeAlias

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
Indexed: TypeAlias = tuple[Piece, Label, str]
"""A phrase, what it stands for, and the group with which it is looked for."""


class PhraseIndex:
    def __init__(self, entries: list[Indexed]) -> None:
        self._phrases = [Phrase(label, piece.readers, pattern(piece.regex, re.ASCII)) for piece, label, _ in entries]
        self.groups: defaultdict[str, int] = defaultdict(int)
        # A word's bits are a row for the phrases that it opens, and a row for each place among their needs.
        self._rows = [row * len(entries) for row in range(1, MOST_NEEDS + 1)]
        self._all = (1 << len(entries)) - 1
        self._needless = 0
        by_words: defaultdict[frozenset[str], int] = defaultdict(int)
        for rank, (piece, _, group) in enumerate(entries):
            self.groups[group] |= 1 << rank
            by_words[piece.openings] |= 1 << rank
            for row, (_, words) in zip(self._rows, piece.needs, strict=False):
                by_words[words] |= 1 << (row + rank)
            for row in self._rows[len(piece.needs) :]:
                self._needless |= 1 << (row + rank)
        self._bits: defaultdict[str, list[int]] = defaultdict(list)
        for words, bits in by_words.items():
            for word in words:
                self._bits[word].append(bits)
        self._stems: defaultdict[str, list[str]] = defaultdict(list)
        for stem in (word[:-1] for word in self._bits if word[1:].endswith("*")):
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
        return reduce(or_, [bits for word in (key, *stems) for bits in self._bits.get(word, ())], 0)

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
