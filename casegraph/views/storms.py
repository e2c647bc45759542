"""A storm's track and its answer by country, in words. templates/parts/storm.html and the command both show them."""

from typing import NamedTuple

from casegraph.graph.geography.countries import country_name
from casegraph.graph.model.track import Landfall
from casegraph.graph.results.answers import CloseTrack, CountryAnswer, Estimate, Match, Result
from casegraph.views.wording import amount, unit_label

_OUTCOMES_SHOWN = 3
_VOTERS_SHOWN = 3


class CountryRow(NamedTuple):
    name: str
    exposure: str
    estimates: list[str]
    """One for each of `CountryTable.outcomes`."""
    voters: str


class CountryTable(NamedTuple):
    outcomes: list[str]
    rows: list[CountryRow]


def country_table(result: Result) -> CountryTable | None:
    """The main estimates side by side, if the track threatens more than one country."""
    answers = result.countries or []
    if len(answers) < 2:
        return None
    support = result.support or {}
    outcomes = sorted(support, key=lambda name: (name != "Deaths", -support[name].recorded))[:_OUTCOMES_SHOWN]
    rows = [
        CountryRow(own.name, _exposure(own), [_estimate(own.outcomes.get(name)) for name in outcomes], _voters(own))
        for own in answers
    ]
    return CountryTable(outcomes, rows)


def landfall_words(landfall: Landfall) -> str:
    """As much as is known of it.

    >>> landfall_words(Landfall(place="Taishan", country="CHN", latitude=22, longitude=113, wind=45))
    'near Taishan, China, 45 m/s'
    """
    place = f"near {landfall.place}" if landfall.place else None
    time = landfall.time and f"{landfall.time.replace('T', ' ')} UTC"
    parts = place, country_name(landfall.country), time, landfall.wind and f"{landfall.wind:.0f} m/s"
    return ", ".join(part for part in parts if part)


def storm_title(storm: Match | CloseTrack) -> str:
    """Names are used again, so the year goes with it."""
    return " ".join(filter(None, [storm.name or storm.id, (storm.date or "")[:4]]))


def _exposure(answer: CountryAnswer) -> str:
    people = f"{amount(answer.people_near, 'person')} people" if answer.people_near else "no town"
    return f"{people} within 100 km of the centre" + (f"; winds up to {answer.wind:.0f} m/s" if answer.wind else "")


def _estimate(outcome: Estimate | None) -> str:
    if not outcome:
        return "–"
    estimate, low, high = (amount(number, outcome.unit) for number in (outcome.estimate, outcome.low, outcome.high))
    return f"{estimate} {unit_label(outcome.unit)}".rstrip() + f" ({low} to {high})"


def _voters(answer: CountryAnswer) -> str:
    own = f"its own records hold {answer.own_share:.0%} of the vote" if answer.own_share else "none of its own records"
    return f"{', '.join(dict.fromkeys(map(storm_title, answer.voters[:_VOTERS_SHOWN])))}; {own}"
