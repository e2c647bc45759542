"""A report's smallest parts, and how running text is cut into them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Literal

from casegraph.graph.model.case import BY_RULES, Quotation
from casegraph.loaders.parsing.patterns import pattern
from casegraph.loaders.reports.lexicon_tables import Section

LONGEST_SENTENCE = 1_000  # Longer runs are cut, which bounds the work on any one.
LONGEST_EXCERPT = 1_150

_FOLDED = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "İ’‘“”–—‐‑−º˚′″〜", "i''\"\"-----°°'\"~"
)
_SENTENCE_END = pattern(r"[.!?][\"”)]?(?: (?=[^a-z])|(?<=[A-Za-z]{3}\.)(?=[A-Z][A-Za-z ]))|[。！？]")
_ABBREVIATION = pattern(
    r"(?:\b(?:nos?|mr|capt|st|approx|abt|lat|long|pos|bft|co|m[./]?[vts]"
    r"|[ap]\.m|u\.s|jan|feb|aug|sept?|oct|nov|dec)| [a-z])\.$",
    re.I,
)


def fold_prose(text: str) -> str:
    """Lower case with plain punctuation, and of the same length, so that offsets hold for both.

    >>> fold_prose("“Alba”：１２ Crew")
    '"alba":12 crew'
    """
    return (text if text.isascii() else text.translate(_FOLDED)).lower()


@dataclass
class Passage:
    """A sentence, a line of the title, or a table's label with its value."""

    text: str
    page: int | None = None
    section: Section | Literal["title", "unknown"] = "account"
    label: str | None = None
    number: int = 0
    paragraph: int = 0
    depth: int = 0
    """How deep its paragraph's number or bullet stands in the outline; 0 if it has none."""
    in_chapter: bool = False
    """Whether its section has a numbered heading, as a box or a part of the summary has not."""
    ship: int | None = None
    """Which of the ships with particulars it is about, counting from 0."""
    item: str = ""
    """Its letter in a SITREP."""

    @cached_property
    def evidence(self) -> Quotation:
        return Quotation(quote=self.text, page=self.page, read_by=BY_RULES)

    @property
    def stated_value(self) -> str:
        return self.text.partition(": ")[2]


def sentences_in(text: str) -> Iterator[tuple[int, str]]:
    """Each sentence, and where it starts.

    >>> list(sentences_in("Hold No. 2 flooded. She sank."))
    [(0, 'Hold No. 2 flooded.'), (20, 'She sank.')]
    """
    ends = [
        end.end()
        for end in _SENTENCE_END.finditer(text)
        if not _ABBREVIATION.search(text, max(0, end.start() - 7), end.start() + 1)
    ]
    for start, end in pairwise([0, *ends, len(text)]):
        for cut in range(start, end, LONGEST_SENTENCE):
            if sentence := text[cut : min(end, cut + LONGEST_SENTENCE)].strip():
                yield cut, sentence


def excerpt(passages: Iterable[Passage]) -> str:
    """As many whole sentences as fit, with a mark where others stood between them.

    >>> excerpt([Passage("Tugs came.", number=3), Passage("She was refloated.", number=9)])
    'Tugs came. … She was refloated.'
    """
    parts, last = [], None
    for passage in passages:
        gap = "" if not last else " … " if passage.number > last.number + 1 else "" if last.text[-1] == "。" else " "
        parts.append(gap + passage.evidence.quote)
        last = passage
    lengths = accumulate(map(len, parts))
    return "".join(part for part, length in zip(parts, lengths, strict=True) if length <= LONGEST_EXCERPT)


def quotation_of(passages: list[Passage]) -> Quotation:
    return passages[0].evidence.model_copy(update={"quote": excerpt(passages)})
