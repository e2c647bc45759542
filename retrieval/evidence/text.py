"""Prose as evidence: how much of a target's text a stored account tells too, by BM25 over words and their meanings."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from itertools import accumulate
from math import log

import numpy as np

from casegraph.graph.model.case import Case
from casegraph.graph.model.columns import Codes, Floats, Mask
from casegraph.graph.model.values import fold
from casegraph.graph.model.words import FULL_STOP, stems_in
from casegraph.graph.results.answers import Match
from casegraph.graph.results.fits import ACCOUNT, Corpus, Fit
from casegraph.retrieval.evidence.protocol import Distances, Evidence, HeldOut, Piece
from casegraph.retrieval.evidence.rule import log_plausibility
from casegraph.retrieval.index.accounts import Accounts
from casegraph.retrieval.index.passages import best_passages
from casegraph.retrieval.index.terms import TermSpan, grams_in, is_sought, opening_of, thesaurus
from casegraph.retrieval.query import Query

_SATURATION, _LENGTH_EFFECT = 0.6, 0.3  # BM25's k1 and b.
_WORD, _WORD_OF_A_MEANING = 0.6, 0.2  # Beside 1 for a meaning, which also finds its word.
_BACKGROUND = 0.15
_MOST_TERMS = 40
_POWER = 0.6  # A close account's score grows as this power of the text's weight.
_STEPS = 200  # Up to the score of a close account.
_MORE_THAN_A_WORD = 0.5  # Of the weight of the rarest word.


def rarity(count: int, accounts: int) -> float:
    """BM25's inverse document frequency.

    >>> [round(rarity(count, accounts=1000), 1) for count in (1, 30, 900)]
    [6.5, 3.5, 0.1]
    """
    return log(1 + (accounts - count + 0.5) / (count + 0.5))


def to_similarity(shares: Floats) -> Floats:
    """1 − exp(−x²), where x is a BM25 score as a share of what a close account gets for a text of that length.

    >>> to_similarity(np.array([0, 0.5, 1, 2])).round(2).tolist()
    [0.0, 0.22, 0.63, 0.98]
    """
    return 1 - np.exp(-shares * shares)


def implied_meanings(target: Case, mentions: Iterable[TermSpan]) -> dict[str, str]:
    """A meaning for each scenario that a target lists though its text has no word for it, with that scenario."""
    said, known = {mention.term for mention in mentions}, thesaurus().scenarios
    return {known[s.type][0]: s.type for s in target.scenarios if s.type in known and said.isdisjoint(known[s.type])}


def _shares(target: Case) -> dict[str, float]:
    """How much each term of a target's text counts, its rarity aside.

    The sentences that tell what happened count in full. The rest is background, as most of a SITREP is.
    """
    stems, named = stems_in(target.summary or ""), set(stems_in(target.name or ""))
    meanings = thesaurus().longest_meanings_in(stems)
    within = {place for mention in meanings for place in range(mention.start, mention.stop)}
    sentences = list(accumulate(stem == FULL_STOP for stem in stems))
    telling = {sentences[mention.start] for mention in meanings if mention.term in thesaurus().happenings}
    found = [(term, start, 1.0) for term, start, _ in meanings] + [
        (gram, start, _WORD_OF_A_MEANING if start in within else _WORD)
        for gram, start, _ in grams_in(stems)
        if is_sought(gram) and gram not in named
    ]
    shares = dict.fromkeys(implied_meanings(target, meanings), 1.0)
    for term, start, share in found:
        is_background = telling and sentences[start] not in telling
        shares[term] = max(shares.get(term, 0), share * _BACKGROUND if is_background else share)
    return shares


class TextSearch:
    """A text's terms with their weights, and its similarity to every account."""

    def __init__(self, accounts: Accounts, corpus: Corpus, target: Case) -> None:
        self.accounts, self._corpus, self._shares = accounts, corpus, _shares(target)
        weights = {t: share * rarity(corpus.counts.get(t, 1), corpus.accounts) for t, share in self._shares.items()}
        # A term that the fit never saw twice, such as a name or a slip, counts if found but not against the rest.
        seen = nlargest(_MOST_TERMS, (term for term in weights if term in corpus.counts), key=weights.__getitem__)
        unseen = [term for term in weights if term not in corpus.counts][:_MOST_TERMS]
        self.weights = {term: weights[term] for term in (*seen, *unseen)}
        rarest = rarity(1, corpus.accounts)
        total = sum(weights[term] for term in seen) / rarest
        self.close = rarest * max(total, 1) ** _POWER / (1 + _SATURATION)
        """The score of a close account."""
        self._usual = sum(weights[term] * corpus.counts[term] for term in seen) / corpus.accounts / (1 + _SATURATION)

    @cached_property
    def scores(self) -> Floats:
        """BM25. A case with no account gets what an average account does."""
        scores = np.where(self.accounts.told, 0, self._usual)
        for term, weight in self.weights.items():
            _, rows, saturated = self.postings(term)
            np.add.at(scores, rows, weight * saturated)
        return scores

    def similarity(self, rows: Codes | slice) -> Floats:
        return to_similarity(self.scores[rows] / self.close)

    def finds_any(self, rows: Codes) -> bool:
        """Whether the best of these accounts shares more than a stray word: an event, most terms, or some rare ones."""
        if not len(rows := rows[self.accounts.told[rows]]):
            return False
        best = rows[self.scores[rows].argmax()]
        if self.scores[best] >= _MORE_THAN_A_WORD * rarity(1, self._corpus.accounts):
            return True
        shared = {term: self._shares[term] for term in self.weights if best in self.postings(term)[1]}
        return not thesaurus().happenings.isdisjoint(shared) or 2 * sum(shared.values()) > sum(self._shares.values())

    def postings(self, term: str) -> tuple[Codes, Codes, Floats]:
        """A term's places, the cases that have it, and how fully each does."""
        accounts, usual_length = self.accounts, self._corpus.length

        def build() -> tuple[Codes, Codes, Floats]:
            rows, counts = accounts.frequencies(places := accounts.places(term))
            length = 1 - _LENGTH_EFFECT + _LENGTH_EFFECT * accounts.lengths[rows] / usual_length
            return places, rows, counts / (counts + _SATURATION * length)

        return (
            accounts.precedents.kept((TextSearch, usual_length, term), build)
            if term in self._corpus.counts
            else build()
        )


