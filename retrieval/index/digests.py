"""A number for each case, which changes with what it says, however the change was made."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from casegraph.graph.model.columns import ALL_TABLES, SEQUENCES, Codes
from casegraph.graph.model.values import fold
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.index.values import renumber

Digests: TypeAlias = NDArray[np.uint64]
DIGEST = np.dtype("<u8")


def content_digests(precedents: Precedents, rows: Codes, tables: Iterable[str] = ALL_TABLES) -> Digests:
    """Of what these cases say. They depend on neither the order of the cases nor the codes of their values."""
    fields = precedents.columns.fields
    # A storm is compared on its year and country too.
    named = ("key", "date", "country") if precedents.kind == "typhoon" else ("key",)
    digests = _mixed(
        _hashed(map(repr, zip(*([fields[name][row] for row in rows.tolist()] for name in named), strict=True)))
    )
    for table in tables:
        owners, places = precedents.entries_of(table, rows)
        codes, entries = precedents.columns.tables[table][1:, places], _hashed([table]).repeat(len(owners))
        if table == "facts":  # Where scenarios disagree, the first counts.
            entries += _repeats(owners, codes[1], codes[2])
        elif table in SEQUENCES:
            entries += (places - precedents.starts(table)[rows][owners]).astype(DIGEST)
        for dictionary, column in zip(ALL_TABLES[table], codes, strict=True):
            entries = _mixed(
                entries ^ (_items(precedents, dictionary, column) if dictionary else column.astype(DIGEST))
            )
        np.add.at(digests, owners, entries)
    return digests


def case_digests(precedents: Precedents) -> Digests:
    """Of all that bears on each case's links. An event's records stand in for each other, so who they are counts."""
    events = np.zeros(len(precedents), dtype=DIGEST)
    np.add.at(events, precedents.events, _hashed(precedents.columns.fields["key"]))
    own = content_digests(precedents, np.arange(len(precedents)), ALL_TABLES.keys() - {"outcomes"})
    return own + _mixed(events[precedents.events])


def _items(precedents: Precedents, dictionary: str, codes: Codes) -> Digests:
    (seen, places), items = renumber(codes), precedents.names(dictionary)
    return _hashed(map(_spelled if dictionary == "value" else fold, (items[code] for code in seen.tolist())))[places]


def _spelled(value: object) -> str:
    return repr(float(value) if type(value) is int else value)


def _hashed(texts: Iterable[str]) -> Digests:
    return np.frombuffer(b"".join(blake2b(text.encode(), digest_size=8).digest() for text in texts), dtype=DIGEST)


def _mixed(numbers: Digests) -> Digests:
    """SplitMix64's last step, after which each bit depends on every other."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        numbers = (numbers ^ (numbers >> np.uint64(shift))) * np.uint64(factor)
    return numbers


def _repeats(*columns: Codes) -> Digests:
    """For each entry, how many earlier ones are the same."""
    order = np.lexsort(columns[::-1])
    places = np.arange(len(order))
    is_first = np.any([np.diff(column[order], prepend=-1) != 0 for column in columns], axis=0)
    repeats = np.empty(len(order), dtype=DIGEST)
    repeats[order] = places - np.maximum.accumulate(places * is_first)
    return repeats
