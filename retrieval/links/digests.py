"""A number for each case, which changes with anything that bears on its links, however the change was made."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from casegraph.graph.model.columns import TABLES, Codes
from casegraph.graph.model.values import fold
from casegraph.retrieval.index.precedents import Precedents

Digests: TypeAlias = NDArray[np.uint64]
DIGEST = np.dtype("<u8")


def case_digests(precedents: Precedents) -> Digests:
    """They depend on neither the order of the cases nor the codes that their values were given."""
    columns = precedents.columns
    hashes = {
        name: _hashed(map(_spelled if name == "value" else fold, dictionary.items))
        for name, dictionary in columns.dictionaries.items()
    }
    keys = _hashed(columns.fields["key"])
    # The records of one event stand in for each other, so a case changes when one joins its event or leaves it.
    events = np.zeros(precedents.events.max() + 1, dtype=DIGEST)
    np.add.at(events, precedents.events, keys)
    digests = _mixed(_mixed(keys) ^ events[precedents.events])
    for (table, dictionaries), salt in zip(TABLES.items(), _hashed(TABLES), strict=True):
        if table == "outcomes":
            continue
        rows, *codes = columns.tables[table]
        entries = np.full(len(rows), salt)
        if table == "facts":  # Where scenarios disagree, the first counts.
            entries += _repeats(rows, codes[1], codes[2])
        for dictionary, column in zip(dictionaries, codes, strict=True):
            entries = _mixed(entries ^ hashes[dictionary][column])
        np.add.at(digests, rows, entries)
    return digests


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
