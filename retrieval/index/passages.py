"""The part of an account that matched a text."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice

import numpy as np

from casegraph.graph.model.columns import Codes
from casegraph.graph.model.words import SENTENCE_END, words_in
from casegraph.retrieval.index.accounts import Accounts
from casegraph.retrieval.index.terms import Phrase, thesaurus

_ABBREVIATED = re.compile(r"(?<=\b[Nn]o\.)\s|(?<=[A-Za-z]\.) [a-z]")
_LONGEST = 400
_SHORTEST = 80
_LONGEST_WORD = 25
_TIED = 1e-6
_WORTH_A_SENTENCE = 1.3  # A second sentence is shown if it makes the passage match so much better.


def best_passages(
    accounts: Accounts, sought: Mapping[str, tuple[float, Codes]], rows: Codes
) -> Iterator[tuple[str, list[str]] | None]:
    """For each case, its best passage and the words in it that matched. `sought` has each term's weight and places."""
    spans = np.array([accounts.starts[rows], accounts.starts[rows + 1]], dtype=np.int32)
    stops = accounts.stops
    held: list[dict[int, dict[str, float]]] = [defaultdict(dict) for _ in rows]  # By case, sentence and term.
    phrases: dict[str, list[Phrase]] = defaultdict(list)
    own_stops = [stops[start:stop].tolist() for start, stop in stops.searchsorted(spans).T.tolist()]
    for term, (weight, places) in sought.items():
        for sentences, ends, start, stop in zip(held, own_stops, *places.searchsorted(spans).tolist(), strict=True):
            for place in places[start:stop].tolist() if start < stop else ():
                sentences[bisect(ends, place)][term] = weight
        for phrase in thesaurus().phrases(term):
            phrases[phrase[0]].append(phrase)
    summaries = accounts.precedents.columns.fields["summary"]
    for row, sentences in zip(rows.tolist(), held, strict=True):
        yield _marked(_sentences(summaries[row], *_best_run(sentences)), phrases) if sentences else None


def _best_run(sentences: Mapping[int, dict[str, float]]) -> tuple[int, int]:
    """The first and last of the one or two sentences whose terms weigh most; of equals, the earliest."""
    best, run = 0.0, (min(sentences),) * 2
    for number, terms in sorted(sentences.items()):
        if (alone := sum(terms.values())) > best + _TIED:
            best, run = alone, (number, number)
        following = sentences.get(number + 1)
        if following and (both := sum((terms | following).values()) / _WORTH_A_SENTENCE) > best + _TIED:
            best, run = both, (number, number + 1)
    return run


def _sentences(account: str, first: int, last: int) -> str:
    """With what follows if they are short. They neither begin nor end at the full stop of an abbreviation.

    >>> _sentences("She sailed. Water entered No. 1 hold.", first=2, last=2)
    'Water entered No. 1 hold.'
    """
    ends = (found.end() for found in SENTENCE_END.finditer(account))
    start = next((end for end in reversed(list(islice(ends, first))) if not _ABBREVIATED.match(account, end)), 0)
    later = (end for end in islice(ends, last - first, None) if not _ABBREVIATED.match(account, end))
    stop = next((end for end in later if end - start >= _SHORTEST), len(account))
    return " ".join(account[start:stop].split())


def _marked(passage: str, phrases: Mapping[str, list[Phrase]]) -> tuple[str, list[str]]:
    """`phrases` are those that are sought, by their first stems."""
    words = list(words_in(passage))
    stems = tuple([stem for stem, _ in words])
    found = [
        (words[place][1].start(), words[place + len(phrase) - 1][1].end())
        for place, stem in enumerate(stems)
        for phrase in phrases.get(stem, ())
        if stems[place : place + len(phrase)] == phrase
    ]
    spans: dict[int, int] = {}  # Those that overlap are joined.
    begun = 0
    for start, stop in sorted(found):
        begun = begun if start < spans.get(begun, 0) else start
        spans[begun] = max(stop, spans.get(begun, 0))
    start, stop = 0, len(passage)
    if stop > _LONGEST and (starts := list(spans)):
        densest = max(range(len(starts)), key=lambda n: bisect(starts, starts[n] + _LONGEST * 3 // 4) - n)
        start = max(min(starts[densest] - _LONGEST // 4, stop - _LONGEST), 0)
        stop = start + _LONGEST
        # Between words, where there are spaces.
        start = passage.find(" ", start, start + _LONGEST_WORD) + 1 or start if start else 0
        stop = max(passage.rfind(" ", stop - _LONGEST_WORD, stop), 0) or stop if stop < len(passage) else stop
    shown = "…" * (start > 0) + passage[start:stop] + "…" * (stop < len(passage))
    return shown, list(dict.fromkeys(passage[a:b] for a, b in spans.items() if start <= a and b <= stop))
