"""Numbers as prose writes them: 1,200, 12.5, twenty-two, 二十二, and ranges such as 8-9 or 8至9."""

import re

from casegraph.loaders.parsing.cells import DecimalMark, parse_decimal
from casegraph.loaders.parsing.patterns import pattern

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_DIGITS = (
    {word: value for value, word in enumerate(_SMALL.split())}
    | {word: 20 + 10 * value for value, word in enumerate(_TENS.split())}
    | {sign: value for value, sign in enumerate("零一二三四五六七八九")}
    | {"两": 2}
)
_POWERS = {
    "十": 10,
    "dozen": 12,
    "百": 100,
    "hundred": 100,
    "千": 1000,
    "thousand": 1000,
    "万": 10_000,
    "million": 10**6,
}
SIGNS = "零一二两三四五六七八九十百千万"

OPENINGS = frozenset([*"0123456789十", "dozen", *_DIGITS])

_FIGURES = r"(?<!\d)(?<!\d\.)(?<! \.)(?:\d{1,3}(?:[,.]\d{3}){1,3}|\d{1,9})(?:[.,]\d{1,3})?+(?!\d)"
_WORD = rf"(?:{'|'.join(filter(str.isascii, _DIGITS))})\b"
WORDS = rf"{_WORD}(?:(?: (?:hundred|thousand)(?: and(?= {_WORD}))?)|(?:(?<=ty)|(?<=red)|(?<=and))[ -]{_WORD}){{0,4}}+"
_DOZENS = r"(?:two |three |(?<=a )(?<!half a ))dozen\b"
_CHINESE = rf"(?<![{SIGNS}数几])(?![百千万])[{SIGNS}]{{1,9}}+"
NUMBER = rf"(?:{_FIGURES}(?: ?(?:万|million))?+|{_DOZENS}|{WORDS}|{_CHINESE})"
# Figures in groups of three, as in 6 694 tonnes, are safe to join only before a unit.
AMOUNT = rf"(?:\d{{1,3}} \d{{3}}(?!\d)|{_FIGURES} ?(?:-|~|to|至|到) ?{_FIGURES}|{NUMBER})"

_RANGE = pattern(r"(?<=\d) ?(?:-|~|to|至|到) ?(?=\d)")
_PART = pattern(rf"\d[\d., ]*|[a-z]+|[{SIGNS}]", re.ASCII)


def read_range(text: str, decimal: DecimalMark | None) -> list[float]:
    """The one or two numbers of a match of `AMOUNT` or `NUMBER`, lowest first. Raises `ValueError`."""
    return sorted(_number(end, decimal) for end in _RANGE.split(text))


def _number(text: str, decimal: DecimalMark | None) -> float:
    # In English and Chinese "1,200" is a thousand and two hundred; "1.200" is written for both, and stays unknown.
    decimal = decimal or ("point" if "," in text else None)
    total = group = digit = 0.0
    for part in _PART.findall(text):
        power = _POWERS.get(part)
        if power is None:
            digit += float(parse_decimal(part, decimal)) if part[0] in "0123456789" else _DIGITS.get(part, 0)
        elif power < 1000:
            group, digit = group + (digit or 1) * power, 0
        elif power == 1000:
            total, group, digit = total + (group + digit) * power, 0, 0
        else:
            total, group, digit = (total + group + digit) * power, 0, 0
    return total + group + digit
