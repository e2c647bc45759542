"""What a column's cells look like, whatever its header claims."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property, partial

from casegraph.graph.model.values import midpoint
from casegraph.graph.vocabulary import AttributeType
from casegraph.loaders.agencies.events import is_total_loss
from casegraph.loaders.parsing import cells, dates
from casegraph.loaders.parsing.terms import match_term
from casegraph.loaders.tables.values import FIELD_PARSERS, parse_grade

_SAMPLE = 300
_WORD = re.compile(r"[一-鿿]{1,2}|[^\W\d_]+")  # A Chinese word has about two characters.
_FAILED_FORMULA = re.compile(r"#[A-Z/0]+[!?]")
_LONGEST_TERM = 12  # Words. A longer cell is prose, which names an event or a ship only in passing.


def words_in(text: str) -> int:
    return len(_WORD.findall(text[:1000]))


def number_in(text: str) -> float | None:
    """A cell's size in its own unit, good enough to judge a column by."""
    unit = cells.written_unit(text)
    try:
        return None if unit is None else midpoint(cells.parse_quantity(text, "point", target=unit.name))
    except ValueError:
        return None


def _parses(parse: Callable[[str], object], text: str) -> bool:
    try:
        parse(text)
    except cells.AmbiguityError:
        return True
    except (ValueError, IndexError):
        return False
    return True


def _within(low: float, high: float, whole: bool = False) -> Callable[[str], bool]:
    return lambda text: (n := number_in(text)) is not None and low <= n <= high and not (whole and n % 1)


def _is_date(text: str) -> bool:
    return len(text) < 60 and _parses(dates.parse_date, text)


def _is_country(text: str) -> bool:
    from casegraph.graph.geography.countries import country_code

    return bool(country_code(text))


_SHAPES: dict[str, Callable[[str], bool]] = {
    "id": lambda text: len(text) <= 60 and text.count(" ") <= 1 and not re.fullmatch(r"-?\d+[.,]\d*[1-9]\d*", text),
    "date": _is_date,
    "full date": lambda text: len(re.findall(r"\d+|[a-z]{3,}", text.lower())) >= 3 and _is_date(text),
    "year": _within(1600, 2100, whole=True),
    "month": lambda text: _within(1, 12, whole=True)(text) or (text.isalpha() and _is_date(f"{text} 2000")),
    "day": _within(1, 31, whole=True),
    "count": lambda text: _within(0, 1e9, whole=True)(text) or cells.is_nil(text),
    "number": lambda text: cells.written_unit(text) is not None or cells.is_nil(text),
    "pressure": _within(850, 1030),
    "minutes": _within(0, 60),
    "force": _within(0, 18),
    "imo": lambda text: bool(re.fullmatch(r"(IMO ?)?\d{7}(\.0)?|0", text)),
    "yes or no": cells.is_truth,
    "text": lambda text: words_in(text) > 0 and cells.written_unit(text) is None and not cells.is_truth(text),
    "label": lambda text: 0 < words_in(text) <= _LONGEST_TERM and not cells.is_truth(text) and "://" not in text,
    "sentence": lambda text: words_in(text) >= 4 and "://" not in text[:8],
    "prose": lambda text: words_in(text) > (5 if text[-1] in ".。" else _LONGEST_TERM) and "://" not in text[:8],
    "qualifier": lambda text: text.lower().startswith("with "),
    "fate": lambda text: is_total_loss(text) is not None,
    "link": lambda text: "://" in text[:8],
    "country": _is_country,
    **{
        name: partial(_parses, FIELD_PARSERS[name])
        for name in ("time", "position", "latitude", "longitude", "hemisphere")
    },
}


class Profile:
    """Judged on a sample that is spread over the whole column."""

    def __init__(self, texts: list[str], rows: int) -> None:
        self.known = [text for text in texts if not (cells.is_unknown(text) or _FAILED_FORMULA.fullmatch(text))]
        self.filled = len(self.known) / max(rows, 1)
        self.sample = Counter(self.known[:: len(self.known) // _SAMPLE + 1])
        self._shares: dict[str, float] = {}

    @cached_property
    def distinct(self) -> float:
        """1 if no two cells are the same."""
        return len(set(self.known)) / max(len(self.known), 1)

    @cached_property
    def has_units(self) -> bool:
        return self.share_where(lambda text: bool((unit := cells.written_unit(text)) and unit.name)) > 0.5

    def share_where(self, holds: Callable[[str], object]) -> float:
        return sum(count for text, count in self.sample.items() if holds(text)) / max(self.sample.total(), 1)

    def share(self, shape: str) -> float:
        """Of the known cells, those that have a shape such as "date" or "count".

        >>> Profile(["2024-12-02", "n/a", "soon"], rows=3).share("date")
        0.5
        """
        if shape not in self._shares:
            self._shares[shape] = self.share_where(_SHAPES[shape])
        return self._shares[shape]

    def share_of_terms(self, entry: AttributeType, whole: bool = False) -> float:
        """Those that name one of an attribute's terms, or with `whole` are one."""
        if entry.type == "grade":
            return self.share_where(lambda text: _parses(lambda grade: parse_grade(grade, entry), text))
        if whole:
            return self.share_where(entry.term)
        return self.share_where(lambda text: words_in(text) <= _LONGEST_TERM and match_term(entry, text))
