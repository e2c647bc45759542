"""What the default methods learn from a base. It names no row or code, so it stays valid as cases come and go."""

import hashlib
from collections.abc import Mapping
from typing import Self

from pydantic import AliasChoices, Field

from casegraph.graph.model.case import Kind
from casegraph.graph.model.values import CheckedValue, Record, fold

LAYOUT = "Objects and relations"
"""The name of the weight of an accident's Jaccard × adjacency."""
ACCOUNT = "Words of the account"
"""The name of the weight of an accident's prose."""


class Scale(Record):
    """How one attribute's values compare, and how they bear on each of `Fit.questions`."""

    period: float | None = None
    """For values that go round. Their rank is then their place in the round."""
    knots: list[float] = Field(default_factory=list)
    ranks: list[float] = Field(default_factory=list)
    """For each knot, the share of the stored numbers that lie below it."""
    usual: list[float] = Field(default_factory=list)
    """The stored values' mean similarity to a number of rank 0, of each of `ranks`, and of rank 1."""
    texts: list[CheckedValue] = Field(default_factory=list)
    shares: list[float] = Field(default_factory=list)
    """Among the stored values, of each of the commoner `texts` and then of all other texts."""
    terms: list[str] = Field(default_factory=list)
    """The commoner texts, and their broader terms."""
    profiles: list[list[float]] = Field(default_factory=list)
    """For each term, what tends to follow it. Terms with close profiles are alike."""
    kinship: float = 0
    """The similarity of two different terms with the same profile."""
    centre: list[float] = Field(default_factory=list)
    effects: list[list[float]] = Field(default_factory=list)
    """The trend: a row for each part of the rank and for each term, measured from `centre`."""


class Question(Record):
    """A scenario or an outcome, and how a vote on it becomes an answer. Levels are log odds, or logs of amounts."""

    name: str
    level: float
    """Of an average case."""
    spread: float
    """How far an outcome usually lies from its estimate."""
    restates: bool = False
    """Whether the scenario merely repeats an attribute, as Vessel Fire repeats an initial event of fire."""
    trust: float = 1
    pull: float = 0.6
    heed: float = 0
    shift: float = 0
    """The answer's level is level + trust × (the vote's − level) + pull × the trend's + heed × the words' + shift."""
    below: float = -1.2816
    above: float = 1.2816
    """The ends of the 80% range, in units of the voters' spread."""


class Corpus(Record):
    """What BM25 needs to know of the stored accounts."""

    accounts: int
    length: float
    """Their mean, in words."""
    counts: dict[str, int]
    """How many have each term, if more than one does."""


class Wording(Record):
    """How the terms of a target's text bear on each of `Fit.questions`."""

    terms: list[str]
    table: str
    """Half-precision numbers in base 64, with a row for each term: its size, then its effect on each level."""
    offsets: list[float]
    """The effects of a text with none of the terms."""
    questions: list[Question]
    """As calibrated for targets that have a text."""


class Fit(Record):
    id: str = ""
    kind: Kind
    scope: str = ""
    """The conditions that narrowed the base; empty for all of it."""
    cases: int
    weights: dict[str, float]
    """The GC rule's weight × reliability, from 0 to 1, heaviest first. Named role/object/attribute in accidents."""
    pins: dict[str, float] = Field(default_factory=dict)
    """The weights that a user has set, by the names given."""
    usual_weight: float
    """Of an attribute about which nothing was learned."""
    usual_facts: float
    """How many attributes a stored case has, on average, besides those known only in hindsight."""
    scales: dict[str, Scale]
    """By the folded names of `weights`."""
    questions: list[Question]
    corpus: Corpus | None = None
    wording: Wording | None = None
    rates: dict[str, float] = Field(default_factory=dict)
    """By folded name, each scenario's share among the cases that record it."""
    threshold: float = 0.5
    """The probability from which a scenario is predicted."""
    poor_score: float = 0
    """Nearly every stored case has a precedent that scores above this."""
    recipe: str
    """A hash of the method's version and the vocabulary."""
    fingerprints: list[str] = Field(validation_alias=AliasChoices("fingerprints", "witnesses"))
    """Hashes of a sample of the cases, which show how much the base has changed since. Format 1 says `witnesses`."""
    recorded: dict[str, int]
    """How many cases recorded each attribute, scenario and outcome."""

    def identified(self) -> Self:
        """The fit with a hash of its content as its id."""
        content = self.model_dump_json(exclude={"id"})
        return self.model_copy(update={"id": hashlib.sha256(content.encode()).hexdigest()[:16]})


def pinned(pins: Mapping[str, float], label: str, name: str) -> float | None:
    """A pin on one object's attribute outranks a pin on that attribute wherever it stands.

    >>> pinned({"length": 0.2, "hazard/Other ship/Length": 0}, "vulnerable/Vessel/Length", "Length")
    0.2
    """
    folded = {fold(given): weight for given, weight in pins.items()}
    return folded.get(fold(label), folded.get(fold(name)))
