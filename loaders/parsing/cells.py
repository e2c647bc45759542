"""What people type into a cell: numbers, ranges, yes and no, positions and the many spellings of unknown.

Each parser raises `ValueError` with a message for the user.
"""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from typing import Literal, TypeAlias

from casegraph.graph.errors import CasegraphError, Remedy
from casegraph.graph.model.values import LARGEST_NUMBER, Interval
from casegraph.graph.tracks.strength import wind_force
from casegraph.loaders.parsing.chinese import simplified
from casegraph.loaders.parsing.patterns import pattern
from casegraph.loaders.parsing.sheet import Row, Sheet, StoredNumber
from casegraph.loaders.parsing.units import NO_UNIT, Unit, convert, convertible, parse_unit

DecimalMark: TypeAlias = Literal["point", "comma"]

_UNKNOWN = pattern(
    r"[-–—−?？/\\.…_*\s]*|<?null>?|nan|#?n[./: ]?[aid]\.?|unk(nown)?|not (known|available|applicable|recorded|reported)"
    r"|no (data|info(rmation)?)|tb[cd]|missing|未知|不详|不明|暂无|无数据|缺测|缺失",
    re.IGNORECASE,
)
_TRUTHS = dict.fromkeys(["yes", "y", "true", "1", "x", "✓", "√", "是", "有"], True) | dict.fromkeys(
    ["no", "n", "false", "0", "none", "否", "无"], False
)

_DIGITS = r"(?:\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*\.?|\.\d+)(?:e[-+]?\d{1,3}(?!\d))?"
_UNIT = r"(?:[^-\d–—~〜至到+][^-\d–—~〜至到+]{0,24}?[23]?)??"
_QUANTITY = pattern(
    r"(?:(?:about|approx\.?|approximately|around|circa|ca?\.?|[~≈约]|大约|gr?t\.?|force|level|[¥￥]) ?)?"
    r"(?:(?P<above>>=?|[≥⩾]|over|above|more than|at least|超过|大于|至少) ?"
    r"|(?P<below><=?|[≤⩽]|under|below|less than|up to|at most|小于|不足) ?)?"
    rf"(?P<first>[-+]?{_DIGITS})(?: ?(?P<first_unit>{_UNIT}) ?(?:[-–—~〜至到]|to|\.\.) ?(?P<second>-?{_DIGITS}))?"
    rf"(?P<plus>[+余多])? ?(?P<unit>{_UNIT}) ?"
    r"(?:(?P<or_more>\+|及?以上|or more)|(?P<or_less>及?以下|以内|or less)|左右)?"
)
_ASIDE = pattern(r"(?<=[a-z]) ?\(\d[\d.,]* ?[a-z/]+\)$|\[\d+\]$")  # The same in another unit, or a footnote.
_SIGN_FIRST = pattern(r"^([a-z]{0,2}[$€£₱]|usd|eur|gbp) ?(\d.*)")
_TITLE_ROWS = 20
_LONGEST_QUANTITY = 100
_FARTHEST_IN_MILES = 50
_GROUPED = {mark: re.compile(rf"[1-9]\d{{0,2}}(\{mark}\d{{3}})+") for mark in ".,"}
_POSITION = pattern(
    r"(.+?[ns])[ ,;/]*([-+]?\d.*[ew])|([ns北南].+?)[ ,;/]*([ew东西].+)"
    r"|(.+?)(?:, |; ?| ?/ ?)(.+)|(\S+) (\S+)|([^,]+),([^,]+)"
)
_MARK_NAMES: dict[str, DecimalMark] = {".": "point", ",": "comma"}
_COORDINATE = pattern(
    r"([nsew]|[东西]经|[南北]纬)? ?([-+]?\d{1,3}(?:[.,]\d+)?)"
    r"(?:(?:[°度 :]|-(?=\d)) ?(?:(\d\d?(?:[.,]\d+)?)"
    r"(?:['’′分 :] ?(?:(\d\d?(?:[.,]\d+)?)(?:[\"”秒]|''|′′)?)?)?)?)? ?([nsew])?"
)


class AmbiguityError(CasegraphError, ValueError):
    """A cell with two readings. Its remedy is the option that settles it."""


@lru_cache(maxsize=10_000)  # A column repeats its cells, and each is judged several times before it is read.
def _match_quantity(text: str) -> re.Match[str] | None:
    if len(text) > _LONGEST_QUANTITY:
        return None
    return _QUANTITY.fullmatch(_SIGN_FIRST.sub(r"\2 \1", _ASIDE.sub("", plain(text))))


def is_unknown(text: str) -> bool:
    return bool(_UNKNOWN.fullmatch(text))


def plain(text: str) -> str:
    """Lower case, with ordinary forms of full-width characters, spaces and minus signs, and simplified Chinese."""
    return " ".join(simplified(unicodedata.normalize("NFKC", text)).casefold().replace("−", "-").split())


def header_key(text: str) -> str:
    """The form in which headers match: case, spaces and punctuation do not count."""
    return re.sub(r"[\W_]", "", plain(text)) or text


def header_with(sheet: Sheet, titles: Iterable[str]) -> Row | None:
    """The row under any titles that has all these columns, whatever their case, spacing and order."""
    wanted = set(map(header_key, titles))
    return next((row for row in sheet.rows[:_TITLE_ROWS] if wanted <= set(map(header_key, row.cells))), None)


