"""The lexicon's phrase language, which docs/reports.md describes, and an index that finds many phrases in one pass.

The language has no unbounded repetition, so no phrase can make a search run away. Phrases are indexed by their
opening words and compiled when a text first holds both an opening and an ending.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from operator import attrgetter
from typing import Generic, NamedTuple, TypeVar

from casegraph.loaders.reports import numerals

LONGEST_PHRASE = 20_000  # Characters of regular expression, with its lists written out.
MOST_WAYS = 50_000  # In which a phrase's gaps and optional parts can be tried at one place.
_LONG = 300

_SYNTAX = re.compile(r"\.\.\.|[()\[\]|!_]|\{\w+\}|#[a-z_]*|=\d+|[a-z][a-z0-9']*\*?|\d+|[^\x00-\x7f]+|\S")
_TOKEN = re.compile(r"[a-z]+|\d[\d.,:/]*|[^\s,]", re.ASCII)
_WORD_END = r"\b(?:'s)?[ -]*+"
_ANY_WORD = r"(?:[a-z]++(?:'s)?|\d++(?:[.,]\d++)?+|[\"'/°%~\(\)]++)[ -]*+"
_CHINESE = re.compile("[一-鿿]")

_RANK = attrgetter("rank")

_LabelT = TypeVar("_LabelT")


class Piece(NamedTuple):
    """Part of a phrase. `readers` says what each of its groups holds: a constant, or the name of a table of units."""

    regex: str
    openings: frozenset[str] = frozenset()
    optional: bool = False
    readers: tuple[int | str, ...] = ()
    ways: int = 1
    endings: frozenset[str] = frozenset()
    """Every match holds one of these words, if possible after its opening. Empty if there are no such words."""


@dataclass
class Grammar:
    """Turns phrases into pieces, given the lexicon's lists and units."""

    lists: Mapping[str, Sequence[str]]
    units: Mapping[str, Mapping[str, float]]
    words: set[str] = field(default_factory=set)
    """Every word of the phrases so far. A stem ends in "*"."""
    _parsed: dict[str, Piece | None] = field(default_factory=dict)

    def parse(self, phrase: str) -> Piece:
        return _usable(_either(self._options(phrase)))

    def alternatives(self, phrase: str) -> list[Piece]:
        """The phrase in parts, so that a text compiles only the long alternatives that it has the words for."""
        options = self._options(phrase)
        short = [option for option in options if len(option.regex) < _LONG]
        long = [option for option in options if len(option.regex) >= _LONG]
        return list(map(_usable, [_either(short), *long] if short else long))

    def _options(self, phrase: str) -> list[Piece]:
        return self._choice(iter(_SYNTAX.findall(phrase.lower())), "", bool(_CHINESE.search(phrase)))

    def _choice(self, tokens: Iterator[str], closer: str, chinese: bool) -> list[Piece]:
        options: list[list[Piece]] = [[]]
        while (token := next(tokens, "")) != closer:
            if token == "|":
                options.append([])
            else:
                options[-1].append(self._atom(token, tokens, chinese))
        return list(map(_sequence, options))

    def _atom(self, token: str, tokens: Iterator[str], chinese: bool) -> Piece:
        match token:
            case "" | ")" | "]":
                raise ValueError("its brackets do not pair up")
            case "(":
                return _either(self._choice(tokens, ")", chinese))
            case "[":
                inner = _either(self._choice(tokens, "]", chinese))
                return Piece(f"(?:{inner.regex})?", inner.openings, True, inner.readers, inner.ways + 1)
            case "!":
                inner = self._atom(next(tokens, ""), tokens, chinese)
                return Piece(_not_before(inner), optional=True, ways=inner.ways)
            case "_":
                return Piece(_not_before(self._list("gap_ends")) + _ANY_WORD, frozenset([""]))
            case "...":
                ends = _not_before(self._list("chinese_gap_ends" if chinese else "gap_ends"))
                step, most = ("[^,。;]", 12) if chinese else (_ANY_WORD, 6)
                return Piece(f"(?:{ends}{step}){{0,{most}}}?", frozenset([""]), ways=most + 1)
        if token[0] == "#":
            return self._amount(token[1:])
        if token[0] == "{" and token[1:]:
            return self._list(token[1:-1])
        if token[0] == "=" and token[1:]:
            return Piece("()", optional=True, readers=(int(token[1:]),))
        self.words.add(token)
        return _literal(token)

    def _amount(self, table: str) -> Piece:
        if not table:
            return Piece(f"({numerals.NUMBER})[ -]*+", numerals.OPENINGS, readers=("",))
        if table not in self.units:
            raise ValueError(f"there is no table of units named {table!r}")
        spellings = "|".join(map(re.escape, sorted(self.units[table], key=len, reverse=True)))
        regex = rf"({numerals.AMOUNT})[ -]?[余多]?({spellings})(?:(?<![a-z])|(?![a-z/]))[ -]*+"
        units = [_TOKEN.match(spelling) for spelling in self.units[table]]
        endings = frozenset(unit[0] for unit in units if unit) if all(units) else frozenset()
        return Piece(regex, numerals.OPENINGS, readers=(table, table), endings=endings)

    def _list(self, name: str) -> Piece:
        if name not in self.lists:
            raise ValueError(f"there is no list named {name!r}")
        if name not in self._parsed:
            self._parsed[name] = None
            self._parsed[name] = _either(self._options("|".join(self.lists[name])))
        if not (piece := self._parsed[name]):
            raise ValueError(f"the list {name!r} contains itself")
        return piece


