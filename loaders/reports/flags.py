"""A ship's flag, as a country's code: from "Liberian-flagged", "flag: Malta", "registered in Panama" or "越南籍"."""

import re
from collections.abc import Iterator

from casegraph.graph.geography.countries import country_code
from casegraph.loaders.parsing.patterns import pattern

_COUNTRY = r"(?:[a-z]+,? ){0,2}[a-z]+"
_CUE = pattern(r"flag(?:ged|:| of)?|registered(?: in)?|籍(?!船员|港)")
_BEFORE = pattern(rf"\b{_COUNTRY}(?=[ -]$)|[一-鿿]{{2,6}}$", re.ASCII)
_AFTER = pattern(rf" (?:the )?({_COUNTRY})", re.ASCII)
_WORD = pattern(r"\b(?!the\b)[a-z]+|[一-鿿]", re.ASCII)
_CODE_LIKE = pattern(r"(?:the )?[a-z]{1,3}\W*(?:the)?")  # "And" and "LT" are no countries here.
_ENTRY = pattern(r"[(/,;] ?([a-z]+(?: [a-z]+){0,2}) ?(?=$|[/,;])")
_LONGEST_NAME = 40
_ENDINGS = (("", ""), ("n", ""), ("an", ""), ("ian", ""), ("ian", "a"), ("ian", "y"), ("ese", ""), ("ese", "a"))
_IRREGULAR = {
    **{"bahamian": "BHS", "belgian": "BEL", "british": "GBR", "cypriot": "CYP", "danish": "DNK", "dutch": "NLD"},
    **{"finnish": "FIN", "french": "FRA", "german": "DEU", "greek": "GRC", "irish": "IRL", "norwegian": "NOR"},
    **{"panamanian": "PAN", "philippine": "PHL", "polish": "POL", "portuguese": "PRT", "singaporean": "SGP"},
    **{"spanish": "ESP", "swedish": "SWE", "thai": "THA", "turkish": "TUR", "uk": "GBR", "us": "USA"},
    **{"hong kong, china": "HKG", "hong kong china": "HKG", "dpr korea": "PRK", "north korean": "PRK"},
    **{"巴拿马": "PAN", "利比里亚": "LBR", "马绍尔": "MHL", "马绍尔群岛": "MHL", "新加坡": "SGP", "马耳他": "MLT"},
}


def flags_in(folded: str) -> Iterator[tuple[int, int, str]]:
    """Each flag's code, after where its words start and end.

    >>> list(flags_in("the liberian-flagged tanker, and a tug registered in hong kong today"))
    [(4, 20, 'LBR'), (39, 62, 'HKG')]
    """
    for cue in _CUE.finditer(folded):
        readings = []
        before = _BEFORE.search(folded, max(0, cue.start() - _LONGEST_NAME), cue.start())
        if before and not cue[0].endswith((":", " of", " in")):
            starts = [word.start() for word in _WORD.finditer(folded, *before.span())]
            readings += [(start, cue.end(), folded[start : before.end()]) for start in starts]
        if cue[0] not in ("flagged", "registered") and (after := _AFTER.match(folded, cue.end())):
            ends = [word.end() for word in _WORD.finditer(folded, *after.span(1))]
            readings += [(cue.start(), end, folded[after.start(1) : end]) for end in reversed(ends)]
        yield from [(start, end, code) for start, end, name in readings if (code := country_in(name))][:1]


def countries_in(folded: str, start: int, end: int) -> Iterator[tuple[int, int, str]]:
    """The same for each entry of a list that is a country and no more.

    >>> list(countries_in("/ 9ha4417 / malta", 0, 17))
    [(12, 17, 'MLT')]
    """
    return ((*entry.span(1), code) for entry in _ENTRY.finditer(folded, start, end) if (code := country_in(entry[1])))


def country_in(name: str) -> str | None:
    """The code for a country's name or adjective, in lower case."""
    if name in _IRREGULAR:
        return _IRREGULAR[name]
    names = (name.removesuffix(ending) + own for ending, own in _ENDINGS if name.endswith(ending))
    return next(filter(None, (country_code(name) for name in names if not _CODE_LIKE.fullmatch(name))), None)
