"""Evidence fusion by the generalized combination (GC) rule, as published: `gc-paper` and `gc-equations`."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from casegraph.graph.model.columns import Codes, Floats
from casegraph.graph.model.values import Interval, Value, midpoint
from casegraph.graph.results.answers import AttributeScore, Estimate, Match, Result
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.index.values import UNKNOWN, DistinctValues, changes
from casegraph.retrieval.published.typhoon_similarity import LocalSimilarity
from casegraph.retrieval.query import Query


@dataclass(frozen=True)
class ComparedAttribute:
    name: str
    target: Value
    values: DistinctValues
    codes: Codes
    """One for each case that counts."""
    counts: Codes
    similarity: Floats
    """The look-up table."""

    def explain(self, code: int, weight: float | None = None, reliability: float | None = None) -> AttributeScore:
        return AttributeScore(
            name=self.name,
            unit=self.values.unit,
            target=self.target,
            value=self.values.items[code],
            similarity=self.similarity[code],
            weight=weight,
            reliability=reliability,
        )


@dataclass(frozen=True)
class Belief:
    """One attribute's belief: cases of equal similarity form a group, which has a mass (Eq. 16)."""

    groups: Codes
    """Each case's group."""
    sizes: Codes
    masses: Floats

    @classmethod
    def of(cls, attribute: ComparedAttribute) -> "Belief":
        held = attribute.counts > 0
        _, first, inverse = np.unique(attribute.similarity[held].round(10), return_index=True, return_inverse=True)
        group_of_value = np.zeros(len(held), dtype=np.int32)
        group_of_value[held] = inverse
        levels = attribute.similarity[held][first]
        sizes = np.bincount(inverse, attribute.counts[held]).astype(np.intp)
        # With every similarity 0, the one group is the whole frame and takes the mass.
        masses = levels / levels.sum() if len(levels) > 1 else np.ones(1)
        return cls(group_of_value.take(attribute.codes), sizes, masses)

    def deng_entropy(self) -> float:
        """Eq. 17, with log2(2ⁿ − 1) in a form that does not overflow."""
        masses, sizes = self.masses[self.masses > 0], self.sizes[self.masses > 0]
        return float(masses @ (sizes + np.log2(1 - 0.5 ** np.minimum(sizes, 100)) - np.log2(masses)))

    def distance(self, other: "Belief") -> float:
        """Jousselme's distance, Eq. 20. Only groups that share a case contribute to the inner product."""
        size = len(self.sizes) * len(other.sizes)
        cells = np.multiply(self.groups, len(other.sizes), dtype=np.int32 if size < 2**31 else np.int64)
        cells += other.groups
        if size <= len(cells):
            table = np.bincount(cells)
            cells = np.flatnonzero(table > 0)
            shared = table[cells]
        else:
            cells.sort()
            firsts = np.flatnonzero(changes(cells))
            cells, shared = cells[firsts].astype(np.intp), np.diff(firsts, append=len(cells))
        own = cells // len(other.sizes)
        theirs = cells - own * len(other.sizes)
        jaccards = shared / (self.sizes.take(own) + other.sizes.take(theirs) - shared)
        # Not `@`: BLAS would wake its threads for each long product, which takes far longer than the sum.
        inner = (self.masses.take(own) * other.masses.take(theirs) * jaccards).sum()
        return float(np.sqrt(np.maximum((self.masses @ self.masses + other.masses @ other.masses) / 2 - inner, 0)))


def compare_attributes(query: Query, local: LocalSimilarity) -> list[ComparedAttribute]:
    """Each attribute that the target and some stored case both have."""
    precedents, compared = query.precedents, []
    everyone = query.allowed.all()
    for name in precedents.vocabulary.in_order("typhoon", filter(precedents.is_compared, query.target.attributes)):
        value, values = query.target.attributes[name], precedents.attribute("attributes", name).values
        column = precedents.column("attributes", name)
        codes = column if everyone else column[query.allowed]
        counts = np.bincount(codes, minlength=len(values))
        if counts[UNKNOWN] < len(codes):
            table = local(values.like(value), values, counts > 0)
            compared.append(ComparedAttribute(name, value, values, codes, counts, table))
    if not compared:
        raise query.refusal("nothing to compare: no stored typhoon has any of its attributes")
    return compared


def weigh(evidence: list[Belief]) -> Floats:
    """Eq. 18 and 19: the less uncertain an attribute's evidence, the more it weighs."""
    entropies = np.array([piece.deng_entropy() for piece in evidence])
    if len(evidence) == 1 or entropies.sum() == 0:
        return np.full(len(evidence), 1 / len(evidence))
    weights: Floats = (1 - entropies / entropies.sum()) / (len(evidence) - 1)
    return weights


def rate_reliability(evidence: list[Belief]) -> Floats:
    """Eq. 21 and 22: the closer an attribute's evidence is to the others', the more reliable."""
    distances = np.zeros(len(evidence))
    for first, second in combinations(range(len(evidence)), 2):
        distances[[first, second]] += evidence[first].distance(evidence[second])
    return 1 - distances / len(evidence)


def plausibility(belief: Floats | float, strength: Floats | float) -> Floats:
    """What evidence discounted by weight × reliability leaves possible. Under the GC rule these multiply.

    >>> float(plausibility(belief=0.5, strength=0.4))
    0.8
    """
    return np.subtract(1, strength * (1 - belief))


def fuse(evidence: list[Belief], weights: Floats, reliabilities: Floats) -> Floats:
    """Eq. 23 to 28 and the Bayesian approximation: P(case) ∝ Π(1 − w r (1 − b)) − Π(1 − w)."""
    product = np.ones(len(evidence[0].groups))
    for piece, strength in zip(evidence, weights * reliabilities, strict=True):
        product *= plausibility(piece.masses, strength).take(piece.groups)
    support = np.maximum(product - np.prod(1 - weights), 0)
    probabilities: Floats = support / support.sum()
    return probabilities


def answer(query: Query, local: LocalSimilarity) -> Result:
    precedents = query.precedents
    compared = compare_attributes(query, local)
    evidence = [Belief.of(attribute) for attribute in compared]
    weights, reliabilities = weigh(evidence), rate_reliability(evidence)
    scores = np.zeros(len(precedents))
    scores[query.allowed] = fuse(evidence, weights, reliabilities)
    matches = []
    for row in precedents.best(scores, query.options.top, query.allowed).tolist():
        attributes = [
            attribute.explain(precedents.column("attributes", attribute.name)[row], weight, reliability)
            for attribute, weight, reliability in zip(compared, weights, reliabilities, strict=True)
        ]
        matches.append(precedents.match(row, scores[row], attributes=attributes))
    return query.result(matches, outcomes=reuse_outcomes(precedents, matches[0]))


def reuse_outcomes(precedents: Precedents, match: Match) -> dict[str, Estimate]:
    """A precedent's numeric outcomes, taken over unchanged as estimates."""
    estimates = {}
    for name, value in (match.outcomes or {}).items():
        if (estimate := midpoint(value)) is not None:
            low, high = value.ends if isinstance(value, Interval) else (estimate, estimate)
            estimates[name] = Estimate(estimate=estimate, low=low, high=high, unit=precedents.unit(name))
    return estimates
