"""The cascade paper's weight pool (Eq. 11 to 19): an attribute weighs by how unevenly its values are spread."""

import numpy as np

from casegraph.graph.model.columns import Codes, Floats
from casegraph.retrieval.index.values import DistinctValues


def divergence(values: DistinctValues, counts: Codes) -> float:
    """Eq. 15, for an attribute whose distinct values occur `counts` times. A constant attribute has 0."""
    samples = _as_numbers(values, counts)
    known = ~np.isnan(samples) & (counts > 0)
    if not known.any():
        return 0
    # Eq. 11 divides by the range too, which cancels in Eq. 13. Rounding keeps equal means of lists equal.
    raised = samples[known] - samples[known].min()
    raised[raised < 1e-12 * np.abs(samples[known]).max()] = 0
    return shannon_divergence(raised, counts[known])


def shannon_divergence(amounts: Floats, counts: Codes) -> float:
    """1 less the entropy of amounts taken as shares of their total, scaled by its largest possible value.

    >>> [round(shannon_divergence(np.array(amounts), np.array([1, 1])), 2) for amounts in ([5, 5], [1, 9])]
    [0.0, 0.53]
    """
    total, samples = amounts @ counts, counts.sum()
    if total <= 0 or samples < 2:
        return 0
    positive = amounts > 0
    shares = amounts[positive] / total
    return float(1 + (shares * np.log(shares)) @ counts[positive] / np.log(samples))


def _as_numbers(values: DistinctValues, counts: Codes) -> Floats:
    """One number for each value of the commoner type (Eq. 17 to 19), and NaN for the others."""
    words = values.words
    if counts[~np.isnan(values.midpoints)].sum() >= counts[values.total(words) > 0].sum():
        return values.midpoints
    frequencies = np.bincount(words.word, counts[words.code], minlength=len(words.spellings))
    scores = np.array([_score(values, word) for word in words.spellings])
    if np.isnan(scores[frequencies > 0]).any():
        order = sorted(words.spellings.items(), key=lambda pair: (-frequencies[pair[1]], pair[0]))
        scores[[word for _, word in order]] = np.arange(1, len(order) + 1)
    return values.mean(words, scores[words.word])


def _score(values: DistinctValues, word: str) -> float:
    if word in ("True", "False"):
        return float(word == "True")
    term = values.definition.term(word) if values.definition else None
    if term and term.score is not None:
        return term.score
    return values.grades.index(word) + 1 if word in values.grades else np.nan
