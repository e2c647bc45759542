"""All kinds of evidence together: a target's similarity to every stored case."""

from functools import cached_property, reduce
from operator import iadd

import numpy as np

from casegraph.graph.model.case import Kind
from casegraph.graph.model.columns import Codes, Floats
from casegraph.graph.results.answers import Match, Part
from casegraph.graph.results.fits import Fit
from casegraph.retrieval.evidence.attributes import AttributeEvidence, attributes_among
from casegraph.retrieval.evidence.layers import LayerEvidence
from casegraph.retrieval.evidence.protocol import Evidence, Piece
from casegraph.retrieval.evidence.rule import log_plausibility, to_score
from casegraph.retrieval.evidence.scenarios import ScenarioEvidence
from casegraph.retrieval.evidence.text import StatedText, TextEvidence
from casegraph.retrieval.evidence.track import TrackEvidence
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.index.values import ratio
from casegraph.retrieval.query import Query

EVIDENCE: dict[Kind, tuple[type[Evidence], ...]] = {
    "accident": (AttributeEvidence, ScenarioEvidence, LayerEvidence, TextEvidence),
    "typhoon": (AttributeEvidence, TrackEvidence),
}


def evidence_in(precedents: Precedents) -> list[Evidence]:
    return precedents.kept(evidence_in, lambda: [kind(precedents) for kind in EVIDENCE[precedents.kind]])


def labels_in(precedents: Precedents) -> dict[str, str]:
    """Those of every kind of evidence."""
    return {label: name for evidence in evidence_in(precedents) for label, name in evidence.labels().items()}


def weights_in(precedents: Precedents, fit: Fit) -> dict[str, float]:
    """Those of every kind of evidence."""
    return {key: weight for evidence in evidence_in(precedents) for key, weight in evidence.weights(fit).items()}


def score_ceilings(precedents: Precedents, fit: Fit, newcomers: Codes) -> Floats:
    """For each stored case as the target of a link, a score that none of the newcomers exceeds."""
    logs, floors = np.zeros((len(precedents), len(newcomers))), np.zeros(len(precedents))
    for evidence in evidence_in(precedents):
        for cases, similarity, weight in evidence.bounds(fit, newcomers):
            logs[cases] += log_plausibility(similarity, weight)
            floors[cases] += log_plausibility(0, weight)
    return to_score(logs.max(axis=1), floors)


def _earned(piece: Piece, rows: Codes) -> Floats:
    return log_plausibility(piece.similarity(rows) * piece.recorded(rows), piece.weight)


class Similarity:
    """One target's pieces of evidence, fused by the GC rule. It refuses a target that offers none."""

    def __init__(self, query: Query) -> None:
        if query.fit is None:
            raise ValueError("the default methods need Query.fit")
        self.query, self.fit, self.precedents = query, query.fit, query.precedents
        self.pieces: list[Piece] = []
        for evidence in evidence_in(self.precedents):
            self.pieces += list(evidence.pieces(query, self.fit, self.pieces))
        self.attributes = attributes_among(self.pieces)
        self.floor = float(log_plausibility(0, np.array([piece.weight for piece in self.pieces])).sum())
        """The plausibility, in logs, of a case that matches in nothing."""
        if not self.floor:
            reason = "every weight that applies is pinned at 0"
            if not self.attributes:
                reason = f"no stored {query.target.kind} has anything it states"
            raise query.refusal(f"nothing to compare: {reason}")
        self._weighty = [piece for piece in self.pieces if piece.weight]
        self.text = next((piece for piece in self._weighty if isinstance(piece, StatedText)), None)

    def logs(self, rows: Codes | slice) -> Floats:
        """These cases' plausibilities."""
        logs = np.asarray(reduce(iadd, (piece.logs(rows) for piece in self._weighty)))
        rows = np.arange(len(self.precedents))[rows] if isinstance(rows, slice) else rows
        if len(unmatched := self._unmatched(rows)):
            logs[unmatched] = sum(_earned(piece, rows[unmatched]) for piece in self._weighty)
        return logs

    def _unmatched(self, rows: Codes) -> Codes:
        """The places of the accidents that match in nothing. They get no credit for what they leave unknown."""
        places = np.arange(len(rows) if self.precedents.kind == "accident" else 0)
        for piece in reversed(self._weighty):  # The text, which is last, leaves the fewest.
            if not len(places):
                break
            places = places[~piece.matched(rows[places])]
        return places

    @cached_property
    def all_logs(self) -> Floats:
        return self.logs(slice(None))

    @cached_property
    def ceilings(self) -> Floats:
        """No case's plausibility, in logs, is higher."""
        return np.asarray(reduce(iadd, (piece.ceilings() for piece in self._weighty)))

    def scores(self, logs: Floats) -> Floats:
        return to_score(logs, self.floor)

    def matches(self, rows: Codes, logs: Floats) -> list[Match]:
        """These cases with their scores, as each piece explains them."""
        scored = zip(rows.tolist(), self.scores(logs).tolist(), strict=True)
        matches = [self.precedents.match(row, score, attributes=[]) for row, score in scored]
        for piece in self.pieces:
            piece.explain(rows, matches)
        for place in self._unmatched(rows).tolist():
            matches[place].attributes = [
                score.model_copy(update={"similarity": 0}) if score.value is None else score
                for score in matches[place].attributes or ()
            ]
        return matches

    def parts(self, rows: Codes) -> list[list[Part]]:
        """Each case's score, shared among the pieces by how far each raises its plausibility above the floor."""
        weights = np.array([piece.weight for piece in self._weighty])
        similarities = np.array([piece.similarity(rows) for piece in self._weighty]).T
        if len(unmatched := self._unmatched(rows)):
            similarities[unmatched] *= np.array([piece.recorded(rows[unmatched]) for piece in self._weighty]).T
        logs = log_plausibility(similarities, weights)
        gains = logs - log_plausibility(0, weights)
        shares = self.scores(logs.sum(axis=1))[:, None] * ratio(gains, gains.sum(axis=1, keepdims=True))
        return [
            [
                Part(name=piece.label, similarity=similarity, weight=piece.weight, contribution=share)
                for piece, similarity, share in zip(self._weighty, *own, strict=True)
            ]
            for own in zip(similarities.tolist(), shares.tolist(), strict=True)
        ]
