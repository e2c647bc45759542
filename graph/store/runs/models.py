"""Fitted models: stored in the graph with the runs that use them, and until then kept beside the cache."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from casegraph.graph.model.case import Kind
from casegraph.graph.results.fits import Fit
from casegraph.graph.store.gateway import Gateway
from casegraph.graph.store.snapshot.cache import save_if_possible
from casegraph.graph.store.snapshot.refreshing import Snapshot

Fits: TypeAlias = dict[tuple[Kind, str], Fit]


class Models:
    """The fits that go with one snapshot. Fitting takes seconds, so one made for an unwritten run is kept too."""

    def __init__(self, snapshot: Snapshot, cache: Path) -> None:
        self._stored = _parsed(snapshot.models)
        self._path = cache.with_suffix(".fits")
        self._basis = [snapshot.database, *sorted(fit.id for fit in self._stored.values())]
        self._unwritten: Fits = {}
        with suppress(OSError, ValueError, TypeError):
            basis, texts = json.loads(self._path.read_bytes())
            if basis == self._basis:
                self._unwritten = _parsed(texts)

    @property
    def fits(self) -> Fits:
        return self._stored | self._unwritten

    def keep(self, fits: Fits) -> None:
        if (new := _newer(fits, self._stored)) and _newer(new, self._unwritten):
            self._unwritten = new
            text = json.dumps([self._basis, [fit.model_dump_json() for fit in new.values()]])
            save_if_possible(self._path, lambda file: file.write(text.encode()))

    def write(self, gateway: Gateway, fits: Fits, forced: bool = False) -> None:
        new = _newer(fits, self._stored)
        rows = [
            {
                "replaces": self._stored[key].id if key in self._stored else None,
                "model": fit.model_dump(include={"id", "kind", "scope", "cases"}) | {"content": fit.model_dump_json()},
            }
            for key, fit in new.items()
        ]
        if rows:
            gateway.write("runs/write_models", models=rows, forced=forced)
            self._stored, self._unwritten = self._stored | new, {}


def _newer(fits: Fits, known: Mapping[tuple[Kind, str], Fit]) -> Fits:
    return {key: fit for key, fit in list(fits.items()) if key not in known or known[key].id != fit.id}


def _parsed(texts: Iterable[str]) -> Fits:
    """A model that cannot be read is simply fitted again."""
    fits: Fits = {}
    for text in texts:
        with suppress(ValueError):
            fit = Fit.model_validate_json(text)
            fits[fit.kind, fit.scope] = fit
    return fits
