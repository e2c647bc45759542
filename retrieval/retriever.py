"""The retrieval engine: index a base once, then answer any number of targets."""

import threading
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from typing import Self, Unpack

import numpy as np

from casegraph.graph.errors import CasegraphError, InputError, Problem, Remedy
from casegraph.graph.model.case import KINDS, Case, Kind
from casegraph.graph.model.cases import Cases
from casegraph.graph.model.columns import Columns
from casegraph.graph.results.answers import Comparison, Result
from casegraph.graph.results.fits import Fit
from casegraph.graph.tracks.derived import without_derived
from casegraph.graph.tracks.ties import with_tracks
from casegraph.graph.vocabulary import Vocabulary, builtin_vocabulary
from casegraph.retrieval.comparison import compare
from casegraph.retrieval.filters import Scope
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.learned.cautions import stored_target_notes
from casegraph.retrieval.learned.fitting import fit_base
from casegraph.retrieval.learned.freshness import is_stale
from casegraph.retrieval.learned.narrowing import narrowed_fit
from casegraph.retrieval.learned.pins import changed_pins
from casegraph.retrieval.methods import METHODS, choose_method
from casegraph.retrieval.query import Options, Query, RetrievalOptions, ScopeOptions

_LOAD = Remedy("add some", command="load")
_SCOPES_KEPT = 8
_FITTING = threading.Lock()  # Threads that need the same fit wait for the first to make it.


