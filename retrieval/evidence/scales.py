"""Local similarity: numbers and grades by their rank in the base, texts by their hierarchy and what follows them."""

from functools import cached_property
from math import isnan

import numpy as np

from casegraph.graph.model.columns import Codes, Floats
from casegraph.graph.model.values import Value, fold
from casegraph.graph.results.fits import Scale
from casegraph.retrieval.index.values import UNKNOWN, DistinctValues, changes, word_overlap

_KNOTS = 33
_TEXTS = 100
_BENDS = 6
_BEND_SIZE = 0.25  # Small beside the straight line, so that the trend's penalty lets it bend only on good evidence.


def positions(values: DistinctValues) -> Floats:
    """Each value's number, or its place among the grades; NaN for a text."""
    return np.where(np.isnan(values.ranks), values.midpoints, values.ranks) if values.grades else values.midpoints


def rank_scale(values: DistinctValues, counts: Codes, period: float | None = None) -> Scale:
    """The rank table and the commoner texts of an attribute whose distinct values occur `counts` times.

    >>> values = DistinctValues([10, 20, 1000], None)
    >>> scaled = ScaledValues(values, rank_scale(values, counts=np.array([0, 1, 2, 1])))
    >>> scaled.ranks[1:].tolist(), scaled.read(20, UNKNOWN).table[1:].tolist()
    ([0.125, 0.5, 0.875], [0.625, 1.0, 0.625])
    """
    shares = counts / max(counts[1:].sum(), 1)
    placed, held = ~np.isnan(positions(values)), (counts > 0) & (np.arange(len(counts)) != UNKNOWN)
    texts = np.flatnonzero(held & ~placed).tolist()
    texts.sort(key=lambda code: (-counts[code], repr(values.items[code])))
    scale = Scale(
        period=period,
        texts=[values.items[code] for code in texts[:_TEXTS]],
        shares=np.append(shares[texts[:_TEXTS]], shares[texts[_TEXTS:]].sum()).round(6).tolist() if texts else [],
    )
    if not (held := held & placed).any():
        return scale
    numbers, inverse = np.unique(positions(values)[held], return_inverse=True)
    sizes = np.bincount(inverse, counts[held])
    running = np.cumsum(sizes)
    knots = np.unique(np.searchsorted(running, np.linspace(0, running[-1], _KNOTS)))
    ranks = ((running - sizes / 2) / running[-1])[knots].round(6)
    stored = np.interp(numbers, numbers[knots], ranks)
    usual = np.array([(1 - np.abs(stored - rank)) @ sizes for rank in (0, *ranks, 1)]) / counts[1:].sum()
    table = {"knots": numbers[knots].tolist(), "ranks": ranks.tolist(), "usual": usual.round(6).tolist()}
    return scale.model_copy(update=table)


def lineages(values: DistinctValues) -> list[list[str]]:
    """Each word with its broader terms, narrowest first."""
    definition = values.definition
    return [
        list(map(fold, definition.lineage(word))) if definition and definition.term(word) else [word]
        for word in values.words.spellings
    ]


