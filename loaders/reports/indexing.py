"""From a lexicon's files and the vocabulary's terms to the indexes of their phrases.

That takes longer than all the rest of reading one report, so the result is kept in the cache.
"""

import hashlib
import marshal
import sys
import tomllib
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from casegraph.graph.errors import CasegraphError, InputError, Problem
from casegraph.graph.settings import Settings
from casegraph.graph.support.new_files import new_file
from casegraph.loaders.reports.lexicon_tables import Entry, Tables
from casegraph.loaders.reports.phrase_index import IndexTables, Label, tabulated
from casegraph.loaders.reports.phrases import Grammar, Piece, literal

Spelling: TypeAlias = tuple[str, str, str]
"""A label's family and name, and words from the vocabulary that stand for it."""

_SOURCES = ("indexing", "lexicon_tables", "numerals", "phrase_index", "phrases")  # The modules that shape the result.


class Indexed(NamedTuple):
    """Plain data only."""

    tables: dict[str, Any]
    layout: IndexTables
    prose: IndexTables
    words: set[str]
    """Every word of the phrases. A stem ends in "*"."""


def indexed(texts: list[str], spellings: list[Spelling], name: str) -> Indexed:
    """`texts` are TOML, and later ones add to earlier. The cache holds one result under each `name`."""
    code = [Path(__file__).with_name(f"{module}.py").read_bytes() for module in _SOURCES]
    key = hashlib.sha256(repr((sys.version, texts, spellings)).encode() + b"".join(code)).digest()
    kept = Settings.from_environment().cache / "lexicon" / name
    with suppress(OSError):
        content = memoryview(kept.read_bytes())
        digest, body = content[: len(key)], content[len(key) :]
        if digest == _sealed(key, body):
            return Indexed(*marshal.loads(body))
    result = _index(texts, spellings)
    with suppress(OSError, CasegraphError):  # Without a cache it is only slower.
        kept.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with new_file(kept, overwrite=True) as file:
            packed = marshal.dumps(tuple(result))
            file.write(_sealed(key, packed) + packed)
    return result


def _sealed(key: bytes, body: bytes | memoryview) -> bytes:
    """It differs if the lexicon has changed, and if the file is damaged."""
    return hashlib.sha256(key + zlib.crc32(body).to_bytes(4)).digest()


def _index(texts: list[str], spellings: list[Spelling]) -> Indexed:
    merged: dict[str, Any] = reduce(_merged, map(tomllib.loads, texts))
    tables = Tables.model_validate(merged)
    grammar = Grammar(tables.lists, tables.units)

    def phrases(families: Mapping[Any, Mapping[Any, Entry]]) -> list[tuple[Piece, Label]]:
        return [phrase for family, entries in families.items() for phrase in _phrases(grammar, family, entries)]

    layout = phrases({"heading": tables.heading, "field": tables.field})
    prose = phrases({family: getattr(tables, family) for family in ("marker", "event", "harm", "number", "typhoon")})
    told = {event.scenario for event in tables.event.values()}  # A user's phrases for a scenario replace its names.
    spellings = [spelling for spelling in spellings if spelling[0] != "event" or spelling[1] not in told]
    prose += [*phrases(tables.term), *phrases(tables.cause), *_literals(grammar, spellings)]
    return Indexed(merged, tabulated(layout, _group), tabulated(prose, _group), grammar.words)


def _merged(base: Any, extra: Any) -> Any:
    if isinstance(base, dict) and isinstance(extra, dict):
        return base | {key: _merged(base.get(key), value) for key, value in extra.items()}
    return base + extra if isinstance(base, list) and isinstance(extra, list) else extra


def _phrases(grammar: Grammar, family: str, entries: Mapping[str, Entry]) -> Iterator[tuple[Piece, Label]]:
    for name, entry in entries.items():
        for use in Entry.model_fields:
            for phrase in getattr(entry, use):
                try:
                    yield from ((piece, Label(family, name, use)) for piece in grammar.alternatives(phrase))
                except (ValueError, RecursionError) as error:
                    reason = error if isinstance(error, ValueError) else "it is nested too deeply"
                    message = f"the phrase {phrase[:80]!r} cannot be used: {reason}"
                    raise InputError([Problem(message, field=f"{family}.{name}.{use}")]) from None


def _literals(grammar: Grammar, spellings: list[Spelling]) -> Iterator[tuple[Piece, Label]]:
    # "Passenger" or "fishing" is a ship type in a table's cell, but in prose only before a word such as "vessel".
    hull = grammar.parse("{hull}")
    ship_words = tuple("|".join([*grammar.lists["hull"], *grammar.lists["craft"]]).split("|"))
    for family, name, spelling in spellings:
        label, piece = Label(family, name), literal(spelling)
        if family == "Ship type" and not spelling.replace("-", " ").endswith(ship_words):
            piece = piece._replace(regex=piece.regex + hull.regex)
        elif family == "Ship type":
            yield literal(f"{spelling}s"), label
        elif family == "Cargo type":
            yield literal(spelling.removesuffix("s") if spelling.endswith("s") else f"{spelling}s"), label
        yield piece, label


def _group(label: Label) -> str:
    """Facts are looked for in every sentence; a marker, a cue or a kind of cause only in those that ask for it."""
    if label.family in ("marker", "cue") and label.name != "numbered":
        return f"{label.family} {label.name}"
    return label.family if label.family in ("fault", "topic", "condition") else "facts"
