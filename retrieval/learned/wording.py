"""Which words bear on which scenarios: a ridge regression on the terms of the base's own accounts.

Each account is learned from twice, as its opening and whole. Only terms that openings use are kept, with the
meanings, so the whole accounts teach what those lead to and not the words in which an ending is told.
"""

import re
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from math import ceil
from typing import Any

import numpy as np

from casegraph.graph.model.case import Case
from casegraph.graph.model.columns import Codes, Floats, Mask
from casegraph.graph.model.words import stems_in, words_in
from casegraph.graph.results.fits import Question, Wording
from casegraph.retrieval.evidence.text import implied_meanings
from casegraph.retrieval.index.accounts import Accounts
from casegraph.retrieval.index.consequences import Consequences
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.index.terms import MEANING, TermSpan, grams_in, opening_of, thesaurus
from casegraph.retrieval.index.values import firsts
from casegraph.retrieval.learned.trends import regress

OTHER_WORDS = "Other words"
_ACCOUNTS = 8_000
FEWEST_ACCOUNTS = 50
_LONGEST_ACCOUNT = 1_000  # In words.
_FEWEST_OPENINGS = 3
_MOST_TERMS = 20_000
_MEANING_SIZE = 1.5
_SHORT_TEXT = 10.0  # Added to each text's length, so that a few words do not each count for very much.
_PENALTY = 0.4
_HELD_OUT = 0.34  # Of the accounts, at most.
_STRONGEST = 3.0  # In log odds.
_PACKED = np.dtype("<f2")


def _mentions(stems: Sequence[str]) -> list[tuple[str, int, int]]:
    return [*grams_in(stems), *thesaurus().meanings_in(stems)]


def _terms(stems: Sequence[str]) -> set[str]:
    return {term for term, _, _ in _mentions(stems)}


class WordLearner:
    """The accounts that record what followed, as rows of terms."""

    def __init__(self, precedents: Precedents, names: Sequence[str]) -> None:
        accounts, base = Accounts.of(precedents), Consequences.of(precedents)
        rows = precedents.sample(np.flatnonzero(accounts.told & base.recorded.any(axis=1)), _ACCOUNTS)
        self.rows = rows = rows[firsts(precedents.events[rows])]
        self._events = precedents.events[rows]
        self._answers = base.part(rows, np.array([base.names.index(name) for name in names], dtype=np.intp))
        summaries = precedents.columns.fields["summary"]
        openings = [_terms(stems_in(opening_of(summaries[row]))) for row in rows.tolist()]
        wholes = [_terms(accounts.stems(row)[:_LONGEST_ACCOUNT]) for row in rows.tolist()]
        counts = Counter(term for terms in openings for term in terms)
        counts |= Counter(term for terms in wholes for term in terms if term[0] == MEANING and not counts[term])
        common = [term for term, count in counts.items() if count >= _FEWEST_OPENINGS or term[0] == MEANING]
        self._terms = sorted(common, key=lambda term: (-counts[term], term))[:_MOST_TERMS]
        self._places = {term: place for place, term in enumerate(self._terms)}
        sizes = np.log((1 + len(rows)) / (1 + np.array([counts[term] for term in self._terms]))) + 1
        self._sizes = sizes * [_MEANING_SIZE if term[0] == MEANING else 1 for term in self._terms]
        self._openings, self._wholes = self._design(openings, whole=False), self._design(wholes, whole=True)

    def _design(self, texts: Iterable[set[str]], whole: bool) -> Any:
        """A row for each text. The last two columns move the level of all texts, and of whole accounts."""
        from scipy.sparse import csr_array, diags_array, hstack

        places = [sorted(self._places[term] for term in terms & self._places.keys()) for terms in texts]
        columns = np.array([place for own in places for place in own], dtype=np.intp)
        starts = np.cumsum([0, *map(len, places)])
        design = csr_array((self._sizes[columns], columns, starts), shape=(len(places), len(self._terms)))
        lengths = np.sqrt((design * design).sum(axis=1) + _SHORT_TEXT**2)
        return hstack(
            [diags_array(1 / lengths) @ design, csr_array(np.tile([1.0, whole], (len(places), 1)))], format="csr"
        )

    def _effects(self, among: Mask) -> Floats:
        """On each question's level, from the accounts that are marked."""
        from scipy.sparse import vstack

        own = np.flatnonzero(among)
        design = vstack([self._openings[own], self._wholes[own]], format="csr")
        return regress(design, self._answers.part(np.tile(own, 2)), self._answers.levels, _PENALTY)

    def moves_unseen(self, events: Codes, accounts: Sequence[str]) -> Floats:
        """How far each of these events' openings moves each level, by effects that were learned without it."""
        design = self._design([_terms(stems_in(opening_of(account))) for account in accounts], whole=False)
        moves = np.zeros((len(events), len(self._answers.names)))
        for part in np.array_split(np.arange(len(events)), ceil(len(events) / len(self.rows) / _HELD_OUT)):
            moves[part] = design[part] @ self._effects(~np.isin(self._events, events[part]))
        return moves

    def wording(self, questions: list[Question]) -> Wording:
        effects = self._effects(np.ones(len(self.rows), dtype=bool))
        table = np.column_stack([self._sizes, effects[:-2]]).astype(_PACKED)
        packed, offsets = b64encode(table.tobytes()).decode(), effects[-2].round(4).tolist()
        return Wording(terms=self._terms, table=packed, offsets=offsets, questions=questions)


