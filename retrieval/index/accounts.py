"""An index from terms to the places in the stored accounts where they stand."""

from collections import Counter
from functools import cached_property

import numpy as np

from casegraph.graph.model.columns import Codes, Mask
from casegraph.graph.model.words import FULL_STOP
from casegraph.graph.results.fits import Corpus
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.index.terms import Phrase, grams_in, is_sought, thesaurus
from casegraph.retrieval.index.values import changes

_COUNTED = 10_000
_MOST_TERMS = 50_000


class Accounts:
    """A place is an entry of the table `words`, in which each account ends with a full stop."""

    def __init__(self, precedents: Precedents) -> None:
        self.precedents = precedents
        self.rows, self.words = precedents.columns.tables["words"]
        self.starts = precedents.starts("words")
        self.lengths = np.diff(self.starts)
        self.told: Mask = self.lengths > 1
        """The cases that have an account."""

    @classmethod
    def of(cls, precedents: Precedents) -> "Accounts":
        return precedents.kept("accounts", lambda: cls(precedents))

    def stems(self, row: int) -> list[str]:
        names = self.precedents.names("word")
        return [names[code] for code in self.words[self.starts[row] : self.starts[row + 1]].tolist()]

    def places(self, term: str) -> Codes:
        """Where a word, a pair or any phrase of a meaning begins, ascending."""
        first, *others = map(self._places_of, thesaurus().phrases(term))
        if not others:
            return first
        places = np.sort(np.concatenate([first, *others]))
        return places[changes(places)]

    @cached_property
    def stops(self) -> Codes:
        """The places at which sentences end."""
        return self._places_of((FULL_STOP,))

    def frequencies(self, places: Codes) -> tuple[Codes, Codes]:
        """The cases in which these places lie, and how many lie in each."""
        rows = self.rows.take(places)
        firsts = np.flatnonzero(changes(rows))
        return rows[firsts].astype(np.intp), np.diff(firsts, append=len(rows))

    def _places_of(self, phrase: Phrase) -> Codes:
        codes, (order, starts) = [self.precedents.code("word", stem) for stem in phrase], self._by_word
        if min(codes) < 0:
            return order[:0]
        rarest = min(range(len(codes)), key=lambda n: starts[codes[n] + 1] - starts[codes[n]])
        places = order[starts[codes[rarest]] : starts[codes[rarest] + 1]] - rarest
        for step, code in enumerate(codes):
            if step != rarest:
                places = places[self.words.take(places + step, mode="wrap") == code]
        return places

    @cached_property
    def _by_word(self) -> tuple[Codes, Codes]:
        """The places in the order of their words, and where each word's begin. One plain sort is the fastest way."""
        packed = np.sort(self.words.astype(np.int64) << 32 | np.arange(len(self.words)))
        firsts = np.arange(len(self.precedents.names("word")) + 1, dtype=np.int64) << 32
        return packed.astype(np.int32), packed.searchsorted(firsts)

    @cached_property
    def corpus(self) -> Corpus:
        """How common each term is, in a sample of the accounts."""
        rows = self.precedents.sample(np.flatnonzero(self.told), _COUNTED)
        counts: Counter[str] = Counter()
        for row in rows.tolist():
            counts.update({gram for gram, _, _ in grams_in(self.stems(row))})
        sought = {gram: count for gram, count in counts.items() if count > 1 and is_sought(gram)}
        for meaning in thesaurus().sought if len(rows) else ():
            if count := int(np.isin(self.frequencies(self.places(meaning))[0], rows, kind="table").sum()):
                sought[meaning] = count
        commonest = sorted(sought, key=lambda term: (-sought[term], term))[:_MOST_TERMS]
        length = round(float(self.lengths[rows].mean()), 1) if len(rows) else 1
        return Corpus(accounts=len(rows), length=length, counts={term: sought[term] for term in commonest})
