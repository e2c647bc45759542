"""The engine over a stored base, kept in step with the graph."""

import threading
from dataclasses import dataclass
from pathlib import Path

from casegraph.graph.store.gateway import Gateway
from casegraph.graph.store.runs.models import Models
from casegraph.graph.store.snapshot import cache
from casegraph.graph.store.snapshot.refreshing import Snapshot, refresh
from casegraph.graph.support.progress import Progress
from casegraph.retrieval.retriever import Retriever


@dataclass(frozen=True)
class View:
    """The base at one moment."""

    snapshot: Snapshot
    models: Models
    retriever: Retriever


class Mirror:
    def __init__(self, gateway: Gateway, home: Path) -> None:
        self._gateway = gateway
        self._cache = cache.cache_path(home, gateway.address)
        self._view: View | None = None
        self._refreshing = threading.Lock()

    def view(self, progress: Progress | None = None) -> View:
        with self._refreshing:
            view = self._view
            earlier = view.snapshot if view else cache.load(self._cache)
            snapshot = refresh(self._gateway, earlier, progress)
            if snapshot is not earlier:
                cache.save(snapshot, self._cache)
            elif view:
                return view
            if view:
                view.models.keep(view.retriever.fits)
            models = Models(snapshot, self._cache)
            retriever = Retriever.from_columns(snapshot.columns, snapshot.vocabulary, view.retriever if view else None)
            retriever.fits = models.fits
            self._view = View(snapshot, models, retriever)
            return self._view
