"""Where and when a sentence says that a storm will land."""

import re
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np

from casegraph.graph.geography.countries import country_code, name_key
from casegraph.graph.geography.land import SEA, land_at
from casegraph.graph.geography.sphere import points_at
from casegraph.graph.geography.towns import Town, towns_named

_VERBS = r"landfall|land(?:s|ing)?|ashore|hit(?:s|ting)?|strik(?:es?|ing)|head(?:s|ed|ing)|bearing down"
_BEFORE_PLACE = r"near|at|in|on|over|close to|around|for|towards?|(?:just )?(?:north|south|east|west) of"
_LANDS = re.compile(rf"\b(?:{_VERBS})\b", re.IGNORECASE)
_PLACE = re.compile(rf"(?:^|\b(?:{_BEFORE_PLACE})\b)[\s:]+(?=(?:the\s+)?([^\W\d][^\d;:()\n]{{0,60}}))", re.IGNORECASE)
_LANDS_IN_CHINESE = re.compile(
    r"[在于]([\u4e00-\u9fff]{2,25}?)登[陆陸]|登[陆陸](?:地点|点)?[:为于在]?([\u4e00-\u9fff]{2,25})"
)
_NO_LANDFALL = re.compile(r"(?:\b(?:no|not|without|unlikely|never)\b|n't|不会|不|未)[^,.;，。]{0,25}$", re.IGNORECASE)
_DAYS_AHEAD = {r"day after tomorrow|后天": 2, r"tomorrow|明[天日晚早]": 1, r"today|tonight|今[天日晚夜]": 0}
_LONGEST_NAME = 4  # In words.
_CYCLONE_LATITUDES = 46
# Coasts that share their name with a town elsewhere, and words that are a town's name by chance.
_NOT_TOWNS = {
    *("florida", "georgia", "virginia", "carolina", "texas", "louisiana", "queensland", "victoria"),
    *("hainan", "luzon", "samar", "leyte", "海南", "福建", "广东", "广西", "浙江", "山东", "江苏"),
    *("of", "the", "a", "time", "date", "along", "much", "most", "same"),
    *("central", "north", "south", "沿海", "东部", "西部", "南部", "北部"),
}


class Landing(NamedTuple):
    start: int
    """Where the text begins to tell of it."""
    day: str | None
    place: str | None = None
    town: Town | None = None
    """`None` if the place is no known town."""
    country: str | None = None
    """If the place is a country."""


def landing_in(text: str, today: date) -> Landing | None:
    """The first landfall for which the text names a town or, failing that, any place.

    >>> landing_in("预计明天在广东珠海附近登陆", date(2031, 7, 18))[1:3]
    ('2031-07-19', 'Zhuhai')
    """
    ahead = next((days for words, days in _DAYS_AHEAD.items() if re.search(words, text, re.IGNORECASE)), None)
    day = None if ahead is None else str(today + timedelta(ahead))
    vaguer = []
    for start, names, unknown in _mentions(text):
        if _NO_LANDFALL.search(text[max(start - 40, 0) : start]):
            continue
        countries = [code for name in names if len(name) > 3 or not name.isascii() if (code := country_code(name))]
        for name in (name for name in names if name_key(name) not in _NOT_TOWNS):
            towns = [town for town in towns_named(name) if not countries or town.country in countries]
            if towns and (country_code(name) not in countries or towns[0].country == country_code(name)):
                town = next(filter(_is_exposed, towns), towns[0])
                return Landing(start, day, town.name, town)
        if countries or unknown:
            vaguer.append(Landing(start, day, None if countries else unknown, None, next(iter(countries), None)))
    return next(iter(vaguer), None)


def _mentions(text: str) -> list[tuple[int, list[str], str | None]]:
    """Each one's start, the names that its place may have, likeliest first, and the place if it is plainly one."""
    found: list[tuple[int, list[str], str | None]] = []
    for verb in list(_LANDS.finditer(text))[:20]:
        sentence = re.split(r"(?<!\bSt)\.\s|[;\n]", text[verb.end() : verb.end() + 200])[0]
        for place in _PLACE.finditer(sentence):
            name, _, within = place[1].partition(",")
            words, country = name.split()[:_LONGEST_NAME], within.split()[:_LONGEST_NAME]
            names = [" ".join(own[:count]).rstrip(".,") for own in (words, country) for count in range(len(own), 0, -1)]
            names = [n for at, n in enumerate(names) if at < len(words) or country_code(n)]
            proper = re.match(r"[A-Z][a-z][\w-]*(?: [A-Z][\w-]*)*", name) if verb[0].lower() == "landfall" else None
            is_day = proper and re.match(r"\w+day|To\w+|Jan|Feb|Mar|Apr|May|Ju|Aug|Sep|Oct|Nov|Dec", proper[0])
            found.append((verb.start(), names, proper[0] if proper and not is_day else None))
    for mention in list(_LANDS_IN_CHINESE.finditer(text))[:20]:
        words = mention[1] or mention[2]
        names = [words[at : at + size] for at in range(len(words) - 1) for size in (4, 3, 2)]
        found.append((mention.start(), names, mention[1]))
    return found


def _is_exposed(town: Town) -> bool:
    """Whether it lies in the cyclones' latitudes, with the sea about a degree away at most."""
    north, east = np.meshgrid([-1, -0.4, 0, 0.4, 1], [-1, -0.4, 0, 0.4, 1])
    around = points_at(town.latitude + north, town.longitude + east)
    return abs(town.latitude) < _CYCLONE_LATITUDES and bool((land_at(around) == SEA).any())
