"""The reuse step: precedents vote by their similarity, and the trend corrects for how the target differs from them.

Fitting tries many targets at once, so every array has a first axis of targets.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from casegraph.graph.model.columns import Floats, Mask
from casegraph.graph.results.fits import Question
from casegraph.retrieval.index.consequences import Consequences
from casegraph.retrieval.index.values import ratio

VOTERS = 200
_TREND_VOTES = 4  # The trend counts as this many voters, which steadies a vote that rests on few.
_SPREAD_VOTES = 20
_AT_ONCE = 2**20  # Targets × voters × questions.


@dataclass(frozen=True)
class Tally:
    """By target and question."""

    answers: Consequences
    vote: Floats
    """The voters' answers, averaged by their shares."""
    voters: Floats
    """How many equal votes the shares are worth."""
    variance: Floats
    """Of the voters' outcomes, less what the trend makes of the features that the target knows."""
    steadied: Floats
    """The vote's level, after the trend has voted too."""
    corrections: Floats
    """By target, feature and question: the trend at the target's value less its mean over the voters."""
    wording: Floats | float = 0
    """How far the words of the target's text move the level."""

    @classmethod
    def count(
        cls, votes: Floats, answers: Consequences, levels: Floats, effects: Floats, own_effects: Floats, known: Mask
    ) -> "Tally":
        """`effects` is by feature, voter and question; `own_effects` by target, feature and question.

        `known` marks a target's features. One that it lacks is not corrected for: the voters' values stand in for it.
        """
        recorded, table = answers.recorded.astype(float), np.where(answers.recorded, answers.table, 0)
        total = votes @ recorded
        vote = ratio(votes @ table, total)
        voters = ratio(total**2, votes**2 @ recorded)
        variance = np.zeros_like(vote)
        step = max(_AT_ONCE // votes.size, 1)
        for start in range(0, 0 if answers.are_chances else vote.shape[1], step):
            part = slice(start, start + step)
            shares = votes * recorded.T[part, None] / np.maximum(total.T[part, :, None], 1e-300)
            left = table.T[part, None] - known.astype(float) @ effects.transpose(2, 0, 1)[part]
            variance[:, part] = np.vecdot(shares, (left - np.vecdot(shares, left)[:, :, None]) ** 2).T
        mean_effects = ratio((votes @ (effects * recorded)).transpose(1, 0, 2), total[:, None])
        trend = answers.from_level(levels + mean_effects.sum(axis=1))
        steadied = answers.to_level((voters * vote + _TREND_VOTES * trend) / (voters + _TREND_VOTES))
        return cls(answers, vote, voters, variance, steadied, (own_effects - mean_effects) * known[:, :, None])

    def levels(self, questions: Sequence[Question]) -> Floats:
        """The calibrated answers."""
        parts = np.array([(q.level, q.trust, q.pull, q.heed, q.shift) for q in questions])
        level, trust, pull, heed, shift = parts.reshape(-1, 5).T
        moves = trust * (self.steadied - level) + pull * self.corrections.sum(axis=1) + heed * self.wording
        return np.asarray(level + moves + shift)

    def spreads(self, questions: Sequence[Question]) -> Floats:
        """How much the voters disagree; the fewer they are, the more the usual spread counts."""
        overall = np.array([question.spread for question in questions]) ** 2
        pooled = (self.voters * self.variance + _SPREAD_VOTES * overall) / (self.voters + _SPREAD_VOTES)
        return np.asarray(np.sqrt(pooled))