@dataclass
class StatedText(Piece):
    search: TextSearch

    def similarity(self, rows: Codes | slice) -> Floats:
        return self.search.similarity(rows)

    def ceilings(self) -> Floats:
        """With each score rounded up to the next step of a table."""
        steps = (self.search.scores * (_STEPS / self.search.close)).astype(np.intp)
        table = log_plausibility(to_similarity(np.arange(1, int(steps.max()) + 2) / _STEPS), self.weight)
        return np.asarray(table.take(steps))

    def recorded(self, rows: Codes) -> Mask:
        return self.search.accounts.told[rows]

    def matched(self, rows: Codes) -> Mask:
        return self.recorded(rows) & (self.search.scores[rows] > 0)

    def explain(self, rows: Codes, matches: Sequence[Match]) -> None:
        sought = {term: (weight, self.search.postings(term)[0]) for term, weight in self.search.weights.items()}
        for match, found in zip(matches, best_passages(self.search.accounts, sought, rows), strict=True):
            if found:
                match.passage, match.words = found


class TextEvidence(Evidence):
    usual_weight = 0.85

    def labels(self) -> dict[str, str]:
        return {ACCOUNT: ACCOUNT} if self.precedents.columns.tables["words"].size else {}

    def pieces(self, query: Query, fit: Fit, earlier: Sequence[Piece]) -> Iterator[Piece]:
        target = query.target
        if target.summary and self.labels() and (fit.corpus or not query.settled_only):
            accounts = Accounts.of(self.precedents)
            corpus = fit.corpus or accounts.corpus
            if corpus.accounts:
                search = TextSearch(accounts, corpus, target)
                if search.weights:
                    yield StatedText(ACCOUNT, self.weights(fit)[fold(ACCOUNT)], search)

    def stating(self, fit: Fit) -> dict[str, Mask]:
        return dict.fromkeys(self.weights(fit) if fit.corpus else (), Accounts.of(self.precedents).lengths > 0)

    def distances(self, held_out: HeldOut) -> dict[str, Distances]:
        """Each held-out account is cut to its opening, so that its ending cannot leak."""
        if not held_out.corpus:
            return {}
        accounts, fields, found = Accounts.of(self.precedents), self.precedents.columns.fields, {}
        for place, row in enumerate(held_out.targets.tolist()):
            target = Case(
                id=str(place), kind="accident", name=fields["name"][row], summary=opening_of(fields["summary"][row])
            )
            if (search := TextSearch(accounts, held_out.corpus, target)).weights:
                found[place] = (1 - search.similarity(held_out.pool)).astype(np.float32)
        rows = np.array(list(found.values()), dtype=np.float32).reshape(len(found), len(held_out.pool))
        return {ACCOUNT: (np.array(list(found), dtype=np.intp), rows)}
