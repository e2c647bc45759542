"""Texts cut into stretches, some of them marked: what was understood in a report, and what matched in a passage."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from casegraph.graph.results.answers import Match, Stretch

if TYPE_CHECKING:
    from casegraph.loaders.reports.understood import Understood


def marked_report(text: str, marks: Iterable["Understood"]) -> list[Stretch]:
    """A typed text, whole, with what each part was read as."""
    return list(_cut(text, ((m.start, m.end, _meaning(m.fact, m.value, m.stance), m.stance) for m in marks)))


def marked_passage(match: Match) -> list[Stretch]:
    """The part of a precedent's account that is most like the report.

    >>> match = Match(id="1", key="k", collection="c", score=1, passage="A pilot fell. Autopilot on.", words=["pilot"])
    >>> [stretch.text for stretch in marked_passage(match)]
    ['A ', 'pilot', ' fell. Autopilot on.']
    """
    words = "|".join(map(re.escape, sorted(match.words or (), key=len, reverse=True)))
    found = re.finditer(rf"(?<![A-Za-z])(?:{words})(?![A-Za-z])", match.passage or "") if words else ()
    return list(_cut(match.passage or "", ((*word.span(), None, "stated") for word in found)))


def _meaning(fact: str, value: str, stance: str) -> str:
    said = f"{fact}: {value}" if value else fact
    return said if stance == "stated" else f"{said}, {'still open' if stance == 'open' else stance}"


def _cut(text: str, marks: Iterable[tuple[int, int, str | None, str]]) -> Iterator[Stretch]:
    done = 0
    for start, end, meaning, stance in marks:
        if start > done:
            yield Stretch(text=text[done:start])
        yield Stretch(text=text[start:end], meaning=meaning, stance=stance)
        done = end
    if text[done:]:
        yield Stretch(text=text[done:])
