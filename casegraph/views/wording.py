"""Numbers, times and facts as a hurried reader should see them. The templates use these as filters."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from casegraph.graph.geography.countries import country_name
from casegraph.graph.model.case import BY_RULES, DESCRIBING_FIELDS, ROLES, Case, Position, Quotation
from casegraph.graph.model.values import Value, format_value
from casegraph.graph.results.answers import Match
from casegraph.views.text_changes import text_changes

if TYPE_CHECKING:
    from casegraph.base import LoadReport

_COUNTED = ("person", "room")
_UNITS = {"person": "", "degC": "°C", "person/km2": "per km²", "m3": "m³", "Beaufort": "Bft", "degree": "degrees"} | {
    unit: f"{unit}s" for unit in ("room", "hectare", "tonne")
}
_ROLE = re.compile(f"^({'|'.join(ROLES)})/")
_STEPS = {"leads_to": "led to", "acts_on": "acts on", "ruled_out": "ruled out", "unrecorded": "not known"} | {
    **{name: mark.title for name, mark in DESCRIBING_FIELDS.items()},
    "*": "any other scenario",
}


def chance(probability: float) -> str:
    """Never 0% or 100%: precedents do not make anything certain."""
    return "<1%" if probability < 0.005 else ">99%" if probability >= 0.995 else f"{probability:.0%}"


def amount(number: float, unit: str | None = None) -> str:
    """Two significant digits, which is all that an estimate deserves; and no fractions of a person."""
    rounded = float(f"{round(number) if unit in _COUNTED else number:.2g}")
    for size, word in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if abs(rounded) >= size:
            return f"{rounded / size:g} {word}"
    return f"{round(rounded, 2):,g}"


def unit_label(unit: str | None) -> str:
    return _UNITS.get(unit or "", unit or "")


def measured(value: Value | None, unit: str | None = None) -> str:
    return format_value(value) if value is None else f"{format_value(value)} {unit_label(unit)}".rstrip()


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def moment(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def coordinates(position: Position) -> str:
    north, east = position.latitude, position.longitude
    return f"{abs(north):.2f}°{'NS'[north < 0]} {abs(east):.2f}°{'EW'[east < 0]}"


def case_name(case: Case | Match) -> str:
    """Without "(invented)", which a page shows as a mark beside the name."""
    name = case.name or case.id
    return name.removesuffix(" (invented)") if case.invented else name


def target_name(target: Case) -> str:
    """A target is often nameless, and its id then says nothing to a reader."""
    if target.name:
        return case_name(target)
    values = target.attributes | {n: v for _, part in [*target.all_objects()][::-1] for n, v in part.attributes.items()}
    telling = [format_value(values[name]) for name in ("Grade", "Ship type", "Event kind") if name in values]
    return ", ".join(telling) or f"{target.kind.capitalize()} {target.id}"


def scenario_title(names: str) -> str:
    """A scenario's name, or several in one text, with what a name alone would hide.

    >>> scenario_title("Grounding, Vessel Capsizing")
    'Grounding, Vessel Capsizing (includes sinking)'
    """
    return names.replace("Vessel Capsizing", "Vessel Capsizing (includes sinking)")


def provenance(quotation: Quotation) -> str:
    """
    >>> provenance(Quotation(quote="The lookout was asleep.", page=14, read_by="rules"))
    'page 14, read by machine'
    """
    parts = quotation.page and f"page {quotation.page}", quotation.read_by and reader(quotation.read_by)
    return ", ".join(part for part in parts if part)


def reader(read_by: str) -> str:
    return "read by machine" if read_by == BY_RULES else f"read by the model {read_by}"


def sentence(text: str) -> str:
    """With a capital, unless it starts with a file's name or a key."""
    return text if re.match(r"\S*[./_]\w", text) else text[:1].upper() + text[1:]


def action(text: str) -> str:
    """What an operation did, without the ids that its page gives as links.

    >>> action("undid 20260101-120000-0a1b2c3d"), action("merged a into b"), action("loaded")
    ('Undid an operation', 'Merged', 'Loaded')
    """
    return {"undid": "Undid an operation", "merged": "Merged"}.get(text.partition(" ")[0]) or sentence(text)


def some(names: Sequence[str], most: int = 3) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def fact_path(path: str) -> str:
    """A `Difference`'s path, for people.

    >>> fact_path("environment/Environment › Wave height"), fact_path("Grounding › leads_to › Listing")
    ('Environment › Wave height', 'Grounding › led to › Listing')
    """
    steps = [_STEPS.get(step) or _ROLE.sub("", step) for step in path.split(" › ")]
    return sentence(scenario_title(" › ".join(steps)))


def percent(fraction: float) -> str:
    """Of a count, which can be all or none."""
    return f"{fraction:.0%}" if fraction in (0, 1) else chance(fraction)


def share(part: int, whole: int) -> str:
    """
    >>> share(3, 8), share(0, 0)
    ('38% (3 of 8)', 'none yet')
    """
    return f"{percent(part / whole)} ({part:,} of {whole:,})" if whole else "none yet"


def load_counts(report: "LoadReport", joined: bool = False) -> str:
    if joined:
        new = f"{count(report.new, 'record')} for further countries, " if report.new else ""
        return f"{new}{count(report.changed, 'storm')} changed, {count(report.kept, 'row')} not joined"
    kept = f", {report.kept:,} kept as they were" if report.kept else ""
    return f"{report.new:,} new, {report.changed:,} changed, {report.unchanged:,} unchanged{kept}"


def option_text(name: str, value: object) -> str:
    """A run's option, as it is typed in a form."""
    return ("; " if name == "where" else ",").join(map(str, value)) if isinstance(value, list) else str(value or "")


def changed_value(value: Any) -> str:
    """Either side of a `Difference`."""
    return coordinates(value) if isinstance(value, Position) else format_value(value)


_FIGURES = chance, amount, unit_label, measured, count, percent, share, moment, coordinates, load_counts
_WORDS = case_name, target_name, country_name, sentence, action, some, provenance, reader
_CHANGES = fact_path, changed_value, text_changes
FILTERS = {"scenario": scenario_title} | {show.__name__: show for show in (*_FIGURES, *_WORDS, *_CHANGES)}
