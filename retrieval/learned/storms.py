"""`gc`: an estimate of each outcome, from the nearest storms, for each country that a track threatens."""

from collections import ChainMap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from casegraph.graph.errors import InputError
from casegraph.graph.geography.countries import countries, country_name
from casegraph.graph.geography.towns import towns_named
from casegraph.graph.identity.storms import BEST_TRACK
from casegraph.graph.model.case import Case
from casegraph.graph.model.columns import Mask
from casegraph.graph.model.values import fold, format_value, midpoint
from casegraph.graph.results.answers import CloseTrack, CountryAnswer, Estimate, Result
from casegraph.graph.tracks.derived import APPROACH, PEOPLE_NEAR, WIND_ON_LAND, derived_names, without_attributes
from casegraph.graph.tracks.landfalls import LANDFALL
from casegraph.graph.tracks.passage import Passage
from casegraph.retrieval.index.features import features_of
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.index.tracks import TrackIndex
from casegraph.retrieval.index.values import UNKNOWN
from casegraph.retrieval.learned import course
from casegraph.retrieval.learned.answer import closest, open_questions, result
from casegraph.retrieval.learned.neighbourhood import Neighbourhood
from casegraph.retrieval.learned.threats import Threat
from casegraph.retrieval.published.base_rates import from_logs
from casegraph.retrieval.query import Query

_WIND_PERIOD = "Wind averaging period"


def answer(query: Query) -> Result:
    query, target = query.without_twins(), query.target  # Before each country's record becomes an event of its own.
    if not target.track:
        found = _for_country(query, target)[0]
        found.warnings = [*(found.warnings or ()), *_trackless(query)]
        return found

    threat = Threat(target)
    answers = [_for_country(query, threat.to(country), threat) for country in threat.countries]
    found = answers[0][0] if answers else _at_sea(query, threat)
    found.countries = [_summary(own, share, threat.passage) for own, share in answers]
    found.track, found.landfalls = target.track, threat.passage.landfalls
    found.notes += threat.notes
    _add_tracks(found, query)
    return found


def _for_country(query: Query, target: Case, threat: Threat | None = None) -> tuple[Result, float]:
    """The answer, and the share of its vote that the country's own records hold."""
    nearby = _voting(query, target)
    found = _estimated(nearby)
    if not (country := target.country):
        return found, 0
    own = np.array([nearby.precedents.columns.fields["country"][row] == country for row in nearby.rows.tolist()])
    asked, name = open_questions(nearby), country_name(country)
    foreign = [nearby.base.names[column] for column in asked if not nearby.shares[own, column].any()]
    cautions = list(threat.cautions(country)) if threat else []
    if threat and found.ask and found.ask.name in LANDFALL and "Landfall country" not in target.attributes:
        found.ask = None
    if foreign:
        what = "The estimates rest" if len(foreign) == len(asked) else f"For {', '.join(foreign)}, the estimate rests"
        cautions.insert(0, f"{what} on no record of {name}: only on other countries', or on those that name none.")
    cautions += [*_beyond_the_voters(nearby), *_within_population(found, country)]
    found.country, found.warnings = country, cautions + (found.warnings or [])
    return found, float(nearby.overall_shares[own].sum())


def _beyond_the_voters(nearby: Neighbourhood) -> Iterator[str]:
    """Values are compared by rank, so a record wind counts for little more than the last record."""
    if piece := nearby.similarity.attributes.get(fold(WIND_ON_LAND)):
        theirs = piece.feature.values.midpoints[piece.feature.codes[nearby.rows]]
        if 0 < (strongest := np.nanmax(theirs, initial=0)) < (wind := midpoint(piece.value) or 0):
            yield (
                f"No storm that votes brought such a wind to land: {wind:.0f} m/s, against at most {strongest:.0f}. "
                "Its losses may lie far above these ranges."
            )


def _within_population(found: Result, country: str) -> list[str]:
    """Larger countries' records can say more people than a small one has."""
    people = known.people if (known := countries().get(country)) else 0
    over = {n: e for n, e in (found.outcomes or {}).items() if e.unit == "person" and e.high > people > 0}
    capped = [name for name, outcome in over.items() if outcome.estimate > people]
    for outcome in over.values():
        outcome.estimate, outcome.low, outcome.high = min(outcome.estimate, people), min(outcome.low, people), people
    caution = f"The vote on {', '.join(capped)} exceeds the country's population, which is given instead."
    return [caution] if capped else []


