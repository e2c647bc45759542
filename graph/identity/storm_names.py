"""Storms' names and numbers, however people write them."""

import re
from functools import cache, lru_cache
from importlib.resources import files

_NO_NAME = frozenset({"", "nameless", "unnamed", "notnamed", "noname", "unknown", "未命名", "无名", "无"})
_TITLES = re.compile(
    r"\b(?:super|severe|tropical|typhoon|hurricane|cyclone|storm|depression)\b|超?强?台风|强?热带(?:风暴|低压|气旋)"
)
_BETWEEN_NAMES = re.compile(r"[(（:/]|(?<!not)_")
_NOT_LETTERS = re.compile(r"[\W_]")
_NUMBER = re.compile(r"(?:19|20)?(\d\d(?!00)[0-5]\d)", re.ASCII)
_BETWEEN_REPORTED = re.compile(r"""[()（）"“”‘’,;:/&]|\band\b|(?<!\w)'|'(?!\w)""", re.IGNORECASE)
_LONG_TITLES = ("tropical", "typhoon", "hurricane", "cyclone", "depression", "storm")


@lru_cache(maxsize=2**14)
def storm_number(text: str | None) -> str | None:
    """The four digits of year and serial: 1002 for 201002, and 0108 for a spreadsheet's 108."""
    found = _NUMBER.fullmatch(text.strip().removesuffix("号").zfill(4)) if text and len(text) > 2 else None
    return found[1] if found else None


@lru_cache(maxsize=2**14)
def storm_names(text: str | None) -> tuple[str, ...]:
    """Each name in a text such as "Typhoon In-Fa (烟花)", in the one form in which names match."""
    official, parts = _official_names(), _BETWEEN_NAMES.split(_TITLES.sub("", (text or "").casefold()))
    names = [_NOT_LETTERS.sub("", part) for part in parts]
    return tuple([official.get(name, name) for name in names if name not in _NO_NAME and not name.isdigit()])


def is_spelling_of(one: str, other: str) -> bool:
    """Whether two of `storm_names`' names are one, give or take a slip. Nari and Nuri are both official, so are two."""
    if one == other or (one in _official_names() and other in _official_names()):
        return one == other
    from rapidfuzz.distance import OSA

    slips = 2 if max(len(one), len(other)) > 6 else 1
    return one.isalpha() and one.isascii() and OSA.distance(one, other, score_cutoff=slips) <= slips


def is_official(name: str) -> bool:
    """Whether one of `storm_names`' names is on the Typhoon Committee's list."""
    return name in _official_names()


def reported_names(text: str) -> list[str]:
    """The names in a record's free text, as written, without titles, even misspelt ones, or numbers.

    >>> reported_names("Topical strom 'Nock-ten' (Juaning/10W)"), reported_names("Chata'an and Halong")
    (['Nock-ten', 'Juaning'], ["Chata'an", 'Halong'])
    """

    def is_name(word: str) -> bool:
        names = storm_names(word)
        return bool(names) and names[0].isalpha() and not any(_is_slip_of(names[0], title) for title in _LONG_TITLES)

    parts = (" ".join(filter(is_name, part.split())) for part in _BETWEEN_REPORTED.split(text))
    return list(filter(None, parts))


def _is_slip_of(word: str, title: str) -> bool:
    from rapidfuzz.distance import OSA

    return OSA.distance(word, title, score_cutoff=1) <= 1


@cache
def _official_names() -> dict[str, str]:
    """The Typhoon Committee's names since 2000, by themselves, their Chinese forms and their other spellings."""
    text = (files("casegraph.graph.identity") / "storm_names.tsv").read_text(encoding="utf-8")
    lines = text.casefold().replace("-", "").splitlines()
    return {form: forms[0] for forms in map(str.split, lines) for form in forms}
