"""The lexicon's phrase language, which docs/reports.md describes.

It has no unbounded repetition, so no phrase can make a search run away.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from casegraph.loaders.parsing.chinese import has_chinese
from casegraph.loaders.parsing.patterns import pattern
from casegraph.loaders.reports import numerals

LONGEST_PHRASE = 20_000  # Characters of regular expression, with its lists written out.
MOST_WAYS = 50_000  # In which a phrase's gaps and optional parts can be tried at one place.
MOST_NEEDS = 3
_LONG = 300

_SYNTAX = pattern(r"\.\.\.|[()\[\]|!_]|\{\w+\}|#[a-z_]*|=\d+|[a-z][a-z0-9']*\*?|\d+|[^\x00-\x7f]+|\S")
TOKEN = pattern(r"([a-z]+|\d[\d.,:/]*|[^\s,])", re.ASCII)
_GROUP = pattern(r"\((?<!\\\()(?!\?)")
_WORD_END = r"\b(?:'s)?[ -]*+"
_ANY_WORD = r"(?:[a-z]++(?:'s)?|\d++(?:[.,]\d++)?+|[\"'/°%~\(\)]++)[ -]*+"

Need: TypeAlias = tuple[int, frozenset[str]]
"""Words of which every match holds one, after how rare the commonest is. Short words are taken to be common."""


class Piece(NamedTuple):
    """Part of a phrase. `readers` says what each of its groups holds: a constant, or the name of a table of units."""

    regex: str
    openings: frozenset[str] = frozenset()
    optional: bool = False
    readers: tuple[int | str, ...] = ()
    ways: int = 1
    needs: tuple[Need, ...] = ()
    """The rarest first."""
    bracketed: bool = False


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
        return self._choice(iter(_SYNTAX.findall(phrase.lower())), "", has_chinese(phrase))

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
                return Piece(f"(?:{inner.regex})?", inner.openings, True, inner.readers, inner.ways + 1, bracketed=True)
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
        number = (0, numerals.OPENINGS)
        if not table:
            return Piece(f"({numerals.NUMBER})[ -]*+", numerals.OPENINGS, readers=("",), needs=(number,))
        if table not in self.units:
            raise ValueError(f"there is no table of units named {table!r}")
        spellings = "|".join(map(re.escape, sorted(self.units[table], key=len, reverse=True)))
        regex = rf"({numerals.AMOUNT})[ -]?[余多]?({spellings})(?:(?<![a-z])|(?![a-z/]))[ -]*+"
        units = [unit[0] for unit in map(TOKEN.match, self.units[table]) if unit]
        needs = ((3, frozenset(units)), number) if len(units) == len(self.units[table]) else (number,)
        return Piece(regex, numerals.OPENINGS, readers=(table, table), needs=needs)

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
        needs = tuple((4, frozenset(sign)) for sign in token[: -MOST_NEEDS - 1 : -1] if has_chinese(sign))
        return Piece(f"{re.escape(token)} ?+", frozenset(token[0]), needs=needs)
    opening = token if token.rstrip("*").isalpha() else re.split("[^a-z]", token)[0]
    words = frozenset([opening])
    return Piece(token.replace("*", "[a-z]*+") + _WORD_END, words, needs=((len(opening), words),))


def _not_before(piece: Piece) -> str:
    return f"(?!{_GROUP.sub('(?:', piece.regex)})"


def _sequence(pieces: list[Piece]) -> Piece:
    if len(pieces) < 2:
        return pieces[0] if pieces else Piece("", optional=True)
    _, openings, optional, readers, ways, needs, _ = zip(*pieces, strict=True)
    first = optional.index(False) if False in optional else len(pieces)
    # The opening is known to be there when a phrase is tried, so it comes last.
    later = sorted(sum(needs[:0:-1], ()), key=itemgetter(0), reverse=True)
    return Piece(
        "".join(_repeated(piece, len(list(run))) for piece, run in groupby(pieces)),
        frozenset().union(*openings[: first + 1]) if first else openings[0],
        first == len(pieces),
        sum(readers, ()),
        math.prod(ways),
        (*later, *needs[0])[:MOST_NEEDS],
    )


def _repeated(piece: Piece, times: int) -> str:
    """An optional part that stands several times is written once, which is quicker both to compile and to try."""
    if times > 1 and piece.bracketed and not piece.readers:
        return f"{piece.regex.removesuffix('?')}{{0,{times}}}"
    return piece.regex * times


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
    _, openings, optional, _, ways, needs, _ = zip(*pieces, strict=True)
    readers = tuple(reader for piece in others for reader in piece.readers)
    return Piece(f"(?:{regex})", frozenset().union(*openings), any(optional), readers, max(ways), _any_of(needs))


def _any_of(options: Sequence[tuple[Need, ...]]) -> tuple[Need, ...]:
    """What a match needs, whichever option it is of. One with few needs repeats them."""
    merged = []
    for place in range(max(map(len, options)) if all(options) else 0):
        rarities, words = zip(*[needs[place % len(needs)] for needs in options], strict=True)
        merged.append((min(rarities), frozenset().union(*words)))
    return tuple(merged)