def _spellings(text: str, words: Sequence[tuple[str, re.Match[str]]], meanings: Sequence[TermSpan]) -> list[str]:
    """For each word, what to show for it: itself in quotation marks, or a phrase of the text that holds it."""
    spellings = [OTHER_WORDS if stem in thesaurus().ignored else f"“{word[0].lower()}”" for stem, word in words]
    for _, start, stop in meanings:
        phrase = " ".join(text[words[start][1].start() : words[stop - 1][1].end()].lower().split())
        spellings[start:stop] = [f"“{phrase}”"] * (stop - start)
    phrases = sorted({spelling for spelling in spellings if " " in spelling and spelling != OTHER_WORDS})
    holders = {f"“{word}”": phrase for phrase in phrases for word in phrase[1:-1].split()}
    return [holders.get(spelling, spelling) for spelling in spellings]


class WordTrend:
    """A fit's wording, ready to read targets."""

    def __init__(self, wording: Wording) -> None:
        self._places = {term: place for place, term in enumerate(wording.terms)}
        self._table = np.frombuffer(b64decode(wording.table), dtype=_PACKED).reshape(-1, len(wording.offsets) + 1)
        self.offsets = np.array(wording.offsets)

    def effects(self, target: Case) -> tuple[list[str], Floats]:
        """The words and phrases of the target's text, as spelled there, and a row for each: its move of each level.

        A term's effect is shared among the words that give it.
        """
        text = target.summary or ""
        words = list(words_in(text))[:_LONGEST_ACCOUNT]
        stems = [stem for stem, _ in words]
        spellings = _spellings(text, words, meanings := thesaurus().longest_meanings_in(stems))
        givers = {meaning: [scenario] for meaning, scenario in implied_meanings(target, meanings).items()}
        givers |= {term: spellings[start:stop] for term, start, stop in reversed(_mentions(stems))}
        givers = {term: own for term, own in givers.items() if term in self._places}
        table = self._table[[self._places[term] for term in givers]].astype(float)
        effects = table[:, 1:] * table[:, :1] / np.sqrt(table[:, 0] @ table[:, 0] + _SHORT_TEXT**2)
        shown = {spelling: row for row, spelling in enumerate(dict.fromkeys(chain(*givers.values())))}
        shares = np.zeros((len(shown), len(givers)))
        for column, own in enumerate(givers.values()):
            for spelling in own:
                shares[shown[spelling], column] += 1 / len(own)
        # In the accounts, a word that names a scenario all but settles it. In a report it may be only a fear.
        return list(shown), np.clip(shares @ effects, -_STRONGEST, _STRONGEST)