class Retriever:
    """Retrieval over cases in memory. Keyword options are the fields of `Options`."""

    def __init__(self, cases: Iterable[Case] = (), vocabulary: Vocabulary | None = None) -> None:
        self.vocabulary = vocabulary or builtin_vocabulary()
        if isinstance(cases, Cases) and cases.vocabulary:
            self.vocabulary = self.vocabulary.extended(cases.vocabulary)
        self.fits: dict[tuple[Kind, str], Fit] = {}
        """By kind and scope. Stored fits may be put here: each is used until it is stale, then replaced."""
        stored = with_tracks([self.vocabulary.normalise(case).as_precedent() for case in cases])
        self._index({kind: Columns.from_cases(kind, (c for c in stored if c.kind == kind)) for kind in KINDS})
        keys = Counter(key for precedents in self._precedents.values() for key in precedents.columns.fields["key"])
        if repeated := [key for key, count in keys.items() if count > 1]:
            raise InputError([Problem("given more than once", place=f"case {key}", field="id") for key in repeated])

    @classmethod
    def from_columns(
        cls, columns: Mapping[Kind, Columns], vocabulary: Vocabulary, earlier: "Retriever | None" = None
    ) -> Self:
        """An `earlier` retriever lends its indexes for any kind whose columns are the very same."""
        retriever = cls(vocabulary=vocabulary)
        retriever._index(columns)
        if earlier and earlier.vocabulary is vocabulary:
            retriever._precedents |= {k: p for k, p in earlier._precedents.items() if p.columns is columns[k]}
        return retriever

    def only(self, kinds: Collection[Kind]) -> Self:
        """The cases of these kinds with the fits, to send to another process. It is indexed where it arrives."""
        columns = {
            kind: self._precedents[kind].columns if kind in kinds else Columns.from_cases(kind, []) for kind in KINDS
        }
        retriever = self.from_columns(columns, self.vocabulary)
        retriever.fits = dict(self.fits)
        return retriever

    def _index(self, columns: Mapping[Kind, Columns]) -> None:
        self._precedents = {kind: Precedents(columns[kind], self.vocabulary) for kind in KINDS}
        self._narrowed: dict[tuple[Kind, Scope], Precedents] = {}

    def retrieve(self, target: Case, **options: Unpack[RetrievalOptions]) -> Result:
        """What happened in cases like this one?"""
        return self._answer(target, Options(**options))

    def retrieve_many(
        self,
        targets: Iterable[Case],
        on_refusal: Callable[[InputError], None] | None = None,
        **options: Unpack[RetrievalOptions],
    ) -> Iterator[tuple[Case, Result]]:
        """Each target with its result. With `on_refusal`, a target that cannot be answered does not stop the rest."""
        chosen = Options(**options)
        for target in targets:
            try:
                yield target, self._answer(target, chosen)
            except InputError as error:
                if on_refusal is None:
                    raise
                on_refusal(error)

    def compare(self, first: Case, second: Case, method: str | None = None) -> Comparison:
        """Two cases side by side. By `cascade` or `gc`, the score is the one that `retrieve` gives the second."""
        first, second, base = *map(self.vocabulary.normalise, (first, second)), self._precedents[first.kind]
        return compare(first, second, base, method, lambda: self.fit(first.kind))

    def tune(self, kind: Kind, pins: Mapping[str, float | None] | None = None, **options: Unpack[ScopeOptions]) -> Fit:
        """Fit the default method now. `pins` sets weights, or frees them with `None`, for every scope."""
        scope = Scope.of(Options(**options))
        precedents, everything = self.precedents(kind, scope), self.precedents(kind)
        chosen = changed_pins(self._pins(kind), pins or {}, everything)
        if str(scope) and chosen != self._pins(kind):
            self.fits[kind, ""] = fit_base(everything, "", chosen)
        fit = self.fits[kind, str(scope)] = fit_base(precedents, str(scope), chosen)
        return fit

    def fit(self, kind: Kind, scope: Scope = Scope()) -> Fit:  # noqa: B008
        """The fit for the cases within a scope, made now if there is none or it is stale.

        A scope of accidents that has not been tuned uses the whole base's, unless it withholds the other cases.
        Storms are quick to fit, and do a little better with their own.
        """
        precedents, pins = self.precedents(kind, scope), self._pins(kind)

        def current() -> Fit | None:
            fit = self.fits.get((kind, str(scope)))
            return fit if fit and fit.pins == pins and not is_stale(fit, precedents) else None

        if fit := current():
            return fit
        if kind == "accident" and str(scope) and not scope.withholds:
            whole, everything = self.fit(kind), self.precedents(kind)
            narrowing = partial(narrowed_fit, whole, everything, precedents, str(scope))
            return precedents.kept((narrowed_fit, whole.id), narrowing)
        with _FITTING:
            fit = self.fits[kind, str(scope)] = current() or fit_base(precedents, str(scope), pins)
        return fit

    def _pins(self, kind: Kind) -> dict[str, float]:
        """The whole base's fit holds them."""
        return fit.pins if (fit := self.fits.get((kind, ""))) else {}

    def kinds(self) -> list[Kind]:
        """Those of which the base holds cases."""
        if kinds := [kind for kind, precedents in self._precedents.items() if len(precedents)]:
            return kinds
        raise CasegraphError("the base holds no cases", _LOAD)

    def precedents(self, kind: Kind, scope: Scope = Scope()) -> Precedents:  # noqa: B008
        """The stored cases of one kind that lie within a scope."""
        everything = self._precedents[kind]
        if not len(everything):
            raise CasegraphError(f"the base holds no {kind}s", _LOAD)
        if scope == Scope():
            return everything
        if (narrowed := self._narrowed.get((kind, scope))) is None:
            admitted = scope.admits(everything)
            if not admitted.any():
                raise CasegraphError(
                    f"none of the {len(everything):,} stored {kind}s meets {scope}"
                    + "".join(f". {note[:-1]}" for note in scope.notes(everything))
                )
            narrowed = everything.part(admitted)
            narrowed.events = everything.events[admitted]  # Finding them again would take longer than all the rest.
            self._narrowed = dict([*self._narrowed.items(), ((kind, scope), narrowed)][-_SCOPES_KEPT:])
        return narrowed

    def _answer(self, target: Case, options: Options) -> Result:
        target = self.vocabulary.normalise(target)
        method = choose_method(options.method, target.kind)
        scope = Scope.of(options)
        precedents = self.precedents(target.kind, scope)
        own_row = precedents.own_row(target)
        allowed = precedents.everyone if own_row is None else np.arange(len(precedents)) != own_row
        fit = self.fit(target.kind, scope) if METHODS[method].fitted else None
        query = Query(target if fit else without_derived(target), method, options, precedents, allowed, fit)
        if len(query.left_out) == len(precedents):
            raise query.refusal(f"nothing to compare: it is the only {target.kind} in the base")
        result = METHODS[method].answer(query)
        result.asked = target.key
        if scope.conditions:
            result.notes += precedents.kept(scope, lambda: scope.notes(self._precedents[target.kind]))
        if own_row is not None:
            result.notes.append(f"The stored case {target.id} is taken to be the target itself, and is left out.")
            result.notes += stored_target_notes(query) if fit else []
        return result
