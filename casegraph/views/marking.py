"""Texts cut into stretches, some of them marked: what was understood in a report, and what matched in a passage."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from casegraph.graph.model.case import Case
from casegraph.graph.results.answers import Match
from casegraph.graph.vocabulary import Vocabulary


class Stretch(NamedTuple):
    text: str
    marked: bool = False
    meaning: str = ""
    stance: str = "stated"


def marked_report(target: Case, vocabulary: Vocabulary) -> list[Stretch]:
    """A typed target's whole text, with what each part was read as. A target from a file was not read from prose."""
    if not target.summary or target.source:
        return []
    from casegraph.files import read_options
    from casegraph.loaders.reports.first_reports import LONGEST_TYPED_TEXT
    from casegraph.loaders.reports.understood import understood_in

    if len(target.summary) > LONGEST_TYPED_TEXT or not any(map(str.isalpha, target.summary)):
        return []
    marks = understood_in(target.summary, read_options(vocabulary=vocabulary))
    return list(_cut(target.summary, ((m.start, m.end, _meaning(m.fact, m.value, m.stance), m.stance) for m in marks)))


def marked_passage(match: Match) -> list[Stretch]:
    """The part of a precedent's account that is most like the report.

    >>> match = Match(id="1", key="k", collection="c", score=1, passage="A pilot fell. Autopilot on.", words=["pilot"])
    >>> [stretch.text for stretch in marked_passage(match)]
    ['A ', 'pilot', ' fell. Autopilot on.']
    """
    words = "|".join(map(re.escape, sorted(match.words or (), key=len, reverse=True)))
    found = re.finditer(rf"(?<![A-Za-z])(?:{words})(?![A-Za-z])", match.passage or "") if words else ()
    return list(_cut(match.passage or "", ((*word.span(), "", "stated") for word in found)))


def _meaning(fact: str, value: str, stance: str) -> str:
    said = f"{fact}: {value}" if value else fact
    return said if stance == "stated" else f"{said}, {'still open' if stance == 'open' else stance}"


def _cut(text: str, marks: Iterable[tuple[int, int, str, str]]) -> Iterator[Stretch]:
    done = 0
    for start, end, meaning, stance in marks:
        if start > done:
            yield Stretch(text[done:start])
        yield Stretch(text[start:end], True, meaning, stance)
        done = end
    if text[done:]:
        yield Stretch(text[done:])