def _voting(query: Query, target: Case, among: Mask | None = None) -> Neighbourhood:
    """The nearest of the records that have outcomes or, if none of those can be compared, of all."""
    voters, recording = query.precedents.kept(_voters, lambda: _voters(query.precedents))
    allowed = query.allowed if among is None else query.allowed & among
    if voters is not query.precedents:
        allowed = voters.everyone if allowed is query.precedents.everyone else allowed[recording]
    if allowed.any():
        with suppress(InputError):
            return Neighbourhood(replace(query, target=_fitted_to(voters, target), precedents=voters, allowed=allowed))
    return Neighbourhood(replace(query, target=_fitted_to(query.precedents, target)))


def _voters(precedents: Precedents) -> tuple[Precedents, Mask]:
    """The records of the events that have outcomes. Here an event is one storm in one country, with one vote."""
    labels: dict[tuple[int, str | None], int] = {}
    pairs = zip(precedents.events.tolist(), precedents.columns.fields["country"], strict=True)
    events = np.array([labels.setdefault(pair, len(labels)) for pair in pairs])
    voting = np.isin(events, events[precedents.columns.tables["outcomes"][0]], kind="table")
    if not voting.any() or (voting.all() and len(labels) == np.count_nonzero(precedents.event_sizes)):
        return precedents, precedents.everyone
    voters = precedents.part(voting)
    voters.events = np.unique(events[voting], return_inverse=True)[1]
    return voters, voting


def _fitted_to(precedents: Precedents, target: Case) -> Case:
    """Without the derived attributes that the base lacks: nobody stated them, so none need be warned of."""
    features = features_of(precedents)
    lacking = [name for name in derived_names(target) if precedents.is_compared(name) and fold(name) not in features]
    return without_attributes(target, lacking) if lacking else target


def _at_sea(query: Query, threat: Threat) -> Result:
    """Only storms that stayed at sea too are comparable. Without their outcomes, no figure is given."""
    precedents, target = query.precedents, threat.to(query.target.country)
    tracked, nearing = (precedents.column("attributes", name) != UNKNOWN for name in (PEOPLE_NEAR, APPROACH))
    # A country's record is there because harm was done, however far away the storm was.
    at_sea = tracked & ~nearing & np.array([not country for country in precedents.columns.fields["country"]])
    if not target.country and (at_sea & query.allowed)[precedents.columns.tables["outcomes"][0]].any():
        found = _plain_vote(_voting(query, target, at_sea))
        found.warnings = [f"{threat.why_none()} Only storms that stayed at sea vote.", *(found.warnings or ())]
        return found
    nearby = Neighbourhood(replace(query, target=_fitted_to(precedents, target)))
    matches = [match.model_copy(update={"share": None}) for match in closest(nearby)[1]]
    return query.result(matches, outcomes={}, country=target.country, warnings=[threat.why_none()], model=nearby.fit.id)


def _plain_vote(nearby: Neighbourhood) -> Result:
    """Without the trend, which storms that struck land have set. Each range is that of the voters' own outcomes."""
    found = _estimated(nearby)
    for name, support in (found.support or {}).items():
        column = nearby.base.names.index(name)
        voting = nearby.answers.recorded[:, column]
        amounts, shares = from_logs(nearby.answers.table[voting, column]), nearby.shares[voting, column]
        low, high = np.quantile(amounts, [0.1, 0.9], weights=shares, method="inverted_cdf").tolist()
        support.corrections, support.calibration = {}, 1
        outcome = (found.outcomes or {})[name]
        outcome.estimate, outcome.low, outcome.high = support.vote, min(low, support.vote), max(high, support.vote)
    return found


def _summary(found: Result, own_share: float, passage: Passage) -> CountryAnswer:
    country = found.country or ""
    exposure = passage.exposure(country)
    return CountryAnswer(
        country=country,
        name=country_name(country),
        outcomes=found.outcomes or {},
        people_near=exposure.people_near,
        wind=exposure.wind,
        own_share=own_share,
        voters=[match.model_copy(update={"attributes": None}) for match in found.matches],
        warnings=found.warnings or [],
    )


