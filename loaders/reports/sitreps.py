"""IAMSAR's situation report, whose items are lettered: A identity, B position, C situation, D persons, and so to N."""

import re

from casegraph.loaders.parsing.patterns import pattern
from casegraph.loaders.reports import numerals

ON_HELPERS = frozenset("EFJKLM")  # Assistance required, the centre, actions, the search area, instructions and plans.
_FEWEST_ITEMS = 3
_AT_LINE_START = r"^[ \t]*\(?([A-Na-n])(?:[.):、：．]|/(?![A-Za-z]\b)|[ \t]+[-–]|\t)"
_WITHIN_A_LINE = r"(?<=[\s/])\(?([A-N])[.)/:](?= )"
_LETTER = pattern(rf"(?:{_AT_LINE_START}|{_WITHIN_A_LINE})[ \t]*", re.MULTILINE)
_LABEL = pattern(
    r"(?:identity|situation|description|number|no\.? of|persons|pob\b|遇险人数|人数)[^:：\n\d]{0,30}(?:[:：]|\s-)\s*",
    re.IGNORECASE,
)
_ROUGHLY = r"about|approx\w*|est\w*|total|in all|reported\w*|believed|confirmed|possibly|at least|up to|约|共"
_BARE_COUNT = pattern(
    rf"(?:(?:{_ROUGHLY})\.? ?)?(\d[\d,]*+|{numerals.WORDS})(?: (?:persons?|people)(?: at risk)?\b| ?人)?+"
    rf"(?= *(?:$|[(（.,，。;:/-]|incl|{_ROUGHLY}|[A-N][.)/] ))",
    re.IGNORECASE | re.MULTILINE,
)
_FIRST_OF_A_SUM = pattern(r"\d++(?= ?(?:\+|plus|and) ?\d)", re.IGNORECASE)
_BARE_LENGTH = pattern(r"(?<=[,/] )\d+(?:\.\d)? ?M(?= ?(?:[,/.]|$))", re.IGNORECASE | re.MULTILINE)
_WRAP = pattern(r"\s*\n\s*(?=\S)")


def sitrep_as_prose(text: str, items: dict[str, re.Match[str]]) -> list[tuple[int, int, str]]:
    """The stretches to reword, with their new words, so that each item is a paragraph.

    >>> text = "A. TUG WREN B. OFF DOVER C. ON FIRE D. 5"
    >>> [words for *_, words in sitrep_as_prose(text, items_in(text))][-1]
    '5 persons on board'
    """
    changes = []
    ends = [*(match.start() for match in items.values()), len(text)][1:]
    for (letter, match), end in zip(items.items(), ends, strict=True):
        start = label.end() if (label := _LABEL.match(text, match.end(), end)) else match.end()
        changes.append((match.start(), start, "\n\nRequires " if letter == "E" else "\n\n"))
        changes += [(*wrap.span(), " ") for wrap in _WRAP.finditer(text, start, end)]
        if letter == "D" and (count := _BARE_COUNT.match(text, start, end)):
            changes.append((*count.span(), f"{count[1].rstrip(',')} persons on board"))
        elif letter == "D" and (crew := _FIRST_OF_A_SUM.match(text, start, end)):
            changes.append((*crew.span(), f"{crew[0]} crew"))
        elif letter == "G" and (length := _BARE_LENGTH.search(text, start, end)):
            changes.append((*length.span(), f"length: {length[0]}"))
    return sorted(changes)


def items_in(text: str) -> dict[str, re.Match[str]]:
    """The letters rise, from C at the latest, though any may be left out. There are none if it is no SITREP."""
    found = [((match[1] or match[2]).upper(), match) for match in _LETTER.finditer(text)]
    if len(opening_lines := [(letter, match) for letter, match in found if match[1]]) >= _FEWEST_ITEMS:
        found = opening_lines
    items: dict[str, re.Match[str]] = {}
    for index, (letter, match) in enumerate(found):
        last = max(items, default="")
        # In "B. 50 10 N. 4 20 W. C. ..." the N is none, as a lower letter is still to come.
        too_soon = any(last < later < letter for later, _ in found[index + 1 : index + 4])
        if (letter > last if items else letter <= "C") and not too_soon:
            items[letter] = match
    return items if len(items) >= _FEWEST_ITEMS else {}
