"""Opening a database as a case base: setting up a new one, and upgrading one of an earlier format."""

import logging
from pathlib import Path

from casegraph.graph.errors import DatabaseError
from casegraph.graph.formats import FORMAT
from casegraph.graph.store import terms
from casegraph.graph.store.backup.saving import write_backup
from casegraph.graph.store.gateway import Gateway
from casegraph.graph.store.history.versions import new_id
from casegraph.graph.store.migrations import format_reached, migrate
from casegraph.graph.store.schema import LABELS, install_schema

log = logging.getLogger("casegraph")


def open_base(gateway: Gateway, home: Path | None) -> None:
    """Make sure that the database is a case base of this format. Before an upgrade it is backed up under `home`."""
    base = gateway.state().base
    if base is None:
        if labels := gateway.read("schema/foreign_labels", labels=LABELS)[0]["labels"]:
            raise DatabaseError(
                f"The database at {gateway.address.uri} has nodes labelled {', '.join(sorted(labels))} but no CaseBase "
                "node, so they belong to something else. Nothing was changed. Use another database."
            )
    elif format_reached(base) < FORMAT:
        _upgrade(gateway, home) if home else migrate(gateway)
    if base is None or base.get("builtin") != terms.builtin_digest():
        install_schema(gateway)
        if base is None:
            gateway.administer("schema/create_base", format=FORMAT)
        gateway.writing(terms.install_builtin)


def _upgrade(gateway: Gateway, home: Path) -> None:
    from filelock import FileLock

    folder = home / "backups"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        held = FileLock(folder / ".lock").acquire()  # Commands that start together make one backup.
    except OSError as error:
        raise DatabaseError(
            f"The base must be backed up before it is upgraded, but {folder} cannot be written: {error.strerror}. "
            "Nothing was changed."
        ) from None
    with held:
        base = gateway.state().base or {}
        if (old := format_reached(base)) == FORMAT:
            return
        if "upgrading_from" in base:
            log.warning("Finishing the upgrade of the base to format %s.", FORMAT)
        else:
            path = folder / f"format-{old}-{new_id()}.backup.gz"
            log.warning("Upgrading the base from format %s to %s, after a backup to %s", old, FORMAT, path)
            write_backup(gateway, path, overwrite=False, everything=False)
        migrate(gateway)
