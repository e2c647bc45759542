"""How the advice for one target changed from run to run."""

from collections.abc import Sequence
from typing import NamedTuple

from casegraph.base import Run
from casegraph.graph.editing.differences import Difference, differences
from casegraph.graph.results.answers import Result
from casegraph.views.advice import Advice
from casegraph.views.wording import amount, chance, option_text

_SCENARIOS_FOLLOWED = 8


class Trend(NamedTuple):
    name: str
    texts: list[str]
    points: list[tuple[float, float]]
    """Of a small line chart, from 0 to 1 both ways."""


class Progression:
    """Takes runs newest first, and gives them oldest first."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self.runs = runs[::-1]

    @property
    def trends(self) -> list[Trend]:
        results = [run.result for run in self.runs]
        peaks: dict[str, float] = {}
        for own in (each for result in results for each in Advice(result).chances):
            peaks[own.name] = max(own.probability, peaks.get(own.name, 0))
        scenarios = sorted(peaks, key=lambda name: -peaks[name])[:_SCENARIOS_FOLLOWED]
        outcomes = dict.fromkeys(name for result in results[::-1] for name in result.outcomes or ())
        return [_trend(name, [_scenario(result, name) for result in results], 1) for name in scenarios] + [
            _trend(name, [_outcome(result, name) for result in results]) for name in outcomes
        ]

    def changes(self, index: int) -> list[Difference]:
        """What was told differently in a run than in the one before."""
        before, after = self.runs[index - 1], self.runs[index]
        options = [
            Difference(name, old, new)
            for name in {**before.options, **after.options}
            if (old := _option(before, name)) != (new := _option(after, name))
        ]
        told = [change for change in differences(before.target, after.target) if "acts_on" not in change.path]
        return told + options


def _option(run: Run, name: str) -> str | None:
    return run.result.method if name == "method" else option_text(name, run.options.get(name)) or None


def _scenario(result: Result, name: str) -> tuple[float | None, str]:
    probability = (result.scenarios or {}).get(name)
    if name in (result.known or {}):
        return probability, "happened" if probability else "ruled out"
    if probability is None:
        return None, "–"
    return probability, chance(probability) if Advice(result).gives_probabilities else "predicted"


def _outcome(result: Result, name: str) -> tuple[float | None, str]:
    outcome = (result.outcomes or {}).get(name)
    return (max(outcome.estimate, 0), amount(outcome.estimate, outcome.unit)) if outcome else (None, "–")


def _trend(name: str, figures: list[tuple[float | None, str]], top: float | None = None) -> Trend:
    known = {index: value for index, (value, _) in enumerate(figures) if value is not None}
    top = top or max(known.values()) or 1
    points = [(index / max(len(figures) - 1, 1), value / top) for index, value in known.items()]
    return Trend(name, [text for _, text in figures], points)
