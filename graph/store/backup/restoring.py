"""Filling an empty base from a backup.

Until that is finished, the CaseBase node says `restoring`, so that no other command uses the base, and each new node
has a label by which a second attempt can clear away the first.
"""

import secrets
from collections import deque
from functools import partial
from pathlib import Path
from typing import Any

from casegraph.graph.errors import DatabaseError
from casegraph.graph.formats import FORMAT
from casegraph.graph.store import terms
from casegraph.graph.store.backup.file_format import read_pages, unpacked
from casegraph.graph.store.backup.saving import BackupReport
from casegraph.graph.store.gateway import Gateway, Transaction
from casegraph.graph.store.migrations import format_reached, migrate
from casegraph.graph.store.opening import open_base
from casegraph.graph.support.batching import batches
from casegraph.graph.support.progress import Progress

_NODES_IN_A_BATCH = 20_000
_CHARACTERS_IN_A_BATCH = 5_000_000  # A whole page of runs, with their answers, would not fit in a small heap.
_NOT_EMPTY = (
    "The base is not empty, and a backup goes only into an empty one. Nothing was changed. "
    "Set CASEGRAPH_HOME to a new folder, or NEO4J_URI to an empty database."
)


def verify_backup(path: Path) -> tuple[str, BackupReport]:
    """A whole backup's id, and what it holds."""
    pages = read_pages(path)
    return str(next(pages).get("id")), BackupReport(**deque(pages, maxlen=1)[0]["counts"])


def fill_from_backup(
    gateway: Gateway, path: Path, backup_id: str, contents: BackupReport, progress: Progress | None = None
) -> None:
    """Restore a verified backup, and upgrade what it held to this release's format."""
    gateway.restoring = secrets.token_hex(8)
    filled = f"restored {backup_id}"  # The base's stamp once the last relationship is in.
    state = gateway.state()
    base = state.base or {}
    if "restoring" not in base:
        if state.outside_commits is not None and state.stamp == f"{filled} {state.outside_commits}":
            return
        if base and format_reached(base) < FORMAT and gateway.read("backup/holds_records")[0][0]:
            raise DatabaseError(_NOT_EMPTY)  # Opening it would upgrade it.
        open_base(gateway, home=None)
    elif str(base.get("stamp")).startswith("restored ") and base.get("stamp") != filled:
        raise DatabaseError("The base holds another backup, whose restore is unfinished. Repeat it with that file.")
    else:
        gateway.administer("backup/take_over_restore", attempt=gateway.restoring)

    if base.get("stamp") != filled:
        if "restoring" not in base:
            gateway.writing(partial(_claim, gateway.restoring))
        while gateway.write("backup/clear_restored", limit=_NODES_IN_A_BATCH)[0][0]:
            pass
        _create(gateway, path, contents, progress)
        gateway.write("backup/stamp_restored", stamp=filled)
    migrate(gateway)
    gateway.writing(terms.install_builtin, alters_base=False)
    # This stamp tells a repeat that nobody has changed the base since, even in Cypher.
    stamp = f"{filled} {gateway.state().outside_commits}"
    while gateway.write("backup/release_restored", limit=_NODES_IN_A_BATCH, stamp=stamp, alters_base=False)[0][0]:
        pass


def _claim(attempt: str, transaction: Transaction) -> None:
    vocabulary, broken_entries = terms.read_vocabulary(transaction)
    if transaction.run("backup/holds_records")[0][0] or broken_entries or terms.users_entries(vocabulary):
        raise DatabaseError(_NOT_EMPTY)
    transaction.run("backup/claim_for_restore", attempt=attempt)


def _create(gateway: Gateway, path: Path, contents: BackupReport, progress: Progress | None) -> None:
    nodes: list[str] = []
    done = 0
    for page in read_pages(path):
        if rows := page.get("nodes"):
            for batch in batches(rows, _CHARACTERS_IN_A_BATCH, _characters):
                new = [[labels, unpacked(properties)] for labels, properties in batch]
                nodes += [node for _, node in sorted(gateway.write("backup/restore_nodes", nodes=new)[0]["nodes"])]
        elif rows := page.get("relationships"):
            edges = [[kind, nodes[start], nodes[end], unpacked(properties)] for kind, start, end, properties in rows]
            gateway.write("backup/restore_relationships", relationships=edges)
        if rows and progress:
            progress(done := done + len(rows), contents.nodes + contents.relationships)


def _characters(node: list[Any]) -> int:
    return sum(len(value) for value in node[1].values() if isinstance(value, str))