def shown(text: str) -> str:
    """A cell as a message quotes it."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def is_nil(text: str) -> bool:
    return plain(text) in ("none", "nil", "无")


def is_truth(text: str) -> bool:
    return plain(text) in _TRUTHS


def parse_truth(text: str) -> bool:
    if (truth := _TRUTHS.get(plain(text))) is None:
        raise ValueError(f"{shown(text)} is neither yes nor no")
    return truth


def decimal_marks(texts: Iterable[str]) -> set[DecimalMark]:
    """The decimal marks that cells prove: "2.5" and "1,200,000" a point, "2,5" a comma, "1,200" neither."""
    marks = set()
    for text in texts:
        typed = not isinstance(text, StoredNumber) and ("." in text or "," in text)
        if typed and (match := _match_quantity(text)):
            marks |= {_proven_mark(digits) for digits in match.group("first", "second") if digits}
    return {mark for mark in marks if mark}


def _proven_mark(digits: str) -> DecimalMark | None:
    marks = re.findall("[.,]", digits)
    if not marks or (len(marks) == 1 and _GROUPED[marks[0]].fullmatch(digits.lstrip("+-"))):
        return None
    if len(marks) > 1 and len(set(marks)) == 1:
        return None if not _GROUPED[marks[0]].fullmatch(digits) else "comma" if marks[0] == "." else "point"
    return _MARK_NAMES[marks[-1]]


def parse_decimal(digits: str, decimal: DecimalMark | None) -> Decimal:
    """One number. `decimal` settles only what the digits leave open."""
    mark = _proven_mark(digits) or decimal
    if mark is None and re.fullmatch(r"[^.,]*[.,][^.,]*", digits):
        raise AmbiguityError(
            f"the mark in {shown(digits)} may start decimals or separate thousands",
            Remedy("say which is the decimal mark", "decimal", ("point", "comma")),
        )
    point, thousands = (",", ".") if mark == "comma" else (".", ",")
    whole, _, fraction = re.sub("[ '’]", "", digits).partition(point)
    if (thousands in whole and not _GROUPED[thousands].fullmatch(whole.lstrip("+-"))) or re.search("[.,]", fraction):
        raise ValueError(f"{shown(digits)} is not a number")
    return Decimal(whole.replace(thousands, "") + ("." + fraction if fraction else ""))


def written_unit(text: str) -> Unit | None:
    """The unit in a cell such as "65m/s", with an empty name if there is none. `None` if the cell is no quantity."""
    match = _match_quantity(text)
    return parse_unit(match["unit"].strip("()")) if match else None


def parse_quantity(
    text: str, decimal: DecimalMark | None, unit: Unit = NO_UNIT, target: str | None = None
) -> int | float | Interval:
    """A number, a range or an open range, converted to `target` from the cell's own unit or else from `unit`.

    >>> parse_quantity("3.5万", "point"), parse_quantity("8-9", None).ends
    (35000, (8, 9))
    """
    match = _match_quantity(text)
    if not match:
        raise ValueError(f"{shown(text)} is not a number or a range")

    def end(digits: str, own_unit: str) -> int | float:
        own = parse_unit(own_unit.strip("()"))
        if own is None:
            raise ValueError(f"{shown(text)} is not a number or a range in a known unit")
        number = parse_decimal(digits, "point" if isinstance(text, StoredNumber) else decimal)
        if own.name == "m" and target == "km" and text.endswith("M") and number < _FARTHEST_IN_MILES:
            own = Unit("nautical_mile")  # As on a chart. "500 M" is metres in capitals.
        if target == "Beaufort" and own.name not in ("", target) and convertible(own, "m/s"):
            return wind_force(float(convert(number, own, "m/s")))
        exact = convert(number, own if own.name else Unit(unit.name, own.power or unit.power), target)
        if abs(exact) > LARGEST_NUMBER:
            raise ValueError(f"{shown(text)} is too large")
        return int(exact) if exact == int(exact) else float(f"{exact:.15g}")

    first = end(match["first"], match["first_unit"] or match["unit"])
    above, below = any(match.group("above", "plus", "or_more")), any(match.group("below", "or_less"))
    if above + below + bool(match["second"]) > 1:
        raise ValueError(f"{shown(text)} is not a number or a range")
    if match["second"]:
        if first > (second := end(match["second"], match["unit"])):
            raise ValueError(f"the range {shown(text)} runs from high to low")
        return Interval(low=first, high=second)
    return Interval(low=first) if above else Interval(high=first) if below else first


def parse_coordinate(text: str) -> float:
    """Degrees north or east, from "54.36", "54,36" or "54°21.6′N".

    >>> parse_coordinate("10°03.6'W")
    -10.06
    """
    if re.fullmatch(r"-?\d\.?\d*e[-+]?\d\d?", text, re.IGNORECASE):
        return round(float(text), 7)
    match = _COORDINATE.fullmatch(plain(text.replace("º", "°")))
    degrees, minutes, seconds = (float((match[i] or "0").replace(",", ".")) if match else 0 for i in (2, 3, 4))
    if not match or minutes >= 60 or seconds >= 60:
        raise ValueError(f"{shown(text)} is not a latitude or longitude such as 54.36 or 54°21.6'N")
    size = abs(degrees) + minutes / 60 + seconds / 3600
    negative = match[2].startswith("-") or (match[1] or match[5]) in ("s", "w", "南纬", "西经")
    return round(-size if negative else size, 7)


def parse_position(text: str) -> dict[str, float]:
    """A latitude and a longitude in one cell.

    >>> parse_position("54°30'N, 10°W")
    {'latitude': 54.5, 'longitude': -10.0}
    """
    if match := _POSITION.fullmatch(plain(text[:100]).strip("()[]")):
        with suppress(ValueError):
            latitude, longitude = map(parse_coordinate, filter(None, match.groups()))
            if abs(latitude) <= 90 and abs(longitude) <= 180:
                return {"latitude": latitude, "longitude": longitude}
    raise ValueError(f"{shown(text)} is not a position such as 54.36, -10.06 or 54°21.6'N 10°03.6'W")
