"""From trials' votes and what really followed: how far to trust a vote, where ranges end, and when to predict."""

from collections.abc import Sequence

import numpy as np

from casegraph.graph.model.columns import Floats
from casegraph.graph.results.fits import Question
from casegraph.retrieval.index.consequences import Consequences
from casegraph.retrieval.index.values import ratio
from casegraph.retrieval.learned.trends import regress, rounded
from casegraph.retrieval.learned.votes import Tally

_PENALTY = 20
_RANGE_CASES = 30  # A range's ends are the trials' and the normal curve's in equal parts at this many trials.
_LOWEST_THRESHOLD = 0.2


def calibrate(questions: Sequence[Question], tallies: Sequence[Tally], truth: Consequences) -> list[Question]:
    """`truth` has a row for each target of each tally."""
    steadied = np.vstack([tally.steadied for tally in tallies])
    corrections = np.vstack([tally.corrections.sum(axis=1) for tally in tallies])
    wordings = np.vstack([np.broadcast_to(tally.wording, tally.vote.shape) for tally in tallies])
    levels = np.vstack([tally.levels(questions) for tally in tallies])
    calibrated = []
    for column, question in enumerate(questions):
        parts = [steadied[:, column] - question.level, corrections[:, column], wordings[:, column]]
        design = np.stack([*parts, np.ones(len(levels))], axis=1)
        own = truth.part(np.arange(len(levels)), np.array([column]))
        # A restated scenario is near certain either way, which takes a large step from the usual values.
        moves = regress(design, own, levels[:, [column]], 1 if question.restates else _PENALTY)[:, 0]
        start = np.array([question.trust, question.pull, question.heed, 0])
        found = rounded(np.maximum(start + moves, [0, 0, 0, -np.inf]))
        calibrated.append(question.model_copy(update=dict(zip(("trust", "pull", "heed", "shift"), found, strict=True))))
    return calibrated


def with_ranges(questions: Sequence[Question], tallies: Sequence[Tally], truth: Consequences) -> list[Question]:
    """Conformal ranges: a tenth of the trials' outcomes fell below their range, and a tenth above."""
    errors = truth.table - np.vstack([tally.levels(questions) for tally in tallies])
    squares = np.nansum(errors**2, axis=0) + np.array([question.spread for question in questions]) ** 2
    usual = rounded(np.sqrt(squares / (truth.counts + 1)))
    questions = [q.model_copy(update={"spread": spread}) for q, spread in zip(questions, usual, strict=True)]
    misses = ratio(errors, np.vstack([tally.spreads(questions) for tally in tallies]))
    ranged = []
    for question, column, recorded in zip(questions, misses.T, truth.recorded.T, strict=True):
        ends, count = np.array([question.below, question.above]), recorded.sum()
        if count:
            ends += (
                (np.quantile(column[recorded], [0.1, 0.9], method="weibull") - ends) * count / (count + _RANGE_CASES)
            )
        below, above = rounded(ends)
        ranged.append(question.model_copy(update={"below": min(below, 0), "above": max(above, 0)}))
    return ranged


def choose_threshold(chances: Floats, truth: Floats) -> float:
    """For calibrated probabilities F1 peaks at half its best value, which is steadier than where the trials peak.

    >>> choose_threshold(chances=np.array([0.9, 0.6, 0.3, 0.1]), truth=np.array([1, 0, 1, 0]))
    0.4
    """
    recorded = ~np.isnan(truth)
    followed = truth[recorded][np.argsort(-chances[recorded], kind="stable")]
    if not followed.any():
        return 0.5
    best = (2 * np.cumsum(followed) / (np.arange(1, len(followed) + 1) + followed.sum())).max()
    return round(max(float(best) / 2, _LOWEST_THRESHOLD), 3)
