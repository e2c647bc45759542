"""Units as people write them, converted exactly. pint is slow to import, so only a real conversion loads it."""

import re
import unicodedata
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

from casegraph.loaders.parsing.chinese import simplified
from casegraph.loaders.parsing.patterns import pattern

KNOT = 1852 / 3600  # m/s
NAUTICAL_MILE = 1.852  # km

# Under pint's names. Some mean another thing to a mariner than to pint, for which nm is a nanometre.
_SPELLINGS = {
    "person": "persons people 人 名 人次",
    "person/km2": "persons/km2 people/km2 /km2 perkm2 personsperkm2 peopleperkm2 人/km2 人/平方公里 人/平方千米",
    "room": "rooms houses 间",
    "yuan": "rmb cny 元 元人民币",
    "USD": "$ us$ dollars usdollars 美元",
    "EUR": "€ euro euros 欧元",
    "GBP": "£ 英镑",
    "JPY": "yen 円 日元",
    "HKD": "hk$ 港元 港币",
    "TWD": "nt$ ntd 新台币 新台币元",
    "PHP": "₱ pesos",
    "AUD": "a$",
    "Beaufort": "level levels force bft bf 级",
    "hPa": "mb mbar millibar millibars 百帕",
    "kPa": "千帕",
    "Pa": "帕",
    "m/s": "mps ms-1 米/秒 米每秒 公尺/秒",
    "km/hour": "km/h kmh kph 公里/小时 千米/小时",
    "mile/hour": "mph",
    "knot": "knots kt kts kn 节",
    "mm": "毫米",
    "cm": "厘米",
    "m": "metre metres meter meters 米 公尺",
    "km": "kilometre kilometres kilometer kilometers 公里 千米",
    "foot": "feet ft 英尺",
    "inch": "inches",
    "international_mile": "statutemile statutemiles 英里",
    "nautical_mile": "mile miles mi nm n.m. nmi nauticalmile nauticalmiles seamiles 海里 浬 海浬",
    "m2": "平方米",
    "hectare": "hectares ha hm2 公顷",
    "km2": "sqkm 平方公里 平方千米",
    "mu": "亩",
    "acre": "acres",
    "m3": "cbm cubicmetres cubicmeters 立方米",
    "litre": "litres liter liters l 升",
    "kilolitre": "kl kilolitres kiloliters 公秉",
    "gallon": "gallons gal gals usgal usgallons 加仑",
    "imperial_gallon": "impgal imperialgallons ukgallons",
    "oil_barrel": "barrel barrels bbl bbls 桶",
    "kg": "kgs 千克 公斤",
    "tonne": "tonnes t mt ton tons metrictons 吨 公吨",
    "degC": "°c c celsius 摄氏度",
    "degF": "°f f fahrenheit",
    "degree": "degrees deg ° °n °e 度",
    "min": "minute minutes 分钟",
    "hour": "hours h hr 小时",
    "": "gt grt ships vessels count 艘 个 次 总吨",
}
_NAMES = {spelling.casefold(): name for name, others in _SPELLINGS.items() for spelling in [name, *others.split()]}
_POWERS_OF_TEN = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "十": 1, "百": 2, "千": 3, "万": 4, "亿": 8}
_MULTIPLE = pattern(rf"[×x*]?(?:10\^(\d\d?)|1e(\d\d?)|1([,.]?0(?:[,.]?0){{0,11}})|({'|'.join(_POWERS_OF_TEN)})s?)")
_OF_MONEY = {"'000": 3, "000": 3, "k": 3, "m": 6, "mn": 6, "b": 9, "bn": 9} | _POWERS_OF_TEN
_SUPERSCRIPT_POWER = pattern("10([²³⁴-⁹])")


class Unit(NamedTuple):
    name: str
    """Empty for a plain count."""
    power: int = 0
    """Of ten: 4 for "10,000 persons"."""


NO_UNIT = Unit("")


@cache
def parse_unit(text: str) -> Unit | None:
    """A unit with any multiple in front, such as "10,000 Person" or "亿元". `None` if it is not one.

    >>> parse_unit("10,000 Person"), parse_unit("'000 US$")
    (Unit(name='person', power=4), Unit(name='USD', power=3))
    """
    text = simplified(unicodedata.normalize("NFKC", _SUPERSCRIPT_POWER.sub(r"10^\1", text)))
    rest, power = re.sub(r"\s|(?<=m)\^", "", text.casefold()).replace("−", "-"), 0
    while rest not in _NAMES:
        if not (multiple := _MULTIPLE.match(rest)) or power > 18:
            return _money(rest, power)
        exponent, zeros, word = multiple[1] or multiple[2], multiple[3], multiple[4]
        power += int(exponent) if exponent else zeros.count("0") if zeros else _POWERS_OF_TEN[word]
        rest = rest[multiple.end() :]
    return Unit(_NAMES[rest], power)


def _money(text: str, power: int) -> Unit | None:
    """Any currency of ISO 4217, with a multiple on either side: "USD m", "bn €"."""
    readings = [(text, 0)]
    for word, more in _OF_MONEY.items():
        bare = (text.removeprefix(word), text.removesuffix(word), text.removesuffix(f"{word}s"))
        readings += [(rest.strip(","), more) for rest in bare if rest != text]
    for rest, more in readings:
        if is_currency(name := _NAMES.get(rest, rest.upper())):
            return Unit(name, power + more)
    return None


def is_currency(name: str) -> bool:
    if not re.fullmatch("[A-Z]{3}", name):
        return name == "yuan"
    import pycountry

    return bool(pycountry.currencies.get(alpha_3=name))


def convertible(unit: Unit, target: str | None) -> bool:
    try:
        convert(Decimal(1), unit, target)
    except ValueError:
        return False
    return True


def convert(number: Decimal, unit: Unit, target: str | None) -> Decimal:
    """A number in the `target` unit, which is `None` for a count or a scale. Raises `ValueError`."""
    number = number.scaleb(unit.power)
    wanted = parse_unit(target or "") or Unit(target or "")
    # A plain number may be called a level (级), a count of people or, as gross tonnage is, tons.
    if unit.name in ("", wanted.name) or (unit.name in ("Beaufort", "person", "tonne") and not target):
        return number.scaleb(-wanted.power)
    scale, offset = _conversion(unit.name, wanted.name)
    return (number * scale + offset).scaleb(-wanted.power)


@cache
def _conversion(source: str, target: str) -> tuple[Decimal, Decimal]:
    refusal = ValueError(f"{source} cannot be converted to {target or 'a plain number'}")
    if not target or {source, target} & {"person", "person/km2", "room", "yuan", "Beaufort"}:
        raise refusal
    try:
        zero, one = (_registry().Quantity(Decimal(number), source).to(target).magnitude for number in (0, 1))
    except Exception:  # A vocabulary may name any unit, and pint's parser fails in many ways.
        raise refusal from None
    return one - zero, zero


@cache
def _registry() -> Any:
    import pint

    registry: Any = pint.UnitRegistry(non_int_type=Decimal)
    for definition in ("m2 = meter ** 2", "km2 = kilometer ** 2", "m3 = meter ** 3", "mu = hectare / 15"):
        registry.define(definition)
    return registry
