"""What a lexicon's files hold."""

from typing import Literal, Self

from pydantic import Field, model_validator

from casegraph.graph.model.case import Name
from casegraph.graph.model.values import Record

Section = Literal[
    "account", "facts", "background", "analysis", "cause", "lessons", "recommendations", "response", "skipped"
]


class Entry(Record):
    phrases: list[str] = Field(default_factory=list)
    unless: list[str] = Field(default_factory=list)
    """A match that overlaps one of these does not count."""
    denials: list[str] = Field(default_factory=list)
    """Phrases that say it did not happen without a word such as "no"."""


class Event(Entry):
    scenario: Name | None = None
    kind: Name | None = None
    """The "Event kind" of an accident that starts this way."""
    hazard: Name | None = None
    acts_on: Name = "vulnerable/Vessel"
    precedes: list[Name] = Field(default_factory=list)
    yields_to: list[Name] = Field(default_factory=list)
    """After one of these events, the phrases are taken to refer to it."""
    needs_harm: bool = False
    tentative: bool = False
    """It only suggests its scenario, as smoke does a fire, so any denial of that outweighs it."""
    gravity: int = 1
    """Of the ships in a first report, the one with the gravest event is its subject."""

    @property
    def outcome(self) -> str:
        """Events with the same outcome are one happening."""
        return self.scenario or self.kind or ""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not (self.scenario or self.kind):
            raise ValueError("an event needs a scenario, or at least a kind")
        return self


class Tables(Record):
    lists: dict[str, list[str]]
    units: dict[str, dict[str, float]]
    abbreviations: dict[str, str] = Field(default_factory=dict)
    acts_on: dict[str, Name]
    heading: dict[Section, Entry]
    field: dict[str, Entry]
    marker: dict[str, Entry]
    event: dict[str, Event]
    harm: dict[Literal["dead", "bodies", "missing", "injured", "seriously injured", "anyone", "leakage"], Entry]
    number: dict[str, Entry]
    typhoon: dict[str, Entry]
    term: dict[str, dict[str, Entry]]
    cause: dict[Literal["fault", "topic", "condition", "cue"], dict[str, Entry]] = Field(default_factory=dict)