def _usable(piece: Piece) -> Piece:
    if piece.optional or "" in piece.openings:
        raise ValueError("it must open with a word, a list or a number")
    if piece.ways > MOST_WAYS:
        raise ValueError("it has too many gaps and optional parts; split it")
    return piece


def literal(text: str) -> Piece:
    """Words that stand for themselves, whatever signs they hold."""
    return _sequence(list(map(_literal, re.findall(r"[a-z][a-z0-9]*|\d+|[^\x00-\x7f]+|[^\s-]", text.lower()))))


@lru_cache(maxsize=10_000)
def _literal(token: str) -> Piece:
    if not "a" <= token[0] <= "z":
        return Piece(f"{re.escape(token)} ?+", frozenset(token[0]), endings=frozenset(filter(_CHINESE.match, token[0])))
    opening = token if token.rstrip("*").isalpha() else re.split("[^a-z]", token)[0]
    return Piece(token.replace("*", "[a-z]*+") + _WORD_END, frozenset([opening]), endings=frozenset([opening]))


def _not_before(piece: Piece) -> str:
    without_groups = re.sub(r"(?<!\\)\((?!\?)", "(?:", piece.regex)
    return f"(?!{without_groups})"


def _sequence(pieces: list[Piece]) -> Piece:
    if len(pieces) < 2:
        return pieces[0] if pieces else Piece("", optional=True)
    first = next((index for index, piece in enumerate(pieces) if not piece.optional), len(pieces))
    return Piece(
        "".join(piece.regex for piece in pieces),
        frozenset().union(*(piece.openings for piece in pieces[: first + 1])),
        first == len(pieces),
        tuple(reader for piece in pieces for reader in piece.readers),
        math.prod(piece.ways for piece in pieces),
        max((piece.endings for piece in reversed(pieces[1:])), key=_rarity) or pieces[0].endings,
    )


def _rarity(words: frozenset[str]) -> int:
    """Short words are common, so the best to look for are those of which even the shortest is long."""
    return min((len(word) if word.isascii() else 4 for word in words), default=0)


def _either(pieces: list[Piece]) -> Piece:
    if len(pieces) == 1:
        return pieces[0]
    # Options that end in a word share that ending, which halves the time to compile them.
    words = [piece for piece in pieces if piece.regex.endswith(_WORD_END) and not piece.readers]
    others = [piece for piece in pieces if not piece.regex.endswith(_WORD_END) or piece.readers]
    stems = sorted((piece.regex.removesuffix(_WORD_END) for piece in words), key=len, reverse=True)
    regex = "|".join([piece.regex for piece in others] + [f"(?:{'|'.join(stems)}){_WORD_END}"] * bool(words))
    if len(regex) > LONGEST_PHRASE:
        raise ValueError("it is too long, with its lists written out")
    return Piece(
        f"(?:{regex})",
        frozenset().union(*(piece.openings for piece in pieces)),
        any(piece.optional for piece in pieces),
        tuple(reader for piece in others for reader in piece.readers),
        max(piece.ways for piece in pieces),
        frozenset().union(*(piece.endings for piece in pieces))
        if all(piece.endings for piece in pieces)
        else frozenset(),
    )


