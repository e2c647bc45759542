"""Attributes as evidence: each one that the target and some precedent both know is a piece."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from casegraph.graph.model.columns import Codes, Floats, Mask
from casegraph.graph.model.values import Value, fold
from casegraph.graph.results.answers import AttributeScore, Match
from casegraph.graph.results.fits import ACCOUNT, Fit, Scale, pinned
from casegraph.graph.tracks.background import background
from casegraph.retrieval.evidence.protocol import MATCHED, Bound, Distances, Evidence, HeldOut, Piece, TabledPiece
from casegraph.retrieval.evidence.scales import ScaledValues, TargetValue, rank_scale
from casegraph.retrieval.index.features import BackgroundFeature, Feature, features_of, label_of
from casegraph.retrieval.index.values import UNKNOWN
from casegraph.retrieval.query import Query


def ranked(feature: Feature) -> Scale:
    return rank_scale(feature.values, feature.counts, feature.period)


def scaled_values(feature: Feature, fit: Fit) -> ScaledValues:
    """An attribute that the fit has never seen is ranked in the base as it stands."""
    return feature.precedents.kept(
        (ScaledValues, fit.id, feature.key),
        lambda: ScaledValues(feature.values, fit.scales.get(feature.key) or ranked(feature)),
    )


def is_settled(feature: Feature, fit: Fit) -> bool:
    """Whether the fit alone says how the feature compares, and saw it in more cases than a target's own."""
    return feature.key in fit.scales and fit.recorded.get(feature.key, 0) > 1


def stated_by(query: Query) -> dict[str, Value]:
    """The target's attributes that are compared, by their labels."""
    target, precedents = query.target, query.precedents
    stated = {name: target.attributes[name] for name in precedents.vocabulary.in_order(target.kind, target.attributes)}
    if target.kind == "typhoon":
        features, given = features_of(precedents), background(target.date, target.country)
        stated |= {
            n: v for n, v in given.items() if n not in stated and isinstance(features.get(fold(n)), BackgroundFeature)
        }
    return {
        label_of(reference, name): value
        for reference, facts in [(None, stated), *((member.reference, member.attributes) for member in query.objects)]
        for name, value in facts.items()
        if precedents.is_compared(name)
    }


@dataclass
class StatedAttribute(TabledPiece):
    feature: Feature
    value: Value
    scaled: TargetValue

    @property
    def codes(self) -> Codes:
        return self.feature.codes

    @property
    def table(self) -> Floats:
        return self.scaled.table

    def similarity(self, rows: Codes | slice) -> Floats:
        return self.scaled.similarity(self.codes[rows])

    def recorded(self, rows: Codes) -> Mask:
        return self.feature.codes[rows] > UNKNOWN

    def explain(self, rows: Codes, matches: Sequence[Match]) -> None:
        feature, codes = self.feature, self.feature.codes[rows].tolist()
        scores = {
            code: AttributeScore(
                name=feature.name,
                object=feature.reference,
                unit=feature.values.unit,
                target=self.value,
                value=feature.values.items[code],
                similarity=similarity,
                weight=self.weight,
                matched=similarity >= MATCHED if code else None,
            )
            for code, similarity in dict(zip(codes, self.similarity(rows).tolist(), strict=True)).items()
        }
        for match, code in zip(matches, codes, strict=True):  # Those with one value share its score.
            if match.attributes is not None:
                match.attributes.append(scores[code])


def attributes_among(pieces: Sequence[Piece]) -> dict[str, StatedAttribute]:
    """By their features' keys."""
    return {piece.feature.key: piece for piece in pieces if isinstance(piece, StatedAttribute)}


class AttributeEvidence(Evidence):
    def labels(self) -> dict[str, str]:
        return {feature.label: feature.name for feature in features_of(self.precedents).values()}

    def pieces(self, query: Query, fit: Fit, earlier: Sequence[Piece]) -> Iterator[Piece]:
        for label, value in stated_by(query).items():
            feature = features_of(self.precedents).get(fold(label))
            if not feature or (query.settled_only and not is_settled(feature, fit)):
                continue
            if feature.cases > len(query.left_out) or feature.cases > np.count_nonzero(feature.codes[query.left_out]):
                scaled = scaled_values(feature, fit).read(value, feature.code_of(value))
                yield StatedAttribute(
                    feature.label, self._weight(feature, fit, bool(query.target.summary)), feature, value, scaled
                )

    def distances(self, held_out: HeldOut) -> dict[str, Distances]:
        found: dict[str, Distances] = {}
        for feature, codes in held_out.stated.items():
            knowing = np.flatnonzero(codes != UNKNOWN)
            similarities = held_out.scales[feature.key].between(codes[knowing], feature.codes[held_out.pool])
            found[feature.label] = knowing, (1 - similarities).astype(np.float32)
        return found

    def stating(self, fit: Fit) -> dict[str, Mask]:
        return {key: f.codes != UNKNOWN for key, f in features_of(self.precedents).items() if is_settled(f, fit)}

    def bounds(self, fit: Fit, newcomers: Codes) -> Iterator[Bound]:
        told = np.diff(self.precedents.starts("words")) > 0
        for key, cases in self.stating(fit).items():
            feature = features_of(self.precedents)[key]
            similarities = scaled_values(feature, fit).between(feature.codes[cases], feature.codes[newcomers])
            similarities[feature.disputed[cases]] = 1  # As a target, it may state another of its values.
            for has_text in (False, True):
                own = told[cases] == has_text
                yield np.flatnonzero(cases)[own], similarities[own], self._weight(feature, fit, has_text)

    def _weight(self, feature: Feature, fit: Fit, has_text: bool) -> float:
        """Beside a text, which tells the same and more, an attribute has at most the usual weight unless pinned."""
        weight = self.weights(fit)[feature.key]
        is_capped = has_text and fit.weights.get(ACCOUNT) and pinned(fit.pins, feature.label, feature.name) is None
        return min(weight, fit.usual_weight) if is_capped else weight
