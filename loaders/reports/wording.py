"""A first report in plain words: radio digits as figures, abbreviations written out and slips put right."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from unicodedata import normalize

from casegraph.loaders.parsing.chinese import simplified
from casegraph.loaders.parsing.patterns import pattern
from casegraph.loaders.reports import numerals
from casegraph.loaders.reports.lexicon import Lexicon
from casegraph.loaders.reports.passages import fold_prose
from casegraph.loaders.reports.positions import positions_in
from casegraph.loaders.reports.sitreps import items_in, sitrep_as_prose
from casegraph.loaders.reports.slips import meant_by
from casegraph.loaders.reports.times import MONTH

_LONGEST_CALL = 5_000  # Characters. A longer text is a pasted document, whose lines and spelling are left alone.

_LINE_BREAK = pattern(r"\r\n?|[\v\f\x85\u2028\u2029]")
_NO_PART = pattern(
    r"^[\ufeff> ]+|(?<! ) ++$|[\ufeff\u200b\xad]", re.MULTILINE
)  # As the marks of a quoted e-mail are none.
_SPACES = pattern(r"[^\S\n\t]+")
_WIDE = pattern("[０-９Ａ-Ｚａ-ｚ]")
# After a long line, unless the next has a label, a bullet or a log's time of its own.
_WRAP = pattern(r"\n(?<=[^\n:|]{40}[^\n]{8}\n)(?![\n*•|-]|[^\n:]{1,25}: |\d{4} |\Z)")

_SPOKEN = {
    word: digit
    for digit, words in enumerate(
        ["zero oh", "one", "two", "three tree", "four fower", "five fife", "six", "seven", "eight ait", "nine niner"]
    )
    for word in words.split()
}
_DIGIT = rf"(?:{'|'.join(_SPOKEN)})\b"
_SPOKEN_DIGITS = pattern(rf"\b(?<!ty[ -])(?:{_DIGIT}(?:[ -]{_DIGIT}){{1,7}}|niner\b|fower\b)", re.IGNORECASE)
_NUMBERED = pattern(r"\b(?:hold|deck|tank|berth) $", re.IGNORECASE)
_PEOPLE = pattern(r" (?:crew|persons|people|men|pob)\b", re.IGNORECASE)
_IN_AN_ANGLE = pattern(
    rf"\b{numerals.WORDS}(?= (?:degrees?|minutes? (?:north|south|east|west)|decimal|point|north|south|east|west)\b)"
    rf"|(?:(?<=decimal )|(?<=point )|(?<=degrees ))(?:{numerals.WORDS})"
    rf"|(?<=[经纬度分])[{numerals.SIGNS}]{{1,6}}(?=[度分秒点])",
    re.IGNORECASE,
)
_CHINESE_DIGITS = str.maketrans("洞零幺一两二三四五六拐七八勾九", "001122345677899")
_CHINESE_SPOKEN = pattern(r"(?<=[经纬度])[洞零幺一两二三四五六拐七八勾九]{2,3}(?=[度分])")

# A log's times, which would otherwise be counts: "1310 crew abandoned", "by crew 0915Z".
_OPENS_A_LINE = r"(?:^|(?<=[.;] ))(?=0\d{3} |\d{4} (?!pax|pass|pe|pob|gr?t|gross|dwt|m?t\b(?! [A-Z])|ton|[NS]\b))"
_LOGGED_AT = pattern(
    rf"(?:{_OPENS_A_LINE}|\b(?=\d{{4}}Z\b))([01]\d|2[0-3])([0-5]\d)(?! [NS]\b)Z?", re.IGNORECASE | re.MULTILINE
)
_DATE_TIME_GROUP = pattern(
    rf"\b([0-3]\d)([01]\d|2[0-3])([0-5]\d) ?(?:Z|UTC|LT)(?: ({MONTH}) (?:20)?(\d\d)\b(?! ?(?:pob|crew|pe)))?",
    re.IGNORECASE,
)
_COUNT_IN_BRACKETS = pattern(r"(?:(?<=crew)|(?<=pax)|(?<=passengers)|(?<=pob)) ?\((\d{1,4})\)", re.IGNORECASE)
_LABEL = r"(?:(?:ship|vessel) )?(?:type|flag|call ?sign|mmsi|imo|position|(?<!\d )(?:gr?t|pob)):"
_BEFORE_A_LABEL = pattern(rf"(?<!ship)(?<!vessel)(?<![ ,;/])[ ,;/]++(?={_LABEL})", re.IGNORECASE)
_LINE_END = pattern(r"(?<=\S)[^\S\n]*+(?=\n|\Z)")
_SENTENCE_IN_LOWER_CASE = pattern(r"(?<=[\w)]{2}[.!?] )[a-z]")
_RUNS_ON = pattern(r"(?:[.,:;!?。，：；！？|]|\b(?:the|of|and|an?|to|in|on|with|no|not|by))\s*$|[:：|]", re.IGNORECASE)
_WORD = pattern(r"(?<![\w/'’])(?:[A-Za-z0-9]{1,3}/[A-Za-z]{0,2}|[A-Za-z]+)(?![\w/'’])", re.ASCII)


@dataclass
class Wording:
    """A text as it is being reworded. `origins` holds, for each of its characters, the stretch typed for it."""

    text: str
    origins: list[tuple[int, int]]
    items: dict[str, int] = field(default_factory=dict)
    """Where each lettered item of a SITREP was typed."""

    def typed(self, start: int, end: int) -> tuple[int, int]:
        return self.origins[start][0], self.origins[end - 1][1]

    def replace(self, changes: list[tuple[int, int, str]]) -> None:
        """Each change is a stretch and its new words. They come from left to right."""
        if not changes:
            return
        parts: list[str] = []
        origins: list[tuple[int, int]] = []
        done = 0
        for start, end, words in changes:
            parts += [self.text[done:start], words]
            origin = self.typed(start, end) if start < end else self.origins[max(0, start - 1)]
            origins += self.origins[done:start] + [origin] * len(words)
            done = end
        self.text, self.origins = "".join(parts) + self.text[done:], origins + self.origins[done:]

    def substitute(self, regex: re.Pattern[str], reword: str | Callable[[re.Match[str]], str]) -> None:
        changes = []
        for match in regex.finditer(self.text):
            if (words := reword if isinstance(reword, str) else reword(match)) != match[0]:
                changes.append((*match.span(), words))
        self.replace(changes)


def in_plain_words(text: str, lexicon: Lexicon) -> Wording:
    """The text as the lexicon reads it, and where each part of it came from.

    >>> from casegraph.loaders.context import ReadOptions
    >>> from casegraph.loaders.reports.lexicon import lexicon_for
    >>> in_plain_words("vsl agrd, floodng, two one POB", lexicon_for(ReadOptions(), first_report=True)).text
    'vessel aground, flooding, 21 POB.'
    """
    wording = Wording(text, [(at, at + 1) for at in range(len(text))])
    wording.substitute(_LINE_BREAK, "\n")
    wording.substitute(_NO_PART, "")
    wording.substitute(_SPACES, " ")
    wording.substitute(_WIDE, lambda match: normalize("NFKC", match[0]))
    if len(text) <= _LONGEST_CALL:
        items = items_in(wording.text)
        wording.items = {letter: wording.typed(*match.span())[0] for letter, match in items.items()}
        wording.replace(sitrep_as_prose(wording.text, items))
        wording.substitute(_DATE_TIME_GROUP, _date_and_time)
        wording.substitute(_WRAP, " ")
        wording.substitute(_LOGGED_AT, lambda match: f"{match[1]}:{match[2]}")
        wording.substitute(_COUNT_IN_BRACKETS, lambda match: f": {match[1]}")
        wording.substitute(_BEFORE_A_LABEL, "\n")
        wording.substitute(_WORD, partial(_plain_word, lexicon))
    wording.substitute(_SPOKEN_DIGITS, _spoken_digits)
    wording.substitute(_CHINESE_SPOKEN, lambda match: match[0].translate(_CHINESE_DIGITS))
    wording.substitute(_IN_AN_ANGLE, lambda match: f"{numerals.read_range(match[0].lower(), None)[0]:.0f}")
    # One notation, set apart, so that no part of a position ends a sentence or is taken for a count.
    located = positions_in(fold_prose(simplified(wording.text)))
    wording.replace([(start, end, _written(at.latitude, at.longitude)) for start, end, at in located])
    if len(text) <= _LONGEST_CALL:
        wording.substitute(_LINE_END, _line_end)
        wording.substitute(_SENTENCE_IN_LOWER_CASE, lambda match: match[0].upper())
    return wording


def _written(latitude: float, longitude: float) -> str:
    return f" {abs(latitude):.7f}°{'sn'[latitude >= 0]} {abs(longitude):.7f}°{'we'[longitude >= 0]} "


def _date_and_time(group: re.Match[str]) -> str:
    day, hour, minute, month, year = group.groups()
    return f"{day} {month} 20{year} " * bool(month) + f"{hour}:{minute}"


def _spoken_digits(match: re.Match[str]) -> str:
    words = re.split("[ -]", match[0].lower())
    digits = "".join(str(_SPOKEN[word]) for word in words)
    if _NUMBERED.search(match.string, max(0, match.start() - 8), match.start()) and _PEOPLE.match(
        match.string, match.end()
    ):
        return f"{digits[0]}, {digits[1:]}"  # As in "hold two two crew injured".
    return match[0] if set(words) == {"oh"} else digits


def _line_end(match: re.Match[str]) -> str:
    """A line of a message is a sentence, and neither a title nor a heading."""
    line = match.string[match.string.rfind("\n", 0, match.start()) + 1 : match.start()]
    following = match.string[match.end() + 1 : match.end() + 2]
    if _RUNS_ON.search(line):
        return match[0]
    return "." if following.isupper() or not following else ".\n"


def _plain_word(lexicon: Lexicon, match: re.Match[str]) -> str:
    written, word = match[0], match[0].lower()
    if word in lexicon.tables.abbreviations:
        return lexicon.tables.abbreviations[word]
    if len(word) < 3 or not word.isalpha() or word in lexicon.spellings:
        return written
    before = match.string[max(0, match.start() - 12) : match.start()]
    is_name = written.istitle() and re.search(r"[\w\"“] ?$", before)
    if is_name or (written.isupper() and re.search(r"(?:\b[MF]/?[VT]|[a-z]) (?:[A-Z]+ )?$", before)):
        return written
    meant = meant_by(word, lexicon)
    return written if not meant else meant.upper() if written.isupper() else meant