@dataclass(eq=False)
class Phrase(Generic[_LabelT]):
    piece: Piece
    label: _LabelT
    rank: int

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self.piece.regex, re.ASCII)


class _Word(NamedTuple, Generic[_LabelT]):
    """What the index knows of one word of a text."""

    keys: frozenset[str]
    """The openings and endings that it counts as."""
    opens: list[Phrase[_LabelT]]
    always: list[Phrase[_LabelT]]
    """Those of them that need no other word."""
    endings: frozenset[str]
    """The words that the rest need."""
    possible: Callable[[frozenset[str]], list[Phrase[_LabelT]]]
    """Those that may match, given some of these words."""


class PhraseIndex(Generic[_LabelT]):
    def __init__(self) -> None:
        self._by_opening: defaultdict[str, list[Phrase[_LabelT]]] = defaultdict(list)
        self._keys: set[str] = set()
        self._stem_sizes: defaultdict[str, set[int]] = defaultdict(set)
        """By their first two letters."""
        self._size = 0
        self._look_up = lru_cache(maxsize=100_000)(self._word)
        self._for_keys = cache(self._indexed)

    def add(self, piece: Piece, label: _LabelT) -> None:
        self._size += 1
        phrase = Phrase(piece, label, self._size)
        for key in (piece.openings | piece.endings) - self._keys:
            self._keys.add(key)
            if key[1:].endswith("*"):
                self._stem_sizes[key[:2]].add(len(key) - 1)
        for opening in piece.openings:
            self._by_opening[opening].append(phrase)

    def find(self, folded: str) -> Iterator[tuple[Phrase[_LabelT], re.Match[str]]]:
        """Every match of every phrase in lower-case text, from left to right."""
        tokens = _TOKEN.findall(folded)
        words = list(map(self._look_up, tokens))
        present = set().union(*[word.keys for word in words if word])
        end = 0
        for token, word in zip(tokens, words, strict=True):
            end = folded.find(token, end) + len(token)
            if word and word.opens:
                alone = word.endings.isdisjoint(present)
                for phrase in word.always if alone else word.possible(word.endings & present):
                    if match := phrase.pattern.match(folded, end - len(token)):
                        yield phrase, match

    def at_start(self, folded: str) -> Iterator[tuple[_LabelT, int]]:
        """The labels of the phrases with which the text starts, and where each ends."""
        token = _TOKEN.match(folded)
        word = self._look_up(token[0]) if token else None
        for phrase in word.opens if word else []:
            if match := phrase.pattern.fullmatch(folded) or phrase.pattern.match(folded):
                yield phrase.label, match.end()

    def _word(self, token: str) -> _Word[_LabelT] | None:
        stems = [f"{token[:size]}*" for size in (1, *self._stem_sizes.get(token[:2], ()))]
        keys = self._keys.intersection([token, *stems] if token.isalpha() else [token[0]])
        return self._for_keys(frozenset(keys)) if keys else None

    def _indexed(self, keys: frozenset[str]) -> _Word[_LabelT]:
        opens = sorted({phrase for key in keys for phrase in self._by_opening.get(key, ())}, key=_RANK)

        always = [phrase for phrase in opens if not phrase.piece.endings or not keys.isdisjoint(phrase.piece.endings)]
        by_ending: dict[str, list[Phrase[_LabelT]]] = {}
        for phrase in set(opens).difference(always):
            for ending in phrase.piece.endings:
                by_ending.setdefault(ending, []).append(phrase)

        @lru_cache(maxsize=1_000)
        def possible(endings: frozenset[str]) -> list[Phrase[_LabelT]]:
            return sorted(set(always).union(*map(by_ending.__getitem__, endings)), key=_RANK)

        return _Word(keys, opens, always, frozenset(by_ending), possible)
