"""Answers, each with the parts that it was made from."""

from typing import Annotated, Any, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, GetPydanticSchema
from pydantic_core import core_schema

from casegraph.graph.model.case import Kind, Role
from casegraph.graph.model.track import Fix, Landfall
from casegraph.graph.model.values import CheckedValue, Value
from casegraph.graph.support.display import Displayed

_PLAIN = [
    core_schema.int_schema(strict=True),
    core_schema.float_schema(strict=True),
    core_schema.str_schema(strict=True),
]
# An answer repeats hundreds of stored values. Plain ones pass without a call into Python.
ShownValue: TypeAlias = Annotated[
    Value,
    GetPydanticSchema(
        lambda _, handler: core_schema.union_schema(
            [*_PLAIN, handler.generate_schema(CheckedValue)],
            mode="left_to_right",
            serialization=core_schema.simple_ser_schema("any"),
        )
    ),
]


class Answer(BaseModel):
    model_config = ConfigDict(defer_build=True)

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)

    def to_json(self) -> str:
        return self.model_dump_json(exclude_none=True)


class AttributeScore(Answer):
    name: str
    object: str | None = None
    """The "role/name" of the object that has it, where the score does not already stand under that object."""
    unit: str | None = None
    target: ShownValue | None = None
    value: ShownValue | None = None
    """The precedent's value; absent where it is unknown."""
    similarity: float | None = None
    """Absent where only one side has the attribute and the method does not score that."""
    weight: float | None = None
    reliability: float | None = None
    matched: bool | None = None
    """Whether the two values are alike; absent where the precedent's is unknown."""


class Part(Answer):
    """One piece of evidence in a score of the default methods."""

    name: str
    similarity: float
    weight: float
    contribution: float
    """The parts' contributions add up to the score."""


class ObjectScore(Answer):
    name: str
    score: float
    jaccard: float
    """Of the attribute names."""
    attributes: list[AttributeScore]


class RoleScore(Answer):
    role: Role
    score: float
    jaccard: float
    """Of the object names."""
    objects: list[ObjectScore]
    """Those that both sides have."""
    only_target: list[str]
    only_precedent: list[str]


class ScenarioScore(Answer):
    type: str
    score: float
    """Sim_S."""
    object_score: float | None = None
    """Sim_D."""
    relation_score: float | None = None
    """Sim_DR: adjacency × Jaccard."""
    jaccard: float | None = None
    adjacency: float | None = None
    roles: list[RoleScore] | None = None
    scenario_check: bool | None = None
    case_check: bool | None = None


class Match(Answer):
    id: str
    score: float
    share: float | None = None
    """The mean of its shares of the votes on each scenario or outcome, which `Result.support` has."""
    key: str
    collection: str
    name: str | None = None
    number: str | None = None
    date: str | None = None
    place: str | None = None
    country: str | None = None
    status: str = "confirmed"
    invented: bool = False
    source: str | None = None
    response: str | None = None
    lessons: str | None = None
    ship_type: str | None = None
    tonnage: float | None = None
    """Gross."""
    length: float | None = None
    """In metres."""
    dead_or_missing: float | None = None
    injured: float | None = None
    passage: str | None = None
    """The part of its account that is most like the target's text."""
    words: list[str] | None = None
    """The words of `passage` that matched, as it spells them."""
    parts: list[Part] | None = None
    """All that an accident's score is made of: attributes, known scenarios, layout and words."""
    attributes: list[AttributeScore] | None = None
    scenarios: list[ScenarioScore] | None = None
    outcomes: dict[str, ShownValue] | None = None


class Estimate(Answer):
    estimate: float
    low: float
    high: float
    unit: str | None = None


class Vote(Answer):
    id: str
    key: str
    name: str | None = None
    share: float
    value: float
    """The case's outcome, or 1 for a scenario that it has."""


class Support(Answer):
    """Where a probability or an estimate comes from: the vote, times each correction, times the calibration.

    The factors multiply a scenario's odds, or 1 + an outcome.
    """

    vote: float
    """The voters' answers averaged by their shares; an outcome's in logs."""
    corrections: dict[str, float]
    """For each attribute in which the target differs from the voters, and each telling “word”; largest first."""
    calibration: float
    """Draws a vote that rests on few cases toward the trend, and makes up for the errors seen in fitting."""
    base: float
    """The same average over all the `recorded` cases of the population, with equal shares."""
    recorded: int
    voters: int
    cases: list[Vote]
    """The voters with the largest shares, up to `top`; for a scenario, of those that have it."""