class ScaledValues:
    """An attribute's distinct values, read on its scale."""

    def __init__(self, values: DistinctValues, scale: Scale) -> None:
        self.values, self.scale = values, scale

    @cached_property
    def ranks(self) -> Floats:
        """From 0 to 1; NaN for a text. Beyond the table, a rank nears its end without ever tying with another."""
        places, knots, ranks = positions(self.values), self.scale.knots, self.scale.ranks
        if period := self.scale.period:
            return places % period / period
        if not knots:
            return np.where(np.isnan(places), np.nan, 0.5)
        span = knots[-1] - knots[0] or abs(knots[0]) or 1
        under, over = np.maximum(knots[0] - places, 0), np.maximum(places - knots[-1], 0)
        beyond = (1 - ranks[-1]) * over / (over + span) - ranks[0] * under / (under + span)
        return np.asarray(np.interp(places, knots, ranks) + beyond)

    @cached_property
    def usual(self) -> Floats:
        """Each ranked value's mean similarity to the values that the scale was made from."""
        if self.scale.period:
            return np.full(len(self.values), 0.5)
        return np.interp(self.ranks, [0, *self.scale.ranks, 1], self.scale.usual or [0, 0])

    @cached_property
    def common(self) -> "ScaledValues":
        """The scale's texts, then a blank that stands for the rarer ones."""
        return ScaledValues(DistinctValues([*self.scale.texts, ""], self.values.definition), self.scale)

    def read(self, value: Value, code: int) -> "TargetValue":
        """A target's value. If it is stored too, under a `code` other than UNKNOWN, most is worked out already."""
        return (
            TargetValue(self, self, code)
            if code
            else TargetValue(self, ScaledValues(self.values.like(value), self.scale), 1)
        )

    def between(self, own: Codes, theirs: Codes) -> Floats:
        """The similarity of some stored values, a row for each, to others."""
        codes, places = np.unique(own, return_inverse=True)
        rows = [TargetValue(self, self, code).similarity(theirs) for code in codes.tolist()]
        return np.reshape(rows, (len(codes), len(theirs)))[places]

    @cached_property
    def lineages(self) -> list[list[str]]:
        return lineages(self.values)

    @cached_property
    def _words_under(self) -> dict[str, list[int]]:
        under: dict[str, list[int]] = {}
        for word, lineage in enumerate(self.lineages):
            for term in lineage:
                under.setdefault(term, []).append(word)
        return under

    @cached_property
    def _profiles(self) -> Floats:
        """For each word, that of its narrowest term that has one; a rare word is taken to be average."""
        known = dict(zip(self.scale.terms, self.scale.profiles, strict=True))
        average = [0.0] * len(self.scale.profiles[0])
        return np.array([next((known[t] for t in lineage if t in known), average) for lineage in self.lineages])

    @cached_property
    def membership(self) -> Floats:
        """For each value, how much of it falls under each of the scale's terms."""
        table = np.zeros((len(self.values), len(self.scale.terms)))
        if self.scale.terms:
            words, columns = self.values.words, {term: column for column, term in enumerate(self.scale.terms)}
            by_word = np.zeros((len(self.lineages), len(columns)))
            for word, lineage in enumerate(self.lineages):
                by_word[word, [columns[term] for term in lineage if term in columns]] = 1
            firsts = np.flatnonzero(changes(words.code))
            table[words.code[firsts]] = np.add.reduceat(by_word[words.word] * words.weight[:, None], firsts)
        return table

    def text_similarity(self, target: "ScaledValues", code: int) -> Floats:
        """Of each value to one of the target's."""
        own, words = target.values.words, self.values.words
        parts = np.arange(*own.code.searchsorted((code, code + 1)))
        by_word = np.zeros(len(words.spellings))
        for word, weight in zip(own.word[parts].tolist(), own.weight[parts].tolist(), strict=True):
            # A narrower term matches in full: an oil tanker is all that "tanker" asks for.
            related = np.zeros(len(by_word))
            for term in target.lineages[word]:
                related[self._words_under.get(term, [])] += 1
            related /= len(target.lineages[word])
            if self.scale.kinship and len(by_word):
                apart = np.linalg.norm(self._profiles - target._profiles[word], axis=1)
                related += (1 - related) * self.scale.kinship * np.exp(-apart)
            by_word += weight * related
        expected = self.values.total(words, by_word[words.word] * words.weight)
        if len(parts) > 1 and (item := target.values.items[code]) is not None:
            return np.maximum(expected, word_overlap(self.values.like(item), self.values))
        return expected

    def design(self, codes: Codes | slice) -> Floats:
        """What the trend is linear in, with a row for each code: the rank, its bends, and the terms."""
        terms = self.membership[codes]
        if not self.scale.knots:
            return terms
        ranks = np.where(np.isnan(self.ranks[codes]), 0.5, self.ranks[codes])[:, None]
        bends = np.minimum(np.maximum(ranks * _BENDS - np.arange(_BENDS), 0), 1)
        return np.concatenate([ranks, bends * _BEND_SIZE, terms], axis=1)

    @cached_property
    def effects(self) -> Floats:
        """How far each value moves each question's level from the average. An unknown one does not."""
        effects: Floats = (self.design(slice(None)) - self.scale.centre) @ np.array(self.scale.effects)
        effects[UNKNOWN] = 0
        return effects


class TargetValue:
    """A target's value, which is `code` on its `own` scale, beside the stored values."""

    def __init__(self, stored: ScaledValues, own: ScaledValues, code: int) -> None:
        self._stored, self.own, self.code = stored, own, code
        self.rank: float = own.ranks.item(code)
        self.is_text = isnan(self.rank)
        self.usual: float = own.usual.item(code)
        """What an unknown value scores: the mean similarity when the fit was made."""
        if self.is_text:
            shares = stored.scale.shares
            self.usual = min(float(stored.common.text_similarity(own, code)[1:] @ shares), 1) if shares else 0

    @cached_property
    def table(self) -> Floats:
        """The similarity of every stored value."""
        table = self._stored.text_similarity(self.own, self.code) if self.is_text else self._near(self._stored.ranks)
        table[UNKNOWN] = self.usual
        return table

    def similarity(self, codes: Codes) -> Floats:
        """The table at these codes. A number needs no table, which may be as long as the base."""
        if self.is_text:
            return self.table.take(codes)
        return np.where(codes, self._near(self._stored.ranks.take(codes)), self.usual)

    def _near(self, ranks: Floats) -> Floats:
        apart = np.abs(ranks - self.rank)
        near: Floats = np.fmax(np.abs(1 - 2 * apart) if self.own.scale.period else 1 - apart, 0)
        return near
