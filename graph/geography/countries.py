"""Countries and territories, by their ISO 3166 codes."""

import re
import unicodedata
from functools import cache
from importlib.resources import files
from typing import NamedTuple

# Beside GeoNames' own: the forms that disaster records and Chinese tables use.
_OTHER_NAMES = {
    "BGD": "孟加拉国",
    "BRN": "Brunei Darussalam",
    "CHN": "中国|中國|中国大陆|Mainland China|People's Republic of China|PRC",
    "CIV": "Cote d'Ivoire",
    "COD": "Congo, Democratic Republic of the|DR Congo",
    "CPV": "Cape Verde",
    "CZE": "Czech Republic",
    "FSM": "Federated States of Micronesia",
    "GBR": "UK|Great Britain|United Kingdom of Great Britain and Northern Ireland",
    "GUM": "关岛",
    "HKG": "香港|中国香港|Hong Kong SAR",
    "IND": "印度",
    "IRN": "Islamic Republic of Iran",
    "JPN": "日本",
    "KHM": "柬埔寨",
    "KNA": "St Kitts and Nevis",
    "KOR": "韩国|韓國|Korea|Republic of Korea",
    "LAO": "老挝|Lao PDR|Lao People's Democratic Republic",
    "MAC": "澳门|澳門|中国澳门|Macau",
    "MDA": "Republic of Moldova",
    "MMR": "缅甸|Burma",
    "NLD": "Holland",
    "PHL": "菲律宾|菲律賓",
    "PRK": "朝鲜|Democratic People's Republic of Korea|Korea, Democratic People's Republic of|Korea, North",
    "RUS": "俄罗斯|Russian Federation",
    "SYR": "Syrian Arab Republic",
    "THA": "泰国",
    "TUR": "Türkiye",
    "TWN": "台湾|臺灣|台灣|中国台湾",
    "TZA": "United Republic of Tanzania",
    "USA": "美国|United States of America",
    "VCT": "St Vincent and the Grenadines",
    "VNM": "越南",
}
_ASIDES = re.compile(r"^the |\(.*\)|[\W_]")


class CountryFacts(NamedTuple):
    number: int
    """From 1, as the maps of land and people have it."""
    code: str
    name: str
    people: int
    in_towns: int
    """The people of the towns that GeoNames lists."""
    income: int | None
    """Gross domestic product a head in 2019, in dollars."""


def name_key(name: str) -> str:
    """The form in which place names match, without case, accents, spaces or punctuation."""
    return _ASIDES.sub("", unicodedata.normalize("NFKD", name.strip().casefold()))


def _rows() -> list[list[str]]:
    return [line.split("\t") for line in (files(__package__) / "countries.tsv").read_text("utf-8").splitlines()]


@cache
def countries() -> dict[str, CountryFacts]:
    """By code, in the order of their numbers."""
    return {
        code: CountryFacts(number, code, name, int(people), int(in_towns), int(income) if income else None)
        for number, (code, _, name, people, in_towns, income) in enumerate(_rows(), 1)
    }


@cache
def _codes() -> dict[str, str]:
    names = {name: row[0] for row in _rows() for name in row[:3]}
    names |= {name: code for code, others in _OTHER_NAMES.items() for name in others.split("|")}
    return {name_key(name): code for name, code in names.items()}


def country_code(text: str) -> str | None:
    """The three-letter code for a country's name or either of its codes.

    >>> country_code("the Philippines"), country_code("Viet Nam"), country_code("中国"), country_code("Atlantis")
    ('PHL', 'VNM', 'CHN', None)
    """
    forms = re.sub(r"\(the |[()]", " ", text), text, text.partition(",")[0]  # "Korea (the Republic of)", "Macao, China"
    return next((code for form in forms if (code := _codes().get(name_key(form.replace("&", "and"))))), None)


def country_number(code: str | None) -> int | None:
    """`None` for no country, or one that is not on the map."""
    return known.number if code and (known := countries().get(code)) else None


def country_name(code: str) -> str:
    """A code that is not known stands for itself."""
    return known.name if (known := countries().get(code)) else code