class Step(Answer):
    """One scenario leading to another, with the share of the vote held by the cases in which it did."""

    first: str
    then: str
    share: float
    cases: list[str]


class Response(Answer):
    """Something that responders did, with the matches in which they did it and those matches' share."""

    action: str
    share: float
    cases: list[str]


class Citation(Answer):
    """A precedent's own words."""

    id: str
    key: str
    name: str | None = None
    source: str | None = None
    quote: str
    page: int | None = None


class CommonFactor(Answer):
    """Something that lay behind `count` of the `of` matches that record any factor."""

    name: str
    count: int
    of: int
    cases: list[Citation]


class Suggestion(Answer):
    """An event that the text may describe, with the matches that had it."""

    name: str
    cases: list[str]


class Population(Answer):
    """The cases that an answer speaks for. Sources differ in what they collect, so their rates do too."""

    cases: int
    scope: str | None = None
    first: str | None = None
    last: str | None = None
    collections: dict[str, int]
    shares: dict[str, float]
    """Each collection's share of the vote."""


class Unknown(Answer):
    name: str
    object: str | None = None


class CountryAnswer(Answer):
    """What a storm may do to one country."""

    country: str
    name: str
    outcomes: dict[str, Estimate]
    people_near: int
    """Within 100 km of the track."""
    wind: float | None = None
    """The strongest that reaches one of its towns, in m/s."""
    own_share: float
    """Of the vote, held by this country's own records."""
    voters: list[Match]
    warnings: list[str]


class CloseTrack(Answer):
    id: str
    key: str
    name: str | None = None
    date: str | None = None
    distance: float
    """The mean distance of the target's track from this one, in km."""


class Stretch(Answer):
    """A piece of a text. One with a `meaning` was understood as that."""

    text: str
    meaning: str | None = None
    stance: str | None = None
    """Stated, ruled out, open, or other ship."""


class Result(Displayed, Answer):
    target: str
    asked: str | None = None
    """The target's key as it was given. Its id may since have become `target`, if another incident had it."""
    understood: list[Stretch] | None = None
    """The typed text that was answered, cut where it was understood."""
    method: str
    kind: Kind
    name: str | None = None
    matches: list[Match]
    """Best first, with ties in id order."""
    scenarios: dict[str, float] | None = None
    predicted: list[str] | None = None
    outcomes: dict[str, Estimate] | None = None
    country: str | None = None
    """Whose `outcomes` these are."""
    countries: list[CountryAnswer] | None = None
    """Most exposed first."""
    track: list[Fix] | None = None
    landfalls: list[Landfall] | None = None
    closest_tracks: list[CloseTrack] | None = None
    paths: dict[str, list[tuple[float, float]]] | None = None
    """Latitudes and longitudes of the closest tracks and of the matches, by key."""
    scenario_threshold: float | None = None
    case_threshold: float | None = None
    threshold: float | None = None
    """The probability from which a scenario is `predicted`."""
    known: dict[str, bool] | None = None
    """The scenarios that the target lists (true) or rules out (false). They stand in `scenarios` at 1 or 0."""
    order: list[str] | None = None
    """The predicted scenarios that `steps` link, in their likely order."""
    steps: list[Step] | None = None
    support: dict[str, Support] | None = None
    responses: list[Response] | None = None
    actions: list[Citation] | None = None
    """What responders did, as the matches tell it."""
    factors: list[CommonFactor] | None = None
    """Commonest first."""
    recommendations: list[Citation] | None = None
    suggested: list[Suggestion] | None = None
    """Only where no event was read from the target's text."""
    population: Population | None = None
    ask: Unknown | None = None
    """The unknown attribute that would most change the answer."""
    warnings: list[str] | None = None
    """Reasons to doubt the answer."""
    model: str | None = None
    """The id of the fit that was used."""
    notes: list[str] = Field(default_factory=list)
    run: str | None = None
    """The stored run's id, once the result is written back."""


class Comparison(Displayed, Answer):
    """Two cases side by side. In its parts, the first stands as the target and the second as the precedent."""

    first: str
    second: str
    kind: Kind
    method: str
    score: float
    parts: list[Part] | None = None
    """Under a default method."""
    passage: str | None = None
    words: list[str] | None = None
    """As in a `Match`, of the second case."""
    jaccard: float | None = None
    """Of the scenario types."""
    adjacency: float | None = None
    scenarios: list[ScenarioScore] | None = None
    only_first: list[str] | None = None
    only_second: list[str] | None = None
    attributes: list[AttributeScore] | None = None
    outcomes: list[AttributeScore] | None = None
