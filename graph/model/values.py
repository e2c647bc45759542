"""The values that an attribute can hold."""

import math
from typing import Annotated, Any, Self, TypeAlias

from pydantic import AfterValidator, BaseModel, ConfigDict, GetPydanticSchema, PlainValidator, model_validator

LARGEST_NUMBER = 10**18  # Neo4j's integers have 64 bits.
LONGEST_TEXT = 10_000
LONGEST_LIST = 1_000
VALUE_PROPERTIES = ("value", "low", "high", "terms", "probabilities")


def fold(text: str) -> str:
    """The form in which names and texts match: letter case and surrounding spaces do not count.

    >>> fold(" Hull Rupture")
    'hull rupture'
    """
    return text.strip().casefold()


class Record(BaseModel):
    """A misspelt field is an error, since ignoring it would lose data."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


def _number(raw: object) -> int | float:
    if isinstance(raw, bool) or not isinstance(raw, int | float):
        raise ValueError(f"{raw!r} is not a number")
    if not abs(raw) <= LARGEST_NUMBER:
        raise ValueError("a number must be finite and at most 1e18 in size; leave an unknown value out")
    # 2.0 and 2 are one value: Neo4j turns integers in a list of floats into floats.
    return int(raw) if raw == int(raw) else float(raw)


Number: TypeAlias = Annotated[int | float, PlainValidator(_number, json_schema_input_type=float)]


class Interval(Record):
    """A range of numbers. Either end may be absent, as in "more than 500"."""

    low: Number | None = None
    high: Number | None = None

    @model_validator(mode="after")
    def _check_ends(self) -> Self:
        if self.low is None and self.high is None:
            raise ValueError("an interval needs low, high or both")
        if self.low is not None and self.high is not None and self.low > self.high:
            raise ValueError(f"low ({self.low}) is above high ({self.high})")
        return self

    @property
    def ends(self) -> tuple[float, float]:
        """Both ends; an open interval counts as its finite end."""
        known = [end for end in (self.low, self.high) if end is not None]
        return known[0], known[-1]


class Distribution(Record):
    """Probabilities over grades, such as 70% Typhoon and 30% Severe Typhoon."""

    terms: dict[str, Number]

    @model_validator(mode="after")
    def _check_probabilities(self) -> Self:
        if len({fold(_text(term)) for term in self.terms} - {""}) < len(self.terms):
            raise ValueError("a term is blank or given twice")
        total = sum(self.terms.values())
        # The tolerance admits thirds written as 0.33.
        if min(self.terms.values(), default=0) < 0 or not math.isclose(total, 1, abs_tol=0.0101):
            raise ValueError(f"probabilities must not be negative and must sum to 1, not {total:g}")
        return self


Value: TypeAlias = bool | int | float | str | Interval | Distribution | list[int | float] | list[str]


def _text(raw: str) -> str:
    if len(raw) > LONGEST_TEXT:
        raise ValueError(f"a text value holds at most {LONGEST_TEXT:,} characters")
    raw.encode()  # Half of a surrogate pair could be neither stored nor printed.
    return raw.strip()


def _list(raw: list[Any] | tuple[Any, ...]) -> list[int | float] | list[str]:
    if len(raw) > LONGEST_LIST:
        raise ValueError(f"a list holds at most {LONGEST_LIST:,} items")
    if all(isinstance(item, str) for item in raw):
        return [text for text in map(_text, raw) if text]
    if any(isinstance(item, bool) or not isinstance(item, int | float) for item in raw):
        raise ValueError("a list must hold only numbers or only texts")
    return [_number(item) for item in raw]


def parse_value(raw: object) -> Value | None:
    """Check a value as JSON gives it. Null, a blank text and an empty list are unknown: `None`.

    >>> parse_value({"low": 500}), parse_value(2.0), parse_value(" ")
    (Interval(low=500, high=None), 2, None)
    """
    if isinstance(raw, str):
        return _text(raw) or None
    if raw is None or isinstance(raw, bool):
        return raw
    if isinstance(raw, int | float):
        return _number(raw)
    if isinstance(raw, list | tuple):
        return _list(raw) or None
    if isinstance(raw, dict):
        return Distribution.model_validate(raw) if "terms" in raw else Interval.model_validate(raw)
    if isinstance(raw, Interval | Distribution):
        return raw
    raise ValueError(f"{raw!r} is not a number, interval, text, list, distribution, true or false")


# One function in place of pydantic's union, which would report a bad value once for each of its members.
CheckedValue: TypeAlias = Annotated[
    Value, GetPydanticSchema(lambda _, handler: handler(Any)), AfterValidator(parse_value)
]


def to_properties(value: Value) -> dict[str, Any]:
    """A value as the properties of its node. Neo4j has no maps.

    >>> to_properties(Interval(low=8, high=9))
    {'low': 8, 'high': 9}
    """
    if type(value) is Interval:
        return value.model_dump(exclude_none=True)
    if type(value) is Distribution:
        return {"terms": list(value.terms), "probabilities": list(map(float, value.terms.values()))}
    return {"value": value}


def from_properties(properties: dict[str, Any]) -> Any:
    """The reverse, as `parse_value` takes it."""
    value, low, high, terms, probabilities = map(properties.get, VALUE_PROPERTIES)
    interval, distribution = low is not None or high is not None, terms is not None or probabilities is not None
    if (value is not None) + interval + distribution > 1:
        raise ValueError("holds more than one of value, low/high and terms; remove the outdated one")
    if interval:
        return {"low": low, "high": high}
    if distribution:
        if not (isinstance(terms, list) and isinstance(probabilities, list) and len(terms) == len(probabilities)):
            raise ValueError("terms and probabilities must be lists of one length")
        return {"terms": dict(zip(terms, probabilities, strict=True))}
    return value


def numbers_in(value: Value | None) -> list[float]:
    """A number itself, an interval's ends or a list's numbers."""
    items = value.ends if isinstance(value, Interval) else value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, int | float) and not isinstance(item, bool)]


def midpoint(value: Value) -> float | None:
    """One number for a numeric value: an interval's midpoint or a list's mean. `None` for any other value.

    >>> midpoint(Interval(low=8, high=9)), midpoint("Fog")
    (8.5, None)
    """
    return math.fsum(numbers) / len(numbers) if (numbers := numbers_in(value)) else None


def format_value(value: Value | None) -> str:
    """A value as a person would write it.

    >>> format_value(Interval(low=250, high=38000))
    '250–38,000'
    """
    match value:
        case None:
            return "unknown"
        case bool():
            return "yes" if value else "no"
        case str():
            return value
        case int():
            return f"{value:,}" if abs(value) >= 10_000 else str(value)
        case float():
            return format_value(round(value)) if abs(value) >= 10_000 else f"{value:.5g}"
        case list():
            return ", ".join(map(format_value, value))
        case Distribution():
            return ", ".join(f"{term} {probability:.0%}" for term, probability in value.terms.items())
        case Interval(high=None):
            return f"≥{format_value(value.low)}"
        case Interval(low=None):
            return f"≤{format_value(value.high)}"
        case _:
            return f"{format_value(value.low)}–{format_value(value.high)}"
