"""What each attribute's values say about what follows: the terms' profiles, and an additive trend."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from casegraph.graph.model.columns import Codes, Floats, Mask
from casegraph.graph.results.fits import Scale
from casegraph.retrieval.evidence.scales import ScaledValues, lineages, positions
from casegraph.retrieval.index.consequences import Consequences
from casegraph.retrieval.index.features import Feature
from casegraph.retrieval.index.values import UNKNOWN, ratio

_TERMS = 100
_PROFILE_CASES = 8  # A term's profile is its own and its broader term's in equal parts at this many cases.
_KINSHIP = 0.8
_KINSHIP_CASES = 100  # Profiles from a small base are mostly noise, and count for half at this many cases.
_TREND_PENALTY = 2
_PENALTY_AN_ATTRIBUTE = 0.5
_TERM_PENALTY = 20
_RESTATED = 0.8


def rounded(numbers: Floats) -> Any:
    """As lists, short enough to store. Adding 0 clears the sign of a negative zero."""
    return (np.round(numbers, 4) + 0.0).tolist()


def with_terms(feature: Feature, scale: Scale, rows: Codes) -> ScaledValues:
    """The scale with the terms that at least two of these cases fall under."""
    values, words = feature.values, feature.values.words
    texts = np.bincount(feature.codes[rows], minlength=len(values)) * np.isnan(positions(values))
    by_word = np.bincount(words.word, texts[words.code], minlength=len(words.spellings))
    counts: Counter[str] = Counter()
    for lineage, count in zip(lineages(values), by_word.tolist(), strict=True):
        counts.update(dict.fromkeys(lineage, count))
    terms = sorted((term for term in counts if counts[term] >= 2), key=lambda term: (-counts[term], term))
    return ScaledValues(values, scale.model_copy(update={"terms": terms[:_TERMS]}))


def restated(features: Mapping[str, Feature], rows: Codes, answers: Consequences) -> Mask:
    """The scenarios that one text attribute all but settles. They are easy, and must not drown out the others."""
    found = np.zeros(len(answers.names), dtype=bool)
    for feature in features.values() if answers.are_chances else ():
        codes = feature.codes[rows]
        texts = (codes != UNKNOWN) & np.isnan(positions(feature.values))[codes]
        present, recorded = (np.zeros((len(feature.values), len(found))) for _ in range(2))
        np.add.at(present, codes[texts], answers.table[texts] == 1)
        np.add.at(recorded, codes[texts], answers.recorded[texts])
        # Each case is told by the others with its text, so a text that is seen once settles nothing.
        told = ratio(present[codes] - answers.table, recorded[codes] - 1)
        told = np.where(recorded[codes] > 1, told, answers.means)
        error = np.nansum((told - answers.table) ** 2, axis=0)
        found |= error < (1 - _RESTATED) * answers.deviations**2 * answers.counts
    return found


def learn_scales(
    features: Mapping[str, Feature], ranked: Mapping[str, Scale], rows: Codes, answers: Consequences, telling: Mask
) -> tuple[dict[str, ScaledValues], Floats]:
    """Each feature's scale with its profiles and trend, and an average case's levels. `answers` is of `rows`."""
    scaled = {key: with_terms(feature, ranked[key], rows) for key, feature in features.items()}
    designs, centres = [], []
    for key, own in scaled.items():
        codes = features[key].codes[rows]
        known, design = codes != UNKNOWN, own.design(codes)
        centres.append(design[known].sum(axis=0) / max(known.sum(), 1))
        designs.append((design - centres[-1]) * known[:, None])
    # The last column moves the level: the log odds of an average case are not those of the average answer.
    design = np.hstack([*designs, np.ones((len(rows), 1))])
    effects = regress(design, answers, answers.levels, _TREND_PENALTY if answers.are_chances else _penalties(scaled))
    parts = np.split(effects, np.cumsum([len(centre) for centre in centres], dtype=np.intp))
    learned = {}
    for (key, own), centre, part in zip(scaled.items(), centres, parts, strict=False):
        update = {"centre": rounded(centre), "effects": rounded(part)}
        if own.scale.terms and telling.any():
            update |= _profiles(own, features[key].codes[rows], answers, telling)
        learned[key] = ScaledValues(own.values, own.scale.model_copy(update=update))
    return learned, answers.levels + effects[-1]


def _penalties(scaled: Mapping[str, ScaledValues]) -> Floats:
    """For each column of the design of a trend in amounts, which are mostly chance.

    The more attributes there are, the less each is likely to explain; and a term, such as one country, has few cases.
    """
    usual, penalties = max(_TREND_PENALTY, _PENALTY_AN_ATTRIBUTE * len(scaled)), []
    for own in scaled.values():
        terms = len(own.scale.terms)
        penalties += [usual] * (own.design(slice(1)).size - terms) + [_TERM_PENALTY] * terms
    return np.array([*penalties, _TREND_PENALTY])[:, None]


def _profiles(own: ScaledValues, codes: Codes, answers: Consequences, telling: Mask) -> dict[str, Any]:
    """Each term's mean answers, drawn toward its broader term's, in units of the usual distance between two terms."""
    terms, membership = own.scale.terms, own.membership[codes]
    sums = membership.T @ np.nan_to_num(answers.table - answers.means)[:, telling]
    counts = membership.T @ answers.recorded[:, telling]
    broader = {term: lineage[place + 1 :] for lineage in own.lineages for place, term in enumerate(lineage)}
    profiles = np.zeros_like(sums)
    for row in sorted(range(len(terms)), key=lambda row: len(broader[terms[row]])):
        prior = next((profiles[terms.index(term)] for term in broader[terms[row]] if term in terms), 0)
        profiles[row] = (sums[row] + _PROFILE_CASES * prior) / (counts[row] + _PROFILE_CASES)
    shares = membership.sum(axis=0) / membership.sum()
    usual = shares @ np.linalg.norm(profiles[:, None] - profiles, axis=2) @ shares
    if usual < 1e-9:
        return {}
    cases = int((codes != UNKNOWN).sum())
    return {"profiles": rounded(profiles / usual), "kinship": round(_KINSHIP * cases / (cases + _KINSHIP_CASES), 4)}


def regress(design: Floats, answers: Consequences, offset: Floats, penalty: Floats | float) -> Floats:
    """Ridge regression of each question's level on the design: logistic for scenarios, linear for outcomes."""
    from scipy.optimize import minimize

    shape = design.shape[1], len(answers.names)
    if not answers.recorded.any():
        return np.zeros(shape)
    table, recorded = np.nan_to_num(answers.table), answers.recorded
    # Steps scaled to each coefficient's curvature converge several times sooner.
    curvature = answers.deviations**2 if answers.are_chances else 1
    step = 1 / np.sqrt((design**2).T @ recorded * curvature + penalty)

    def loss(scaled: Floats) -> tuple[float, Floats]:
        effects = scaled.reshape(shape) * step
        levels = offset + design @ effects
        errors = (answers.from_level(levels) - table) * recorded
        if answers.are_chances:
            misfit = (np.maximum(levels, 0) + np.log1p(np.exp(-np.abs(levels))) - table * levels) * recorded
        else:
            misfit = errors**2 / 2
        slope = (design.T @ errors + penalty * effects) * step
        return float(misfit.sum() + (penalty * effects**2).sum() / 2), slope.ravel()

    found = minimize(loss, np.zeros(step.size), jac=True, method="L-BFGS-B", options={"maxiter": 25, "ftol": 1e-5})
    return np.asarray(found.x.reshape(shape) * step)
