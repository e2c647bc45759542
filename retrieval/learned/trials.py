"""Trials: stored cases put as targets to the rest of the base, with nothing learned from them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from casegraph.graph.model.columns import Codes, Floats, Mask
from casegraph.graph.results.fits import Corpus
from casegraph.retrieval.evidence.fusion import evidence_in
from casegraph.retrieval.evidence.protocol import HeldOut
from casegraph.retrieval.evidence.rule import SHARPNESS, log_plausibility, to_score, to_votes
from casegraph.retrieval.evidence.scales import ScaledValues
from casegraph.retrieval.index.consequences import Consequences
from casegraph.retrieval.index.features import Feature
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.index.values import UNKNOWN, ratio
from casegraph.retrieval.learned.votes import VOTERS, Tally

_WEIGHT_PENALTY = 2
_HEAVIEST = 0.9


@dataclass(frozen=True)
class Fold:
    """A pool of voters, and what was learned without the targets that will be put to it."""

    sample: Precedents
    features: Mapping[str, Feature]
    scaled: Mapping[str, ScaledValues]
    levels: Floats
    answers: Consequences
    """Of the whole sample."""
    pool: Codes
    usual_facts: float


class Trial:
    """Targets against a fold's pool. With `facts`, each knows only that many attributes, as a first report does.

    With a `corpus`, each also has the opening of its account.
    """

    def __init__(self, fold: Fold, targets: Codes, facts: int | None = None, corpus: Corpus | None = None) -> None:
        self.fold, self.targets = fold, targets
        self.truth, self.voters = fold.answers.part(targets), fold.answers.part(fold.pool)
        features = list(fold.features.values())
        codes = np.array([feature.first_reported[targets] for feature in features], dtype=np.intp)
        self.codes = codes.reshape(len(features), len(targets))
        if facts is not None:
            order = np.random.default_rng(0).random(self.codes.shape) + (self.codes == UNKNOWN)
            self.codes[order.argsort(axis=0).argsort(axis=0) >= facts] = UNKNOWN
        held_out = HeldOut(
            targets, fold.pool, dict(zip(features, self.codes, strict=True)), fold.scaled, fold.usual_facts, corpus
        )
        self.distances = {
            k: v for evidence in evidence_in(fold.sample) for k, v in evidence.distances(held_out).items()
        }
        """By the label of each weight that is learned."""

    def error(self, weights: Floats, telling: Mask) -> tuple[float, Floats]:
        """The squared error of the plain votes, and its slope in each weight. Single precision halves the time."""
        logs = np.zeros((len(self.targets), len(self.fold.pool)), dtype=np.float32)
        plausibilities = [
            1 - np.float32(min(w, 0.999)) * apart
            for w, (_, apart) in zip(weights, self.distances.values(), strict=True)
        ]
        for (knowing, _), plausibility in zip(self.distances.values(), plausibilities, strict=True):
            logs[knowing] += np.log(plausibility)
        votes = np.exp(np.maximum(SHARPNESS * (logs - logs.max(axis=1, keepdims=True)), -30))
        means = self.fold.answers.means
        recorded = self.voters.recorded[:, telling].astype(np.float32)
        table = np.nan_to_num(self.voters.table - means)[:, telling].astype(np.float32)
        total = votes @ recorded + np.float32(1e-12)
        said = votes @ table / total
        errors = np.nan_to_num(said - (self.truth.table - means)[:, telling]).astype(np.float32)
        pulls = 2 * errors / total
        by_log = votes * (pulls @ table.T - (pulls * said) @ recorded.T)
        slopes = [
            -SHARPNESS * np.einsum("ij,ij->i", by_log[knowing], apart / plausibility).sum(dtype=float)
            for (knowing, apart), plausibility in zip(self.distances.values(), plausibilities, strict=True)
        ]
        return float((errors**2).sum(dtype=float)), np.array(slopes)

    def run(self, weights: Floats) -> tuple[Tally, Floats]:
        """The targets' tally as retrieval would count it, and each one's best score."""
        fold = self.fold
        logs, floors = np.zeros((len(self.targets), len(fold.pool))), np.zeros(len(self.targets))
        for weight, (knowing, apart) in zip(weights.tolist(), self.distances.values(), strict=True):
            if weight:
                logs[knowing] += log_plausibility(1 - apart.astype(float), weight)
                floors[knowing] += log_plausibility(np.zeros(1), weight)
        votes = to_votes(logs)
        if len(fold.pool) > VOTERS:
            # Those beyond the shortlist count only where nobody on it records a question.
            votes[logs < np.partition(logs, -VOTERS, axis=1)[:, [-VOTERS]]] *= 1e-6
        effects = np.zeros((len(fold.features), len(fold.pool), len(self.truth.names)))
        own = np.zeros((len(self.targets), len(fold.features), len(self.truth.names)))
        for place, (key, scaled) in enumerate(fold.scaled.items()):
            if scaled.scale.effects:
                effects[place], own[:, place] = (
                    scaled.effects[fold.features[key].codes[fold.pool]],
                    scaled.effects[self.codes[place]],
                )
        tally = Tally.count(votes, self.voters, fold.levels, effects, own, self.codes.T != UNKNOWN)
        return tally, to_score(logs.max(axis=1), floors)


def learn_weights(trials: Sequence[Trial], start: Floats, free: Mask, telling: Mask) -> Floats:
    """The weights whose votes err least, held near `start` unless the trials clearly say otherwise."""
    from scipy.optimize import minimize

    if not (trials and free.any() and telling.any()):
        return start
    variance = (trials[0].fold.answers.deviations[telling] ** 2).mean()
    origin = np.log(ratio(start[free], _HEAVIEST - start[free]))

    def weights_at(point: Floats) -> Floats:
        weights = start.copy()
        weights[free] = _HEAVIEST / (1 + np.exp(-point))
        return weights

    def loss(point: Floats) -> tuple[float, Floats]:
        weights = weights_at(point)
        errors, slopes = zip(*(trial.error(weights, telling) for trial in trials), strict=True)
        slope = (sum(slopes) * weights * (1 - weights / _HEAVIEST))[free] / variance
        moved = point - origin
        return sum(errors) / variance + _WEIGHT_PENALTY * moved @ moved, slope + 2 * _WEIGHT_PENALTY * moved

    found = minimize(loss, origin, jac=True, method="L-BFGS-B", options={"maxiter": 10, "maxfun": 14, "ftol": 1e-4})
    return weights_at(found.x).round(4)
