"""What surrounds every change to the cases."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from casegraph.graph.model.case import Case
from casegraph.graph.store.cases.during import link_accidents_to_storms
from casegraph.graph.store.gateway import Gateway
from casegraph.graph.store.history.following import follow_edits
from casegraph.graph.store.history.revising import revise_cases


@contextmanager
def changing(gateway: Gateway) -> Iterator[None]:
    """Cases made or renamed in Cypher get their keys first, and links to storms follow the change."""
    follow_edits(gateway)
    yield
    link_accidents_to_storms(gateway)


def store_revisions(gateway: Gateway, revisions: Sequence[tuple[Case, Case | None]], action: str) -> str:
    with changing(gateway):
        return revise_cases(gateway, revisions, action)