def _add_tracks(found: Result, query: Query) -> None:
    """The closest track of each of the closest storms, and what a map needs of these and of the voters."""
    precedents, tracks = query.precedents, TrackIndex.of(query.precedents)
    fields, nearest = precedents.columns.fields, dict[int, CloseTrack]()
    # A country's record has only a copy of its best track.
    copies = precedents.kept(_add_tracks, lambda: _copies(precedents))
    for row, distance in tracks.closest(query.target.track, query.allowed & ~copies):
        described = {name: fields[name][row] for name in ("id", "key", "name", "date")}
        nearest.setdefault(precedents.events.item(row), CloseTrack(**described, distance=round(distance, 1)))
        if len(nearest) == query.options.top:
            break
    found.closest_tracks = list(nearest.values())
    keys = [*(track.key for track in found.closest_tracks), *(match.key for match in found.matches)]
    found.paths = {key: path for key in keys if (path := tracks.path(precedents.rows[key]))}


def _copies(precedents: Precedents) -> Mask:
    sources = precedents.attribute("attributes", BEST_TRACK).values.items
    is_stored = np.array([str(source) in precedents.rows for source in sources])
    return is_stored.take(precedents.column("attributes", BEST_TRACK))


def _trackless(query: Query) -> Iterator[str]:
    stated = query.target.attributes
    if PEOPLE_NEAR in stated:
        return
    if isinstance(place := stated.get("Landfall place"), str) and not towns_named(place) and query.target.summary:
        yield f"{place} is no town that is known, so where it will land plays no part: name a town, or give points."
    elif query.precedents.code("attribute", APPROACH) >= 0:
        yield "With no track, this answer is the same wherever it goes: give forecast points, or where it will land."


def _estimated(nearby: Neighbourhood) -> Result:
    precedents = nearby.precedents
    asked, (rows, matches) = open_questions(nearby), closest(nearby)
    for row, match in zip(rows, matches, strict=True):
        if precedents.event_sizes[event := precedents.events[row]] > 1:
            # A best track may have none of its storm's outcomes: its share is that of the records that do.
            voters = nearby.rows[nearby.events == event].tolist()
            match.outcomes = dict(ChainMap(*(precedents.values_of("outcomes", other) for other in [*voters, row])))
    # What responders did is told by the outcomes that are no amounts, such as a response level.
    done = [
        [(n, v) for n, v in (m.outcomes or {}).items() if type(v) is not int and midpoint(v) is None] for m in matches
    ]
    found = result(nearby, matches, asked, outcomes=_outcomes(nearby, asked), responses=course.responses(matches, done))
    found.warnings = [*(found.warnings or ()), *_mixed_winds(nearby)]
    return found


def _outcomes(nearby: Neighbourhood, asked: Sequence[int]) -> dict[str, Estimate]:
    precedents, spreads = nearby.precedents, nearby.tally.spreads(nearby.questions)[0]
    lowest = precedents.kept(_outcomes, lambda: np.where((nearby.base.table < 0).any(axis=0), -np.inf, 0)[:, None])
    ends = np.array([(0, question.below, question.above) for question in nearby.questions]).reshape(-1, 3)
    logs = nearby.levels[:, None] + spreads[:, None] * ends
    amounts, estimates = from_logs(np.maximum(logs, lowest)).tolist(), {}
    for column in asked:
        name = nearby.questions[column].name
        estimate, low, high = (float(f"{amount:.12g}") for amount in amounts[column])
        estimates[name] = Estimate(estimate=estimate, low=low, high=high, unit=precedents.unit(name))
    return estimates


def _mixed_winds(nearby: Neighbourhood) -> Iterator[str]:
    precedents = nearby.precedents
    if any(piece.feature.values.unit == "m/s" for piece in nearby.similarity.attributes.values()):
        stored = precedents.attribute("attributes", _WIND_PERIOD).values.items
        periods = {format_value(p) for p in [*stored, nearby.query.target.attributes.get(_WIND_PERIOD)] if p}
        if len(periods) > 1:
            listed = " and ".join(sorted(periods, key=lambda period: (len(period), period)))
            yield f"Wind speeds here are averaged over {listed} minutes, and a shorter period reads higher."
