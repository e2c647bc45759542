"""A storm's track, and the country whose outcomes a record holds."""

import math
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, TypeAlias

from pydantic import AfterValidator, AliasChoices, BeforeValidator, ConfigDict, Field, with_config

from casegraph.graph.geography.countries import country_code
from casegraph.graph.model.limits import limits_of
from casegraph.graph.model.values import Record

MOST_FIXES = 5_000
CALM, STRONGEST = limits_of(unit="m/s") or (0, math.inf)
DEEPEST, HIGHEST = limits_of(unit="hPa") or (0, math.inf)


def utc_minute(text: str) -> str:
    """A fix's time in its one form.

    >>> utc_minute("2018-09-16 17:00:00+08:00")
    '2018-09-16T09:00'
    """
    try:
        time = datetime.fromisoformat(text.strip())
        return (time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time).isoformat(timespec="minutes")
    except (ValueError, OverflowError):
        raise ValueError(f"{text[:40]!r} is not an ISO time such as 2018-09-16T09:00") from None


def east_of_greenwich(longitude: float) -> float:
    """From −180 to 180, and to about ten metres. Agencies count on past the date line."""
    return round(longitude if abs(longitude) <= 180 else (longitude + 180) % 360 - 180, 4)


@with_config(ConfigDict(extra="forbid", revalidate_instances="always"))
@dataclass(frozen=True, slots=True)
class Fix:
    """A storm's centre at one time, observed or forecast. It is no model, as a base may hold a million."""

    latitude: Annotated[
        float,
        Field(ge=-90, le=90, validation_alias=AliasChoices("latitude", "lat")),
        AfterValidator(lambda latitude: round(latitude, 4)),
    ]
    longitude: Annotated[
        float,
        Field(ge=-360, le=360, validation_alias=AliasChoices("longitude", "lon")),
        AfterValidator(east_of_greenwich),
    ]
    time: Annotated[str, AfterValidator(utc_minute)] | None = None
    """In UTC."""
    wind: Annotated[float, Field(ge=CALM, le=STRONGEST)] | None = None
    """In m/s."""
    pressure: Annotated[float, Field(ge=DEEPEST, le=HIGHEST)] | None = None
    """In hPa."""


def _in_order(fixes: list[Fix]) -> list[Fix]:
    latest = ""
    for number, fix in enumerate(fixes, 1):
        if fix.time and fix.time < latest:
            raise ValueError(f"fix {number} is timed {fix.time}, before one above it; list the fixes in order")
        latest = fix.time or latest
    return fixes


def _code(raw: object) -> object:
    if not isinstance(raw, str):
        return raw
    if code := country_code(raw) or (re.fullmatch("[A-Za-z]{3}", raw.strip()) and raw.strip().upper()):
        return code
    raise ValueError(f"{raw[:60]!r} is not a country's name or its three-letter code, such as PHL")


Track: TypeAlias = Annotated[list[Fix], Field(max_length=MOST_FIXES), AfterValidator(_in_order)]
Country: TypeAlias = Annotated[str, BeforeValidator(_code)]
"""An ISO 3166 alpha-3 code, for which a name may be given. Any three letters pass, as records outlive countries."""


class Landfall(Record):
    """Where a track comes ashore, with the time and strength that its fixes give there."""

    place: str | None = None
    """The largest town within 50 km, or else the nearest."""
    country: str
    latitude: float
    longitude: float
    time: str | None = None
    wind: float | None = None
    pressure: float | None = None
