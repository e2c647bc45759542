"""Try methods side by side on cases whose ends are known."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Unpack

import numpy as np

from casegraph.graph.errors import CasegraphError, UsageError
from casegraph.graph.model.case import Kind
from casegraph.graph.model.columns import Codes, Columns, Floats, Mask
from casegraph.graph.model.values import fold
from casegraph.retrieval.evaluation.duplicates import event_groups
from casegraph.retrieval.evaluation.forecasts import BASE_RATES, Forecast, Task, estimates_of, forecast
from casegraph.retrieval.evaluation.plan import EvaluationOptions, Plan, Split, Splitter
from casegraph.retrieval.evaluation.results import Evaluation, Section
from casegraph.retrieval.evaluation.scores import Bootstrap
from casegraph.retrieval.evaluation.summary import Sample, mean_weights, summarise_accidents, summarise_typhoons
from casegraph.retrieval.evaluation.targets import Targets, with_hindsight
from casegraph.retrieval.filters import Scope
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.index.values import ratio
from casegraph.retrieval.learned.fitting import fit_base
from casegraph.retrieval.methods import DEFAULT_METHODS, METHODS, choose_method
from casegraph.retrieval.published.base_rates import typical_outcomes
from casegraph.retrieval.query import Options, Query
from casegraph.retrieval.retriever import Retriever

RIVALS: dict[Kind, tuple[str, ...]] = {
    "accident": ("cascade-paper", "cascade-mean", "hierarchical", BASE_RATES),
    "typhoon": ("gc-paper", "gc-equations", "ao", "wao", "knn", "trimmed", BASE_RATES),
}
_FEW_TARGETS = 30


def evaluate(
    retriever: Retriever,
    kind: Kind,
    methods: str | Sequence[str] = (),
    *,
    progress: Callable[[int, int], None] | None = None,
    **options: Unpack[EvaluationOptions],
) -> Evaluation:
    """Keyword options are the fields of `Plan` and of `Options`. `progress` is told the targets done, of how many.

    By default the methods are the default one, the published ones and their baselines. Unless a scheme is named,
    `since` implies by-date and `folds` k-fold.
    """
    scheme = "by-date" if options.get("since") else "k-fold" if "folds" in options else Plan.scheme
    given: dict[str, Any] = {"scheme": scheme, **options}
    plan = Plan(**{field.name: given.pop(field.name) for field in fields(Plan) if field.name in given})
    named = [methods] if isinstance(methods, str) else methods or (DEFAULT_METHODS[kind], *RIVALS[kind])
    chosen = list(dict.fromkeys(choose_method(name, kind) for name in named))
    return _Run(retriever, kind, chosen, plan, Options(**given)).evaluation(progress or (lambda done, total: None))


@dataclass(frozen=True)
class _Attempt:
    """One target, put to every method."""

    truth: Floats
    reference: Floats
    collection_reference: Floats
    forecasts: dict[str, Forecast]


class _Run:
    def __init__(self, retriever: Retriever, kind: Kind, methods: list[str], plan: Plan, options: Options) -> None:
        self._methods, self._plan, self._options, self._scope = methods, plan, options, Scope.of(options)
        base = retriever.precedents(kind, self._scope)
        given = [retriever.vocabulary.normalise(case).as_precedent() for case in plan.targets if case.kind == kind]
        if plan.targets and not given:
            raise UsageError(f"none of the given targets is among the {kind}s")
        columns = base.columns.extended([Columns.from_cases(kind, given)])
        hidden = [name for name in plan.hide if fold(name) != "summary"]
        self._cases = Precedents(columns, with_hindsight(Precedents(columns, retriever.vocabulary), hidden))
        self._stored = len(base)
        self._pins = fit.pins if (fit := retriever.fits.get((kind, ""))) else {}
        self._targets = Targets(self._cases, with_text=len(hidden) == len(plan.hide))
        self._groups = event_groups(self._targets, [base.own_row(case) for case in given])
        self._collections = np.unique(columns.fields["collection"], return_inverse=True)[1]

    def evaluation(self, progress: Callable[[int, int], None]) -> Evaluation:
        kind, splitter = self._cases.kind, Splitter(self._plan, self._cases, self._groups, self._stored)
        scorable = self._scorable()
        candidates = splitter.candidates(scorable)
        samples = splitter.samples(candidates)
        rows = np.unique(np.concatenate(list(samples.values())))
        folds = splitter.folds(rows, scorable)
        attempts: dict[int, _Attempt] = {}
        progress(0, len(rows))
        for split in folds:
            for row, attempt in self._try(split):
                attempts[row] = attempt
                progress(len(attempts), len(rows))

        overall = samples.pop(None)
        weights = {name: mean_weights([attempts[row].forecasts[name] for row in overall]) for name in self._methods}
        evaluation = Evaluation(
            kind=kind,
            scheme="given targets" if self._plan.targets else self._plan.scheme,
            scope=str(self._scope) or None,
            seed=self._plan.seed,
            cases=self._stored,
            duplicates=self._stored - len(np.unique(self._groups[: self._stored])),
            candidates=len(candidates),
            folds=len(folds),
            shown=self._targets.shown(rows.tolist()),
            overall=self._section(overall, attempts, within_collection=False),
            collections={str(name): self._section(own, attempts, True) for name, own in samples.items()},
            weights={name: own for name, own in weights.items() if own},
        )
        evaluation.notes = list(_notes(evaluation))
        return evaluation

    def _scorable(self) -> Mask:
        """The cases that both show something and record something to predict."""
        kind, tried = self._cases.kind, slice(self._stored if self._plan.targets else 0, None)
        if len(np.unique(self._groups)) < 2:
            raise CasegraphError(f"evaluation needs at least two different {kind}s")
        showing = np.array([self._targets.shows_anything(row) for row in range(len(self._cases))])
        scorable: Mask = showing & ~np.isnan(self._targets.truth[1]).all(axis=1)
        if not showing[tried].any():
            raise CasegraphError(f"nothing to evaluate: no {kind} records a fact that is known at its start")
        if scorable[tried].any():
            return scorable
        if kind == "typhoon":  # Their matches' deviations can still be measured.
            return showing
        raise CasegraphError("nothing to evaluate: no scenario is recorded for some accidents and absent from others")

    def _try(self, split: Split) -> Iterator[tuple[int, _Attempt]]:
        if not split.fitted_on.any():
            raise CasegraphError(
                f"every stored {self._cases.kind} is one of the targets, so none is left to learn from"
            )
        precedents = self._cases.part(split.precedents)
        fit = None
        if any(METHODS[name].fitted for name in self._methods):
            fit = fit_base(self._cases.part(split.fitted_on), str(self._scope), self._pins)
        names, truth = self._targets.truth
        for row in split.targets.tolist():
            others = split.precedents & (self._groups != self._groups[row])
            reference = local = self._reference(others)
            if self._plan.by_collection:
                local = self._reference(others & (self._collections == self._collections[row]))
                local = np.where(np.isnan(local), reference, local)
            # What no precedent records, no method could know.
            unknowable = np.isnan(np.atleast_2d(reference)[0])
            task = Task(names, np.where(unknowable, np.nan, truth[row]), np.nan_to_num(reference))
            query = Query(self._targets.case(row), "", self._options, precedents, others[split.precedents], fit)
            forecasts = {name: forecast(replace(query, method=name), task) for name in self._methods}
            yield row, _Attempt(task.truth, task.reference, np.nan_to_num(local), forecasts)

    def _reference(self, among: Mask) -> Floats:
        """The answer that ignores the target, against which skill is measured."""
        names, truth = self._targets.truth
        if self._cases.kind == "typhoon":
            return estimates_of(typical_outcomes(self._cases, among), names)
        states = truth[among]
        return ratio((states == 1).sum(axis=0), (states >= 0).sum(axis=0), otherwise=np.nan)

    def _section(self, rows: Codes, attempts: dict[int, _Attempt], within_collection: bool) -> Section:
        own = [attempts[row] for row in rows.tolist()]
        sample = Sample(
            self._targets.truth[0],
            np.array([attempt.truth for attempt in own]),
            np.array([attempt.collection_reference if within_collection else attempt.reference for attempt in own]),
            Bootstrap(self._groups[rows], self._plan.seed),
        )
        forecasts = {name: [attempt.forecasts[name] for attempt in own] for name in self._methods}
        if self._cases.kind == "accident":
            scores = [summarise_accidents(name, found, sample) for name, found in forecasts.items()]
        else:
            order = self._targets.shown(rows.tolist())
            scores = [summarise_typhoons(name, found, sample, order) for name, found in forecasts.items()]
        return Section(targets=len(rows), methods=scores)


def _notes(evaluation: Evaluation) -> Iterator[str]:
    overall = evaluation.overall
    if overall.targets < evaluation.candidates:
        yield f"The targets are a random sample: {overall.targets:,} of {evaluation.candidates:,} that could be scored."
    if evaluation.duplicates:
        yield f"Records that repeat another's event, and so never served it as precedents: {evaluation.duplicates:,}."
    if not any(scores.all_scenarios or scores.all_outcomes for scores in overall.methods):
        yield "No target records anything that its precedents record too, so no prediction is scored."
    elif overall.targets < _FEW_TARGETS:
        yield f"With fewer than {_FEW_TARGETS} targets, the figures and their intervals are rough."
    for scores in overall.methods:
        if scores.unanswered:
            yield f"{scores.method} gave no answer for {scores.unanswered:,} of the targets; base rates stand in."
