"""What a storm's date and country say of the harm that it can do. Warnings and wealth both change its toll."""

from functools import lru_cache

from casegraph.graph.geography.countries import countries
from casegraph.graph.model.values import Value

COUNTRY = "Country"
BACKGROUND = ("Year", COUNTRY, "Income per head", "Share of people in towns")


def background(date: str | None, country: str | None) -> dict[str, Value]:
    """The default method compares these as it does attributes. The dictionary is shared, so must not be changed.

    >>> background("2013-11-08", "PHL")
    {'Year': 2013, 'Country': 'Philippines', 'Income per head': 3490, 'Share of people in towns': 0.75}
    """
    return _background(int(date[:4]) if date else None, country)


@lru_cache(maxsize=2**14)
def _background(year: int | None, country: str | None) -> dict[str, Value]:
    known = countries().get(country) if country else None
    # Some districts are listed beside their city, so the towns can add up to more than the country.
    in_towns = round(min(known.in_towns / known.people, 1), 2) if known and known.people else None
    values = year, known.name if known else country, known.income if known else None, in_towns
    return {name: value for name, value in zip(BACKGROUND, values, strict=True) if value}
