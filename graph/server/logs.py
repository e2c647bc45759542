"""Reading Neo4j's logs."""

import re
from pathlib import Path


def log_says(log: Path, pattern: str) -> bool:
    return re.search(pattern, read_log(log)) is not None


def quote_cause(log: Path) -> str:
    """The first error since Neo4j last began to start, and its deepest cause."""
    latest = read_log(log).rpartition("Logging config in use")[2]
    lines = [line for line in latest.splitlines() if not line.startswith(("\t", " "))]
    errors = [line for line in lines if re.search(r" ERROR |^(Error|Exception|Invalid|Unrecognized|Terminating)", line)]
    causes = [line for line in lines if line.startswith("Caused by: ")]
    quoted = errors[:1] + causes[-1:] or lines[-3:] or ["(nothing)"]
    return "\n  ".join([f"Its log, {log}, says:", *quoted])


def read_log(log: Path) -> str:
    return log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""
