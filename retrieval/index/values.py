"""An attribute's distinct values, laid out so that comparing a target with all of them is array arithmetic.

A measure returns a look-up table with an entry for each distinct value; indexing it by a column of codes
scores every case. Code 0 is the unknown value.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from casegraph.graph.model.columns import Codes, Floats, Mask
from casegraph.graph.model.values import Distribution, Interval, Value, fold
from casegraph.graph.vocabulary import AttributeType

UNKNOWN = 0
_SPARSE = 10


@dataclass(frozen=True)
class Spans:
    """Numeric values as weighted spans: a number is one span with no width, a list several."""

    code: Codes
    low: Floats
    high: Floats
    weight: Floats


@dataclass(frozen=True)
class Words:
    """Textual values as weighted words: a list's words weigh the same, a distribution's by their probability."""

    code: Codes
    word: Codes
    weight: Floats
    spellings: dict[str, int]
    """Each word's number, by its folded name in the vocabulary."""


class DistinctValues:
    def __init__(self, values: Sequence[Value], definition: AttributeType | None) -> None:
        self.items: list[Value | None] = [None, *values]
        self.definition = definition

    def __len__(self) -> int:
        return len(self.items)

    @cached_property
    def unit(self) -> str | None:
        return self.definition.unit if self.definition else None

    @cached_property
    def grades(self) -> list[str]:
        """The ordered terms, folded; none unless the attribute is a grade."""
        definition = self.definition
        return [fold(term.name) for term in definition.terms] if definition and definition.type == "grade" else []

    def like(self, value: Value) -> "DistinctValues":
        """A target's value in the same layout, under code 1."""
        own = DistinctValues([value], self.definition)
        if type(value) in (int, float):  # The usual case, set down at once: the general way takes far longer.
            own.midpoints = np.array([np.nan, value])
            own.spans = Spans(np.ones(1, dtype=np.intp), own.midpoints[1:], own.midpoints[1:], np.ones(1))
        return own

    @cached_property
    def spans(self) -> Spans:
        plain = np.array([item if type(item) in (int, float) else np.nan for item in self.items], dtype=float)
        others: list[tuple[int, float, float, float]] = []
        for code in np.flatnonzero(np.isnan(plain)).tolist():
            item = self.items[code]
            if isinstance(item, Interval):
                others.append((code, *item.ends, 1))
            elif isinstance(item, list):
                others += [(code, part, part, 1 / len(item)) for part in item if not isinstance(part, str)]
        codes = np.flatnonzero(~np.isnan(plain))
        points = np.stack([codes, plain[codes], plain[codes], np.ones(len(codes))])
        code, low, high, weight = np.hstack([points, np.reshape(others, (-1, 4)).T])
        return Spans(code.astype(np.intp), low, high, weight)

    @cached_property
    def hull(self) -> tuple[Floats, Floats]:
        """Each value's lowest and highest number; NaN for one that is not numeric."""
        low, high = np.full(len(self), np.nan), np.full(len(self), np.nan)
        np.fmin.at(low, self.spans.code, self.spans.low)
        np.fmax.at(high, self.spans.code, self.spans.high)
        return low, high

    @cached_property
    def midpoints(self) -> Floats:
        """An interval's midpoint, a list's mean; NaN for a value that is not numeric."""
        return self.mean(self.spans, (self.spans.low + self.spans.high) / 2)

    @cached_property
    def words(self) -> Words:
        spellings: dict[str, int] = {}
        parts = [
            (code, spellings.setdefault(word, len(spellings)), weight)
            for code in np.flatnonzero(np.isnan(self.midpoints)).tolist()
            for word, weight in self._words_in(self.items[code]).items()
        ]
        code, word, weight = np.reshape(parts, (-1, 3)).T
        return Words(code.astype(np.intp), word.astype(np.intp), weight, spellings)

    @cached_property
    def membership(self) -> Floats:
        """How far each of `words` belongs to its value: wholly, or a distribution's by its probability."""
        graded = np.array([isinstance(self.items[code], Distribution) for code in self.words.code.tolist()], dtype=bool)
        return np.where(graded, self.words.weight, 1.0)

    @cached_property
    def grade_probabilities(self) -> Floats:
        """A row for each value and a column for each grade. A value that is not wholly on the scale has zeros."""
        words = self.words
        position = np.array([self.grades.index(w) if w in self.grades else -1 for w in words.spellings], dtype=np.intp)
        table = np.zeros((len(self), len(self.grades) + 1))
        np.add.at(table, (words.code, position[words.word]), words.weight)
        table[table[:, -1] > 0] = 0
        return table[:, :-1]

    @cached_property
    def ranks(self) -> Floats:
        """Each value's expected place on the scale of grades, from 1; NaN for one that is not on it."""
        if not self.grades:
            return np.full(len(self), np.nan)
        places = self.grade_probabilities @ np.arange(1.0, len(self.grades) + 1)
        return np.where(places > 0, places, np.nan)

    def total(self, parts: Spans | Words, amounts: Floats | None = None) -> Floats:
        """For each value, the sum of an amount over its parts, or their number."""
        return np.bincount(parts.code, amounts, minlength=len(self)).astype(float, copy=False)

    def mean(self, parts: Spans | Words, amounts: Floats) -> Floats:
        """For each value, the weighted mean of an amount over its parts; NaN if it has none."""
        means = np.full(len(self), np.nan)
        means[parts.code] = 0
        means += self.total(parts, amounts * parts.weight)
        return means

    def _words_in(self, item: Value | None) -> dict[str, float]:
        if isinstance(item, bool):
            return {str(item): 1}  # Capitalised, so that no folded text equals it.
        if isinstance(item, Distribution):
            weights: dict[str, float] = {}
            for term, probability in item.terms.items():
                if probability:
                    word = self._spelling(term)
                    weights[word] = weights.get(word, 0) + probability / sum(item.terms.values())
            return weights
        texts = item if isinstance(item, list) else [item]
        distinct = dict.fromkeys(self._spelling(text) for text in texts if isinstance(text, str))
        return {word: 1 / len(distinct) for word in distinct}

    def _spelling(self, text: str) -> str:
        term = self.definition.term(text) if self.definition else None
        return fold(term.name if term else text)


