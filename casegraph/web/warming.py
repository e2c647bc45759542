"""Doing the slow first steps before anyone waits for them. Nothing here changes the base."""

from contextlib import suppress
from weakref import WeakSet

from casegraph.base import Base, Search
from casegraph.corrections import corrected
from casegraph.files import read_told
from casegraph.graph.errors import CasegraphError, DatabaseError
from casegraph.graph.model.case import KINDS, Case
from casegraph.graph.support.progress import Progress
from casegraph.retrieval.retriever import Retriever
from casegraph.views.briefing import briefing
from casegraph.views.maps import Map
from casegraph.views.rendering import templates

# They name much, as the engine indexes each attribute when it is first asked about.
_SAMPLES = (
    "Tanker of 9000 GT on fire after a collision at night in fog, 22.3N 114.2E, force 7, 22 crew, leaking oil",
    "18N 125E 58 m/s 920 hPa; 22N 113E 45 m/s",
)
_warm: WeakSet[Retriever] = WeakSet()


def catch_up(base: Base) -> None:
    """Pull what has changed, and fit and index, by answering a sample target of each kind and searching."""
    with suppress(DatabaseError):
        if (engine := base.retriever()) not in _warm:
            _warm.add(engine)
            _ask_samples(base)


def _ask_samples(base: Base) -> None:
    for text, kind in zip(_SAMPLES, KINDS, strict=True):
        with suppress(CasegraphError):  # Such as a base without that kind. A real question will report it.
            told = read_told(text)
            briefing([(told.target, base.retrieve(told, write=False))], base.retriever().vocabulary)
            base.search(Search(kind=kind, words="fog"))


def warm_up(base: Base, progress: Progress | None = None) -> None:
    """Neo4j plans each query when it first meets it, so this also asks what the pages will ask."""
    base.prepare(progress)
    for name in templates().list_templates():
        templates().get_template(name)
    catch_up(base)
    corrected(Case(id="sample", kind="accident"), {"Wave height": "10 ft"}, base.vocabulary)  # Loads the units.
    with suppress(DatabaseError):  # The account may only read.
        base.plan_writes()
    base.search("engine room")  # Several words have another plan than one.
    _ = Map([0], [0]).land, base.targets(1), base.drafts(1)
    for operation in base.operations(1):
        base.changes(operation.id, 1)
    for query in ("overview", "factors", "factors-by-scenario", "findings"):
        base.cypher(query)
    for case in base.search(Search(size=1)).cases:
        _ = base.target_runs(case.key, 1), base.history(case.key), base.track_record(case.key)
