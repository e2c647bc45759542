"""A case's factors, findings, recommendations and track as lines of text, and one item at a time."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeVar

from casegraph.graph.model.case import Case, Factor, Quotation
from casegraph.graph.model.track import Fix
from casegraph.graph.model.values import fold
from casegraph.graph.vocabulary import Vocabulary
from casegraph.graph.vocabulary.chains import listed

_Item = TypeVar("_Item", bound=Quotation)


def item_text(item: Quotation | Fix) -> str:
    """One line.

    >>> item_text(Factor(type="Fatigue", quote="He fell asleep.")), item_text(Fix(10.6, 126.9, wind=64))
    ('Fatigue: He fell asleep.', '10.6N 126.9E 64 m/s')
    """
    if isinstance(item, Fix):
        north, east = (
            f"{abs(item.latitude)}{'NS'[item.latitude < 0]}",
            f"{abs(item.longitude)}{'EW'[item.longitude < 0]}",
        )
        strength = (f"{n:g} {unit}" for n, unit in ((item.wind, "m/s"), (item.pressure, "hPa")) if n is not None)
        return " ".join(filter(None, [item.time, north, east, *strength]))
    words = " ".join(item.quote.split())
    return ": ".join(filter(None, [item.type, words])) if isinstance(item, Factor) else words


def parse_quotations(field: str, text: str, vocabulary: Vocabulary, earlier: Sequence[Any] = ()) -> list[Any]:
    """Factors, findings or recommendations, one a line. An item that was there keeps its page and its reader.

    >>> from casegraph.graph.vocabulary import builtin_vocabulary
    >>> [factor.type for factor in parse_quotations("factors", "fatigue; Lookout", builtin_vocabulary())]
    ['Fatigue', 'Lookout']
    """
    lines = [line for part in text.splitlines() if (line := " ".join(part.split()))]
    known = {item_text(item): item for item in earlier}
    if field != "factors":
        return [known.get(line) or Quotation(quote=line) for line in lines]
    known |= {factor.type: factor for factor in reversed(earlier)}
    factors = []
    for names, _, quote in (line.partition(":") for line in lines):
        for name in listed(names):
            factor = Factor(type=vocabulary.factor_name(name), quote=quote)
            factors.append(known.get(item_text(factor), factor))
    return factors


def by_identity(items: Sequence[_Item]) -> dict[str, _Item]:
    """Each item under what makes it the same in another version: a factor's type, or else its words."""
    seen: Counter[str] = Counter()
    named = {}
    for item in items:
        seen[name := fold(item.type if isinstance(item, Factor) else item_text(item))] += 1
        named[name if seen[name] == 1 else f"{name} ({seen[name]})"] = item
    return named


def with_factor(case: Case, name: str, value: str | bool, vocabulary: Vocabulary) -> list[Factor]:
    """The case's factors with one set: to yes, to no, or to the words that say so."""
    name = next((own.type for own in case.factors if fold(own.type) == fold(name)), vocabulary.factor_name(name))
    others = [factor for factor in case.factors if factor.type != name]
    if not value:
        return others
    factor = Factor(type=name, quote="" if value is True else value)
    if len(others) == len(case.factors):
        require_factor(name, vocabulary)
        return [*others, factor]
    place = next(place for place, own in enumerate(case.factors) if own.type == name)
    is_same = value is True or item_text(factor) == item_text(case.factors[place])
    return case.factors if is_same else [*others[:place], factor, *others[place:]]


def require_factor(name: str, vocabulary: Vocabulary) -> None:
    if not vocabulary.factor(name):
        known = ", ".join(entry.name for entry in vocabulary.factors)
        raise ValueError(f"{name!r} is not one of {known}; add a factor of your own to the vocabulary first")


def with_item(case: Case, name: str, number: str, value: Any) -> list[Quotation]:
    """The findings or recommendations with one set, by its number; a blank removes it. `new` adds one a line."""
    items: list[Quotation] = list(getattr(case, f"{name}s"))
    places = {str(place + 1): place for place in range(len(items) + 1)} | {"new": len(items)}
    if (place := places.get(fold(number))) is None:
        raise ValueError(f"the case has {len(items)} {name}s; give one's number, or write {name}/new")
    if not isinstance(value, str):
        raise ValueError(f"a {name} is a text")
    if place == len(items):
        return items + [Quotation(quote=line) for line in value.splitlines() if line.strip()]
    if value.split() != items[place].quote.split():
        items[place : place + 1] = [Quotation(quote=value)] if value.strip() else []
    return items
