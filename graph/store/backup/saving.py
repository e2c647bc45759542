"""Writing every node and relationship of a base to a file, as they stood at one moment."""

import gzip
import json
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from casegraph.graph.errors import DatabaseError
from casegraph.graph.store.backup.file_format import MARK, packed
from casegraph.graph.store.gateway import Gateway, Transaction
from casegraph.graph.store.history.versions import new_id
from casegraph.graph.store.schema import LABELS
from casegraph.graph.support.batching import batches
from casegraph.graph.support.new_files import new_file
from casegraph.graph.support.progress import Progress

_ROWS_IN_A_PAGE = 5_000
_LOCKED_PASSES = 5
_OF_THE_DATABASE = ("commits", "stamp", "followed", "terms")


@dataclass
class BackupReport:
    cases: int = 0
    nodes: int = 0
    relationships: int = 0
    left_out: int = 0
    """Other nodes in the database, which no relationship joins to the base."""


class _DisturbedError(Exception):
    """The product wrote during a pass that had not stopped it."""


def write_backup(
    gateway: Gateway, path: Path, overwrite: bool, everything: bool, progress: Progress | None = None
) -> BackupReport:
    """Neo4j offers no snapshot, so a pass counts only if nobody wrote during it, or the one before read the same.

    The first pass holds nobody up. Later ones hold the product's write lock, leaving only edits in Cypher to come
    between.
    """
    everything |= gateway.address.password_file is not None  # Whatever is in the managed server is the user's.
    with new_file(path, overwrite) as file:
        before = gateway.state()

        def stop_if_disturbed() -> None:
            if gateway.state() != before:
                raise _DisturbedError

        try:
            if before.outside_commits is not None:
                return gateway.reading(lambda tx: _pass(tx, file, everything, progress, stop_if_disturbed))[0]
        except _DisturbedError:
            pass
        earlier = None
        for _ in range(_LOCKED_PASSES):
            outside = gateway.state().outside_commits
            report, checksum = gateway.writing(lambda tx: _pass(tx, file, everything, progress), alters_base=False)
            if checksum == earlier or (outside is not None and outside == gateway.state().outside_commits):
                return report
            earlier = checksum
        raise DatabaseError("The base kept being edited in Cypher, so no backup was written. Repeat it in a pause.")


def _pass(
    transaction: Transaction,
    file: BinaryIO,
    everything: bool,
    progress: Progress | None,
    after_page: Callable[[], None] = lambda: None,
) -> tuple[BackupReport, int]:
    """Write the file from its start. Also returns a checksum of what was read."""
    all_nodes, all_relationships, written_in = transaction.run("backup/count_graph")[0]
    report, checksum = BackupReport(), 0
    numbers: dict[str, int] = {}

    def nodes() -> Iterator[list[Any]]:
        for node, labels, properties in transaction.stream("backup/backup_nodes", labels=LABELS, everything=everything):
            numbers[node] = len(numbers)
            report.cases += "Case" in labels and "Target" not in labels
            if "CaseBase" in labels:
                properties = {name: value for name, value in properties.items() if name not in _OF_THE_DATABASE}
            yield [labels, packed(properties)]

    def relationships() -> Iterator[list[Any]]:
        for start, edges in transaction.stream("backup/backup_relationships"):
            for kind, end, properties in edges:
                if start in numbers and end in numbers:
                    report.relationships += 1
                    yield [kind, numbers[start], numbers[end], packed(properties)]

    file.seek(0)
    file.truncate()
    with gzip.GzipFile("", "wb", compresslevel=3, fileobj=file) as archive:
        archive.write(_line({"is": MARK, "format": written_in, "id": new_id()}))
        for part, rows in (("nodes", nodes()), ("relationships", relationships())):
            for page in batches(rows, _ROWS_IN_A_PAGE):
                archive.write(line := _line({part: page}))
                checksum = zlib.crc32(line, checksum)
                after_page()
                if progress:
                    progress(len(numbers) + report.relationships, all_nodes + all_relationships)
        after_page()
        report.nodes = len(numbers)
        report.left_out = 0 if everything else max(0, all_nodes - report.nodes)
        archive.write(_line({"counts": vars(report)}))
    return report, checksum


def _line(content: dict[str, Any]) -> bytes:
    return json.dumps(content, separators=(",", ":"), sort_keys="is" not in content).encode() + b"\n"
