"""Keeping the managed base whole when its disk fills.

A commit that meets a full disk leaves part of its record in the transaction log. Neo4j recovers from that, as from any
crash. But if it is then shut down politely it writes the same bytes again, and cannot read the log afterwards.
"""

import os
import re
import shutil
from pathlib import Path

from casegraph.graph.errors import DatabaseError
from casegraph.graph.server.address import Address
from casegraph.graph.server.logs import read_log
from casegraph.graph.server.notices import say
from casegraph.graph.server.process import recognise

RESERVE = 100 * 10**6
"""Bytes that writes leave free: several times the largest batch."""

_FULL = re.compile(r"[^\n]*\n[^\n]*(No space left|not enough space|quota exceeded)", re.IGNORECASE)
_RECOVERED = re.compile(r"\[neo4j/\w+\] Recovery (in '\w+' mode )?completed")
_KILL_SECONDS = 30
_SECTOR = 512
_SHORTEST_REPEAT = 64
_LONGEST_REPEAT = 4 << 20  # Neo4j's largest log buffer.


def require_room(address: Address) -> None:
    """Refuse a write to the managed server while its disk is nearly full."""
    data = address.password_file and address.password_file.parent / "data"
    if data and (free := shutil.disk_usage(data).free) < RESERVE:
        raise DatabaseError(
            f"The disk that holds {data} is nearly full: {free / 10**6:.0f} MB are free, and a write needs "
            f"{RESERVE // 10**6}. Whatever was stored is whole. Free some space and repeat the command."
        )


def halt_if_unable_to_log(address: Address, code: str | None) -> None:
    """End at once a managed server whose commit failed with this code for want of a writable log, and say so."""
    if address.password_file and address.pid and (code or "").endswith(".TransactionLogError"):
        if server := recognise(address.pid):
            server.end(_KILL_SECONDS, politely=False)
        raise DatabaseError(
            f"Neo4j could not write to the disk that holds {address.password_file.parent}, which is full or failing, "
            "and was stopped. Whatever was stored is whole. Free some space and repeat the command."
        )


def met_a_full_disk(debug_log: Path) -> bool:
    """Whether a commit failed on a full disk, and the database has not recovered since."""
    _, panic, since = read_log(debug_log).rpartition("Database panic")
    return bool(panic and _FULL.match(since) and not _RECOVERED.search(since))


def mend_transaction_logs(data: Path) -> None:
    """Cut from each database's newest log the bytes that a shutdown wrote a second time. The server is not running."""
    for folder in data.glob("transactions/*/"):
        logs = [log for log in folder.glob("neostore.transaction.db.*") if log.suffix[1:].isdigit()]
        if newest := max(logs, key=lambda log: int(log.suffix[1:]), default=None):
            with newest.open("r+b") as file:
                start = max(file.seek(0, os.SEEK_END) - 2 * _LONGEST_REPEAT, 0) // _SECTOR * _SECTOR
                file.seek(start)
                if repeated := repeated_end(tail := file.read()):
                    file.truncate(start + len(tail) - repeated)
                    say(f"Mended {newest}, which a full disk had torn. Every case that was stored is kept.")


def repeated_end(log: bytes) -> int:
    """How many of the last bytes, from the start of a sector, only repeat those just before them.

    No finished commit is among them: each ends in its own number and checksum, and so never stands twice.

    >>> cut_short = bytes(range(1, 201))
    >>> repeated_end(b"-" * 312 + cut_short + cut_short), repeated_end(b"-" * 312 + cut_short)
    (200, 0)
    """
    end = log[-_SHORTEST_REPEAT:]
    if not any(log[-8 * _SECTOR :]):  # The unused room of a preallocated log.
        return 0
    for tear in range(_SECTOR, len(log) - _SHORTEST_REPEAT + 1, _SECTOR):
        if log.endswith(end, 0, tear) and log.endswith(log[tear:], 0, tear):
            return len(log) - tear
    return 0
