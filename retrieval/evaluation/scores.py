"""Forecasts against what happened. Arrays have a row for each target and a column for each scenario or outcome."""

import numpy as np

from casegraph.graph.model.columns import Codes, Floats, Mask
from casegraph.retrieval.evaluation.results import CalibrationBin, Figure, OutcomeFigures, ScenarioFigures
from casegraph.retrieval.index.values import ratio
from casegraph.retrieval.published.base_rates import to_logs

_RESAMPLES = 1000
_BINS = 10
_FEWEST_FOR_A_SKILL = 10


class Bootstrap:
    """Resamples whole events, and the same ones for every method."""

    def __init__(self, groups: Codes, seed: int) -> None:
        _, first, events = np.unique(groups, return_index=True, return_inverse=True)
        # Numbered by first appearance, so that the draws do not depend on the order of the base.
        self._events = np.argsort(np.argsort(first))[events]
        drawn = np.random.default_rng(seed).multinomial(len(first), np.full(len(first), 1 / len(first)), _RESAMPLES)
        self._draws = np.vstack([np.ones(len(first)), drawn[: _RESAMPLES if len(first) > 1 else 0]])

    def totals(self, amounts: Floats) -> Floats:
        """Sums over the targets: first as they are, then in each resample."""
        by_event = np.zeros((self._draws.shape[1], *amounts.shape[1:]))
        np.add.at(by_event, self._events, amounts)
        return np.tensordot(self._draws, by_event, axes=1)


def _quotient(numerator: Floats, denominator: Floats) -> Floats:
    return ratio(numerator, denominator.round(12), otherwise=np.nan)


def _figure(values: Floats) -> Figure | None:
    if np.isnan(values[0]):
        return None
    resampled = values[1:][~np.isnan(values[1:])]
    low, high = np.quantile(resampled, [0.025, 0.975]) if len(resampled) else (None, None)
    return Figure(value=values[0], low=low, high=high)


def score_scenarios(
    truth: Floats, probabilities: Floats, predicted: Mask, rates: Floats, bootstrap: Bootstrap
) -> tuple[ScenarioFigures, list[CalibrationBin]]:
    """Figures pooled over every recorded cell, and the calibration curve."""
    scored, happened = ~np.isnan(truth), truth == 1
    probabilities, predicted = probabilities * scored, predicted & scored
    naive_errors = np.where(scored, rates - happened, 0) ** 2
    parts = [scored, happened, predicted, predicted & happened, (probabilities - happened) ** 2, naive_errors]
    cells, true, said, hits, error, naive = bootstrap.totals(np.sum(parts, axis=2).T).T
    in_bin = np.minimum(probabilities * _BINS, _BINS - 1).astype(int)[..., None] == np.arange(_BINS)
    counts, forecast, observed = (
        bootstrap.totals((in_bin * amount[..., None]).sum(axis=1)) for amount in (scored, probabilities, happened)
    )
    gaps = _quotient(np.abs(forecast - observed).sum(axis=1), cells)
    if not np.isnan(gaps[1:]).all():  # Resampling adds noise, and noise only ever widens a gap.
        gaps[1:] = np.maximum(gaps[1:] - np.nanmedian(gaps[1:]) + gaps[0], 0)
    figures = ScenarioFigures(
        scored=int(cells[0]),
        observed=true[0] / cells[0],
        forecast=forecast[0].sum() / cells[0],
        precision=_figure(_quotient(hits, said)),
        recall=_figure(_quotient(hits, true)),
        f1=_figure(_quotient(2 * hits, said + true)),
        brier=_figure(_quotient(error, cells)),
        skill=_figure(1 - _quotient(error, naive)),
        calibration_error=_figure(gaps),
    )
    return figures, [
        CalibrationBin(forecast=total / count, observed=seen / count, count=int(count))
        for count, total, seen in zip(counts[0], forecast[0], observed[0], strict=True)
        if count
    ]


def score_outcomes(truth: Floats, said: Floats, typical: Floats, bootstrap: Bootstrap) -> OutcomeFigures:
    """`said` and `typical` each hold estimates, lows and highs. With no estimate, the typical one stands and misses."""
    scored, missing = ~np.isnan(truth), np.isnan(said[0])
    true, usual, (estimate, low, high) = to_logs(truth), to_logs(typical), to_logs(np.where(missing, typical, said))
    errors, naive = (bootstrap.totals(np.where(scored, guess - true, 0) ** 2) for guess in (estimate, usual[0]))
    skills = 1 - _quotient(errors, naive)
    # The skill of an outcome with a handful of cases can be any negative number, and would swamp the others'.
    if (counted := scored.sum(axis=0) >= _FEWEST_FOR_A_SKILL).any():
        skills = skills[:, counted]
    widths = np.where(scored, _quotient(high - low, usual[2] - usual[1]), np.nan)
    parts = [scored, (said[1] <= truth) & (truth <= said[2]), ~np.isnan(widths), np.nan_to_num(widths)]
    cells, covered, measured, width = bootstrap.totals(np.sum(parts, axis=2).T).T
    return OutcomeFigures(
        scored=int(cells[0]),
        skill=_figure(_quotient(np.nansum(skills, axis=1), (~np.isnan(skills)).sum(axis=1, dtype=float))),
        coverage=_figure(_quotient(covered, cells)),
        width=_figure(_quotient(width, measured)),
    )