def word_overlap(target: DistinctValues, values: DistinctValues) -> Floats:
    """Jaccard of two sets of words, which for single words is equality. Against a number it is 0.

    >>> word_overlap(DistinctValues([["fog", "rain"]], None), DistinctValues(["fog", "sun"], None))[1:].tolist()
    [0.5, 0.0]
    """
    wanted = np.zeros(len(values.words.spellings))
    own = target.membership
    for spelling, word in target.words.spellings.items():
        if spelling in values.words.spellings:
            wanted[values.words.spellings[spelling]] = own[word]
    theirs = values.membership
    shared = values.total(values.words, np.minimum(theirs, wanted[values.words.word]))
    return ratio(shared, values.total(values.words, theirs) + own.sum() - shared)


def renumber(codes: Codes) -> tuple[Codes, Codes]:
    """The distinct codes, and each code's place among them. Counting beats sorting unless they are sparse."""
    if (size := int(codes.max(initial=0)) + 1) > _SPARSE * len(codes):
        return np.unique(codes, return_inverse=True)
    held = np.zeros(size, dtype=bool)
    held[codes] = True
    seen, places = np.flatnonzero(held), np.empty(size, dtype=np.intp)
    places[seen] = np.arange(len(seen))
    return seen, places.take(codes)


def changes(codes: Codes) -> Mask:
    """Where each run of equal codes begins."""
    begins = np.ones(len(codes), dtype=bool)
    np.not_equal(codes[1:], codes[:-1], out=begins[1:])
    return begins


def firsts(codes: Codes) -> Codes:
    """Where each code is first seen, ascending."""
    return np.sort(np.unique(codes, return_index=True)[1])


def ratio(numerator: Floats | Codes, denominator: Floats | Codes, otherwise: float = 0) -> Floats:
    """The quotient where the denominator is positive."""
    positive = denominator > 0
    if positive.all():
        return numerator / denominator
    return np.where(positive, numerator / np.where(positive, denominator, 1), otherwise)
