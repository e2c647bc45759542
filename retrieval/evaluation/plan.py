"""Which cases are targets, and which may serve each of them."""

import hashlib
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

import numpy as np

from casegraph.graph.errors import UsageError
from casegraph.graph.model.case import Case, check_date
from casegraph.graph.model.columns import Codes, Mask
from casegraph.retrieval.filters import Condition, Scope
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.query import RetrievalOptions

Scheme: TypeAlias = Literal["leave-one-out", "k-fold", "by-date"]
_MOST_FOLDS = 100
_LEFT_OUT_OF_A_FIT = 0.1


class EvaluationOptions(RetrievalOptions, total=False):
    """The keywords of `evaluate`. `Plan` and `Options` describe each."""

    scheme: Scheme
    folds: int
    since: str | None
    sample: int
    seed: int
    by_collection: bool
    hide: Sequence[str]
    targets: Sequence[Case]


@dataclass(frozen=True)
class Plan:
    scheme: Scheme = "leave-one-out"
    folds: int = 5
    """For `k-fold`, and the number of periods for `by-date`."""
    since: str | None = None
    """For `by-date`: the date of the first targets. By default the later half of the cases are targets."""
    sample: int = 1000
    """The most targets to try; 0 for all."""
    seed: int = 0
    by_collection: bool = False
    hide: Sequence[str] = ()
    """Further attributes that are known only afterwards; or `summary`, to try the methods without prose."""
    targets: Sequence[Case] = ()
    """Cases to try in place of the base's own."""

    def __post_init__(self) -> None:
        if self.scheme not in get_args(Scheme):
            raise UsageError(f"{self.scheme!r} is not a scheme; choose from {', '.join(get_args(Scheme))}")
        fewest = 1 if self.scheme == "by-date" else 2
        if not fewest <= self.folds <= _MOST_FOLDS:
            raise UsageError(f"folds must lie between {fewest} and {_MOST_FOLDS}, not {self.folds}")
        if self.sample < 0 or self.seed < 0:
            raise UsageError("the sample and the seed must be 0 or more")
        if self.targets and self.scheme != "leave-one-out":
            raise UsageError(f"given targets are tried on the whole base, so they cannot be split {self.scheme}")
        if self.since is not None:
            if self.scheme != "by-date":
                raise UsageError("since applies only to the scheme by-date")
            try:
                check_date(self.since)
            except ValueError as error:
                raise UsageError(f"since: {error}") from None


@dataclass(frozen=True)
class Split:
    """Targets that share a fit. Masks cover every case."""

    targets: Codes
    fitted_on: Mask
    precedents: Mask
    """Each target's own event is taken out of these in its turn."""


class Splitter:
    """The first `stored` cases are the base; any others were given as targets."""

    def __init__(self, plan: Plan, cases: Precedents, groups: Codes, stored: int) -> None:
        self._plan, self._cases, self._groups = plan, cases, groups
        self._stored = np.arange(len(cases)) < stored
        # Hashes of keys, unlike drawn numbers, do not depend on the order in which the cases were loaded.
        self._random_keys = np.array([_random_key(plan.seed, key) for key in cases.columns.fields["key"]])
        self._days = np.array([(date or "")[:10] for date in cases.columns.fields["date"]])

    def candidates(self, scorable: Mask) -> Codes:
        """The cases that could be targets, in an order that makes any first few a random sample."""
        rows = np.flatnonzero(scorable & (~self._stored if self._plan.targets else self._stored))
        if self._plan.scheme == "by-date" and len(rows):
            rows = rows[self._days[rows] != ""]
            if not len(rows):
                raise UsageError(f"by-date needs dates, and none of the {self._cases.kind}s to score has one")
            since = self._plan.since or np.sort(self._days[rows])[len(rows) // 2]
            if not (rows := rows[self._days[rows] >= since[:10]]).size:
                raise UsageError(f"none of the {self._cases.kind}s to score is dated {since} or later")
        return rows[np.argsort(self._random_keys[rows], kind="stable")]

    def samples(self, candidates: Codes) -> dict[str | None, Codes]:
        """The targets of the whole base, under None, and of each collection. A small collection's are topped up."""
        overall = candidates[: self._plan.sample or None]
        samples: dict[str | None, Codes] = {None: overall}
        if self._plan.by_collection:
            collections = np.array(self._cases.columns.fields["collection"])
            drawn, names = Counter(collections[overall].tolist()), sorted(set(collections[candidates].tolist()))
            for name in names:
                wanted = max(drawn[name], math.ceil(self._plan.sample / len(names)))
                samples[name] = candidates[collections[candidates] == name][:wanted]
        return samples

    def folds(self, targets: Codes, scorable: Mask) -> list[Split]:
        if self._plan.scheme == "by-date":
            return self._periods(targets)
        if self._plan.scheme == "k-fold":
            dealt = self._deal(np.arange(len(self._cases)), self._plan.folds)
            parts = [(targets[dealt[targets] == number], dealt != number) for number in np.unique(dealt[targets])]
            return [Split(own, others, others) for own, others in parts]
        # A fit for each target would take hours, so targets share fits that have seen none of them.
        count = 1 if self._plan.targets else math.ceil(len(targets) / scorable.sum() / _LEFT_OUT_OF_A_FIT - 1e-9)
        dealt = self._deal(targets, count)
        batches = [targets[dealt == number] for number in np.unique(dealt)]
        return [Split(own, self._stored & self._apart_from(own), self._stored) for own in batches]

    def _periods(self, targets: Codes) -> list[Split]:
        days = self._days[targets]
        starts = np.unique(np.sort(days)[np.arange(self._plan.folds) * len(days) // self._plan.folds])
        folds = []
        for number, start in enumerate(starts.tolist()):
            own = targets[np.searchsorted(starts, days, side="right") == number + 1]
            earlier = Scope((Condition("date", "<", start),)).admits(self._cases) & self._apart_from(own)
            if not earlier.any():
                raise UsageError(f"no {self._cases.kind} is dated before {start}; give a later date with since")
            folds.append(Split(own, earlier, earlier))
        return folds

    def _deal(self, rows: Codes, count: int) -> Codes:
        """For each of these cases one of `count` piles, with whole events dealt in turn."""
        first_keys = np.full(self._groups.max() + 1, np.inf)
        np.minimum.at(first_keys, self._groups, self._random_keys)
        return np.unique(first_keys[self._groups[rows]], return_inverse=True)[1] % count

    def _apart_from(self, rows: Codes) -> Mask:
        return ~np.isin(self._groups, self._groups[rows])


def _random_key(seed: int, key: str) -> float:
    return float(int.from_bytes(hashlib.sha256(f"{seed} {key}".encode()).digest()[:6]))
