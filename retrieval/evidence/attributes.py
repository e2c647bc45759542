"""One attribute as evidence: how a fit reads its stored values, and a target's value beside them."""

from dataclasses import dataclass

from casegraph.graph.model.columns import Codes, Floats
from casegraph.graph.model.values import Value, fold
from casegraph.graph.results.answers import AttributeScore, attribute_score
from casegraph.graph.results.fits import LAYOUT, Fit, pinned
from casegraph.retrieval.evidence.scales import ScaledValues, TargetValue, rank_scale
from casegraph.retrieval.index.features import Feature, features_of
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.learned.votes import log_plausibility

LAYOUT_KEY = fold(LAYOUT)
_MATCHED = 0.85


def weights_of(precedents: Precedents, fit: Fit) -> dict[str, float]:
    """The weight of each stored feature by its key, and of an accident's layout."""

    def build() -> dict[str, float]:
        fitted = {fold(label): weight for label, weight in fit.weights.items()}
        names = {key: feature.name for key, feature in features_of(precedents).items()} | {LAYOUT_KEY: LAYOUT}
        pins = {key: pinned(fit.pins, key, name) for key, name in names.items()}
        return {key: fitted.get(key, fit.usual_weight) if pin is None else pin for key, pin in pins.items()}

    return precedents.kept((weights_of, fit.id), build)


def scaled_values(precedents: Precedents, fit: Fit, feature: Feature) -> ScaledValues:
    """An attribute that the fit has never seen is ranked in the base as it stands."""
    return precedents.kept(
        (scaled_values, fit.id, feature.key),
        lambda: ScaledValues(feature.values, fit.scales.get(feature.key) or rank_scale(feature.values, feature.counts)),
    )


def is_settled(fit: Fit, feature: Feature) -> bool:
    """Whether the fit alone says how the feature compares, and saw it in more cases than a target's own."""
    return feature.key in fit.scales and fit.recorded.get(feature.key, 0) > 1


@dataclass(slots=True)
class Clue:
    """One attribute that the target and some precedent both know."""

    feature: Feature
    value: Value
    reading: TargetValue
    weight: float

    def logs(self, rows: Codes | None) -> Floats:
        """What it adds to the plausibility of these cases, or of all."""
        if rows is None:
            return log_plausibility(self.reading.table, self.weight).take(self.feature.codes)
        return log_plausibility(self.reading.similarity(self.feature.codes.take(rows)), self.weight)

    def explain(self, rows: Codes) -> list[AttributeScore]:
        feature, codes = self.feature, self.feature.codes.take(rows)
        items, described = feature.values.items, (feature.name, feature.reference, feature.values.unit, self.value)
        return [
            attribute_score(*described, items[code], similarity, self.weight, similarity >= _MATCHED if code else None)
            for code, similarity in zip(codes.tolist(), self.reading.similarity(codes).tolist(), strict=True)
        ]
