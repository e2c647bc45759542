"""A snapshot on disk. It is only ever a head start: one that is damaged, stale or unwritable costs a pull."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path
from typing import BinaryIO

import numpy as np
from pydantic_core import from_json, to_json

from casegraph.graph.errors import CasegraphError, Problem
from casegraph.graph.model.case import KINDS
from casegraph.graph.model.columns import FIELDS, Columns, new_dictionaries
from casegraph.graph.model.values import parse_value
from casegraph.graph.server import Address
from casegraph.graph.store.snapshot.refreshing import Snapshot
from casegraph.graph.support.new_files import new_file
from casegraph.graph.vocabulary import Vocabulary

_LAYOUT = 4


def cache_path(home: Path, address: Address) -> Path:
    """The managed server may change its port, so its cache does not depend on the address."""
    server = "managed" if address.password_file else f"{address.uri} {address.username} {address.database}"
    name = hashlib.sha256(f"{server} {_LAYOUT} {FIELDS}".encode()).hexdigest()[:16]
    return home / "columns" / f"{name}.npz"


def save(snapshot: Snapshot, path: Path) -> None:
    described = vars(snapshot) | {
        "columns": {
            kind: [
                columns.fields,
                {name: dictionary.items for name, dictionary in columns.dictionaries.items()},
                columns.distinct,
                columns.alike,
            ]
            for kind, columns in snapshot.columns.items()
        },
        "vocabulary": snapshot.vocabulary.model_dump(exclude_defaults=True),
        "problems": list(map(astuple, snapshot.problems)),
    }
    arrays = {f"{kind}.{name}": table for kind in KINDS for name, table in snapshot.columns[kind].tables.items()}
    arrays["described"] = np.frombuffer(to_json(described), dtype=np.uint8)
    save_if_possible(path, lambda file: np.savez(file, allow_pickle=False, **arrays))


def save_if_possible(path: Path, write: Callable[[BinaryIO], object]) -> None:
    with suppress(CasegraphError, OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with new_file(path, overwrite=True) as file:
            write(file)
        for abandoned in path.parent.glob("*.partial"):  # By a process that was killed.
            if abandoned.stat().st_mtime < path.stat().st_mtime - 3600:
                abandoned.unlink()


def load(path: Path) -> Snapshot:
    """The snapshot on disk, or an empty one. The archive's checksums reveal damage."""
    try:
        with path.open("rb") as file, np.load(file) as arrays:
            described = from_json(arrays["described"].tobytes(), cache_strings=False)
            columns = {}
            for kind in KINDS:
                fields, items, distinct, alike = described["columns"][kind]
                items["value"] = [parse_value(item) if type(item) is dict else item for item in items["value"]]
                tables = {key.partition(".")[2]: arrays[key] for key in arrays.files if key.startswith(f"{kind}.")}
                columns[kind] = Columns(
                    kind, fields, tables, new_dictionaries(items), frozenset(map(frozenset, distinct)), alike
                )
        decoded = {
            "columns": columns,
            "vocabulary": Vocabulary.model_validate(described["vocabulary"]),
            "problems": [Problem(*problem) for problem in described["problems"]],
        }
        return Snapshot(**described | decoded)
    except Exception:  # Damage can surface as almost any error of the zip, array or JSON readers.
        return Snapshot()
