"""What is asked of a base."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypedDict

import numpy as np

from casegraph.graph.errors import InputError, Problem, UsageError
from casegraph.graph.model.case import Case, CaseObject, merge_objects
from casegraph.graph.model.columns import Codes, Mask
from casegraph.graph.results.answers import Match, Result
from casegraph.graph.results.fits import Fit
from casegraph.retrieval.index.precedents import Precedents, is_placeholder


class ScopeOptions(TypedDict, total=False):
    """The keywords that narrow the base. `Options` describes each."""

    where: str | Sequence[str]
    before: str | None
    near: str | tuple[float, float, float] | None


class RetrievalOptions(ScopeOptions, total=False):
    """The keywords of `retrieve`. `Options` describes each, and has its default."""

    method: str | None
    top: int
    scenario_threshold: float
    case_threshold: float
    hazard_threshold: float
    vulnerable_threshold: float
    vote_on: str | None


@dataclass(frozen=True)
class Options:
    method: str | None = None
    """By default `cascade` for an accident and `gc` for a typhoon."""
    top: int = 10
    where: str | Sequence[str] = ()
    """Conditions that every precedent must meet, such as "Ship type=Tanker"."""
    before: str | None = None
    near: str | tuple[float, float, float] | None = None
    """Latitude, longitude and a radius in kilometres."""
    scenario_threshold: float = 0.38
    case_threshold: float = 0.78
    hazard_threshold: float = 0.08
    """α of `hierarchical`."""
    vulnerable_threshold: float = 0.08
    """β of `hierarchical`."""
    vote_on: str | None = None
    """The outcome on which `knn` votes."""

    def __post_init__(self) -> None:
        if self.top < 1:
            raise UsageError(f"top must be 1 or more, not {self.top}")
        if not (0 <= self.scenario_threshold <= 1 and self.case_threshold >= 0):
            raise UsageError("the scenario threshold must lie between 0 and 1, and the case threshold be 0 or more")
        if not (0 <= self.hazard_threshold <= 1 and 0 <= self.vulnerable_threshold <= 1):
            raise UsageError("the hazard and vulnerable thresholds must lie between 0 and 1")


@dataclass(frozen=True)
class Query:
    """One target put to one method."""

    target: Case
    method: str
    options: Options
    precedents: Precedents
    allowed: Mask
    """The cases that count. The others, such as the target itself, must have no influence on the answer."""
    fit: Fit | None = None
    """For a method that is `fitted`."""
    settled_only: bool = False
    """For links: leave out whatever would make a score depend on the other cases."""

    @cached_property
    def objects(self) -> list[CaseObject]:
        """The target's, from all its scenarios: the cascade paper's hybrid scenario."""
        return merge_objects(member for _, member in self.target.all_objects())

    @cached_property
    def known(self) -> dict[str, bool]:
        """The scenarios that the target lists or rules out. Other only stands in for one that is not known."""
        listed = [scenario.type for scenario in self.target.scenarios if not is_placeholder(scenario)]
        return dict.fromkeys(listed, True) | dict.fromkeys(self.target.ruled_out, False)

    @cached_property
    def left_out(self) -> Codes:
        """The rows that are not allowed."""
        return np.arange(0) if self.allowed is self.precedents.everyone else np.flatnonzero(~self.allowed)

    def without_twins(self) -> "Query":
        """Another record of an event that is left out would give the answer away."""
        precedents = self.precedents
        if len(self.left_out) and (precedents.event_sizes[events := precedents.events[self.left_out]] > 1).any():
            return replace(self, allowed=~np.isin(precedents.events, events, kind="table"))
        return self

    def result(self, matches: list[Match], **answer: Any) -> Result:
        target = self.target
        return Result(
            target=target.id, method=self.method, kind=target.kind, name=target.name, matches=matches, **answer
        )

    def refusal(self, message: str) -> InputError:
        return InputError([Problem(message, place=f"target {self.target.id}")])
