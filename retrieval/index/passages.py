"""The part of an account that matched a text."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import islice

import numpy as np

from casegraph.graph.model.columns import Codes
from casegraph.graph.model.words import FULL_STOP, SENTENCE_END, words_in
from casegraph.retrieval.index.accounts import Accounts
from casegraph.retrieval.index.terms import grams_in, thesaurus

_LONGEST = 400
_SHORTEST = 80
_LONGEST_WORD = 25
_WORTH_A_SENTENCE = 1.3  # A second sentence is shown if it makes the passage match so much better.


def best_passages(
    accounts: Accounts, sought: Mapping[str, tuple[float, Codes]], rows: Codes
) -> Iterator[tuple[str, list[str]] | None]:
    """For each case, its best passage and the words in it that matched. `sought` has each term's weight and places."""
    spans = np.array([accounts.starts[rows], accounts.starts[rows + 1]], dtype=np.int32)
    held: list[list[tuple[int, str]]] = [[] for _ in rows]
    for term, (_, places) in sought.items():
        for own, (start, stop) in zip(held, places.searchsorted(spans).T.tolist(), strict=True):
            own += [(place, term) for place in places[start:stop].tolist()] if start < stop else []
    stop_code, summaries = accounts.precedents.code("word", FULL_STOP), accounts.precedents.columns.fields["summary"]
    for row, (start, stop), own in zip(rows.tolist(), spans.T.tolist(), held, strict=True):
        numbers = np.cumsum(accounts.words[start:stop] == stop_code).tolist()
        sentences: dict[int, set[str]] = defaultdict(set)
        for place, term in own:
            sentences[numbers[place - start]].add(term)
        scores = {}
        for number in sorted(sentences):
            both = sentences[number] | sentences.get(number + 1, set())
            scores[number, number] = round(sum(sought[term][0] for term in sentences[number]), 6)
            scores[number, number + 1] = round(sum(sought[term][0] for term in both) / _WORTH_A_SENTENCE, 6)
        yield _marked(_sentences(summaries[row], *max(scores, key=scores.__getitem__)), sought) if scores else None


def _sentences(account: str, first: int, last: int) -> str:
    """With what follows if they are short, since a full stop may only mark an abbreviation."""
    ends = (found.end() for found in SENTENCE_END.finditer(account))
    start = next(islice(ends, first - 1, None)) if first else 0
    stop = next((end for end in islice(ends, last - first, None) if end - start >= _SHORTEST), len(account))
    return " ".join(account[start:stop].split())


def _marked(passage: str, sought: Collection[str]) -> tuple[str, list[str]]:
    words, known = list(words_in(passage)), thesaurus()
    stems = [stem for stem, _ in words]
    meanings = [
        m
        for m in known.meanings_in(stems)
        if m.term in sought and tuple(stems[m.start : m.stop]) in known.sought[m.term]
    ]
    found = [*meanings, *(gram for gram in grams_in(stems) if gram[0] in sought)]
    spans: dict[int, int] = {}  # Those that overlap are joined.
    begun = 0
    for start, stop in sorted((words[start][1].start(), words[stop - 1][1].end()) for _, start, stop in found):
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
