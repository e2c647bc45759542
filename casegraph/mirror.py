"""The engine over a stored base, kept in step with the graph."""

import threading
from dataclasses import dataclass, replace
from pathlib import Path

from casegraph.graph.store.cases.twinning import relabel_twins
from casegraph.graph.store.gateway import Gateway
from casegraph.graph.store.history.following import follow_edits
from casegraph.graph.store.runs.models import Models
from casegraph.graph.store.snapshot import cache
from casegraph.graph.store.snapshot.refreshing import Snapshot, refresh
from casegraph.graph.support.progress import Progress
from casegraph.retrieval.retriever import Retriever

_FEW_CASES = 50


@dataclass
class View:
    """The base at one moment."""

    snapshot: Snapshot
    models: Models
    retriever: Retriever
    _is_settled: bool = False

    def settle(self, gateway: Gateway) -> None:
        """Bring up to date what the graph infers from its cases: keys, ships, countries and twins."""
        if not self._is_settled:
            follow_edits(gateway)
            relabel_twins(gateway, self.snapshot.columns["accident"])
            self._is_settled = True


class Mirror:
    def __init__(self, gateway: Gateway, home: Path) -> None:
        self._gateway = gateway
        self._cache = cache.cache_path(home, gateway.address)
        self._view: View | None = None
        self._saved = Snapshot()
        self._refreshing = threading.Lock()

    def view(self, progress: Progress | None = None) -> View:
        with self._refreshing:
            view = self._view
            earlier = view.snapshot if view else cache.load(self._cache)
            snapshot = refresh(self._gateway, earlier, progress)
            if view and snapshot is earlier:
                return view
            if not (view and self._is_nearly_saved(snapshot)):
                if snapshot is not earlier:
                    cache.save(snapshot, self._cache)
                self._saved = replace(snapshot, columns={})
            if view:
                view.models.keep(view.retriever.fits)
            models = Models(snapshot, self._cache)
            retriever = Retriever.from_columns(snapshot.columns, snapshot.vocabulary, view.retriever if view else None)
            retriever.fits = models.fits
            self._view = View(snapshot, models, retriever)
            return self._view

    def _is_nearly_saved(self, snapshot: Snapshot) -> bool:
        """The next process pulls a few edited cases in less time than it takes to save them all."""
        saved = self._saved
        marks = [(own.database, own.outside_commits, own.followed, own.started) for own in (snapshot, saved)]
        is_same_base = marks[0] == marks[1] and snapshot.vocabulary is saved.vocabulary
        return is_same_base and len(snapshot.stamps.items() - saved.stamps.items()) < _FEW_CASES
