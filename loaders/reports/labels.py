"""The headings and the labels of particulars that the lexicon knows, in a line of text."""

import re
from itertools import pairwise
from typing import NamedTuple, cast

from casegraph.loaders.parsing.chinese import has_chinese, simplified
from casegraph.loaders.parsing.patterns import pattern
from casegraph.loaders.reports.lexicon import Lexicon
from casegraph.loaders.reports.lexicon_tables import Section
from casegraph.loaders.reports.passages import fold_prose

LONGEST_LABEL = 70
_LONGEST_CHINESE_HEADING = 24
_WORD_START = pattern(r"(?<!\S)\S")
_UNIT = pattern(r"[(（]([^()（）]{1,6})[)）]")
_OWN_LABEL = r"[一-鿿/（）]{2,12}[:：]"
_SPACED_OUT = r"(?<!\S)(?<!\d )[一-鿿](?: [一-鿿])+(?=[:： ]|$)"
_MEASURE = r"(?:[ ，]|^)[一-鿿]{2} \d"


class Labelled(NamedTuple):
    name: str
    """Of the lexicon's field."""
    label: str
    value: str


def openings(folded: str, family: str, lexicon: Lexicon) -> list[tuple[str, int]]:
    """The headings or labels with which a line starts, longest first, and where each ends."""
    found = lexicon.layout.at_start(folded)
    return sorted(((label.name, end) for label, end in found if label.family == family), key=lambda hit: -hit[1])


def field_named(text: str, lexicon: Lexicon) -> str | None:
    folded = fold_prose(simplified(re.sub(r" ?[(（][^()（）]*[)）]|[:：]$", "", text[:LONGEST_LABEL])))
    return next((name for name, end in openings(folded, "field", lexicon) if end == len(folded)), None)


def section_headed(text: str, numbered: bool, lexicon: Lexicon) -> Section | None:
    """The section that a heading starts. A numbered one in Chinese is known by its last words, whatever leads them."""
    folded = fold_prose(simplified(text)).rstrip(":。 ")
    by_ending = numbered and len(folded) <= _LONGEST_CHINESE_HEADING and "," not in folded and has_chinese(folded)
    tails = (folded[start:] for start in range(len(folded) if by_ending else 1))
    names = [name for tail in tails for name, end in openings(tail, "heading", lexicon) if end == len(tail)]
    names.sort(key=lambda name: name == "background")  # Such a heading is known only by a first word, such as "ship".
    return cast(Section, names[0]) if names else None


def chinese_fields(text: str, lexicon: Lexicon) -> list[Labelled]:
    """Chinese tables put several labels on a line, with a colon or only a space after each."""
    if len(re.findall(_MEASURE, text)) > 1 and "。" not in text:
        text = text.replace("，", " ")
    if re.search("[，。；]", text):
        return []
    text = re.sub(_SPACED_OUT, lambda letters: letters[0].replace(" ", ""), text)
    labels: list[tuple[int, int, str]] = []
    for word in _WORD_START.finditer(text):
        start = word.start()
        if labels and start <= labels[-1][1]:
            continue
        written = re.split("[:： ]", text[start : start + LONGEST_LABEL])[0]
        if name := field_named(written, lexicon) or (
            "other" if re.match(_OWN_LABEL, text[start : start + LONGEST_LABEL]) else None
        ):
            labels.append((start, start + len(written), name))
    if len(labels) == 1:  # Unless it opens the line or has a figure, it is more likely a word in a sentence.
        start, end, _ = labels[0]
        if not field_named(text[start:end], lexicon) or (
            start and not re.fullmatch(r"[:： ]+[\d.-]+ ?米?", text[end:])
        ):
            return []
    return [
        Labelled(name, text[start:end], text[end:until].strip(":： "))
        for (start, end, name), (until, _, _) in pairwise([*labels, (len(text), 0, "")])
    ]


def in_columns(value: str, names: set[str]) -> list[str]:
    """The values of two ships, where only spaces part a table's columns. `names` are the ships', for their own row.

    >>> in_columns("青鹭 某渔 12", {"青鹭", "某渔12"}), in_columns("61 米 17 米", set())
    (['青鹭', '某渔 12'], ['61 米', '17 米'])
    """
    words = value.split()
    for cut in range(1, min(len(words), 10)) if names else [len(words) // 2] * (len(words) % 2 == 0):
        halves = [" ".join(words[:cut]), " ".join(words[cut:])]
        if not names or {half.replace(" ", "") for half in halves} <= names:
            return halves
    return []


def stated(label: str, value: str) -> str:
    """A label with its value, which takes over a unit from the label and loses the spaces between its digits.

    >>> stated("总长（米）", "6 1"), stated("Flag:", "Malta")
    ('总长: 61米', 'Flag: Malta')
    """
    label = label.rstrip(":： ")
    if has_chinese(label[:1]):
        value = value.replace(" ", "") if re.fullmatch(r"\d(?: [\d.])+", value) else value
        if (unit := _UNIT.search(label)) and re.fullmatch(r"[\d.]+", value):
            label, value = label.replace(unit[0], ""), value + unit[1]
    return f"{label}: {value}"
