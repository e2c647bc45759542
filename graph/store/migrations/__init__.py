"""Bringing a base of an earlier format up to this one, by an ordered list of migrations.

From the first write to the last, the CaseBase node has this release's `format`, which earlier releases refuse, and
says how far the work has got. Each batch commits together with that mark, so a killed upgrade resumes there.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from casegraph.graph.formats import FORMAT, check_format
from casegraph.graph.store.gateway import Gateway, Transaction
from casegraph.graph.store.migrations import format_2
from casegraph.graph.store.schema import install_schema
from casegraph.graph.support.batching import batches

CASES_IN_A_BATCH = 500


class Migration(NamedTuple):
    format: int
    """The format that it leads to, from the one before."""
    convert: Callable[[Transaction, Sequence[str]], None]
    """Converts the cases with these keys, stored or deleted. Doing so twice must do no harm."""


MIGRATIONS = (Migration(2, format_2.convert),)


def format_reached(base: Mapping[str, Any]) -> int:
    """The last format that the whole base is in, by its CaseBase node's properties."""
    check_format(base.get("format"), "The base")
    return check_format(base.get("upgrading_from", base.get("format")), "The base")


def migrate(gateway: Gateway) -> None:
    """Run the migrations that the base still lacks."""
    base = gateway.state().base or {}
    reached, done = format_reached(base), base.get("upgraded_through", "")
    if reached == FORMAT:
        return

    def mark(transaction: Transaction, reached: int, key: str | None = None) -> None:
        transaction.run("migrations/mark_progress", format=FORMAT, reached=reached, key=key)

    def convert(migration: Migration, keys: Sequence[str], transaction: Transaction) -> None:
        migration.convert(transaction, keys)
        mark(transaction, migration.format - 1, keys[-1])

    gateway.writing(partial(mark, reached=reached, key=done), alters_base=False)
    install_schema(gateway)
    for migration in MIGRATIONS:
        if migration.format > reached:
            pending = sorted(key for key in gateway.read("migrations/all_keys")[0]["keys"] if key > done)
            for keys in batches(pending, CASES_IN_A_BATCH):
                gateway.writing(partial(convert, migration, keys), alters_base=False)
            gateway.writing(partial(mark, reached=migration.format), alters_base=False)
            done = ""
