"""A result, arranged for someone who must act on it. templates/parts/answer.html draws it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from casegraph.graph.geography.countries import country_name
from casegraph.graph.model.values import Value
from casegraph.graph.results.answers import Citation, Estimate, Match, Result, Support, Vote
from casegraph.retrieval.learned.wording import OTHER_WORDS
from casegraph.views.marking import marked_passage
from casegraph.views.wording import amount, case_name, measured, unit_label

_ALWAYS_SHOWN = 6
_WORTH_SHOWING = 0.1
_WATCHED = 3
_DOMINANT_SHARE = 0.5
_MOST_TICKS = 4
_MOVERS_SHOWN = 3
_TELLING = 1.2  # As a factor on the odds.
_TELLING_PART = 0.05


class Chance(NamedTuple):
    name: str
    probability: float
    predicted: bool
    support: Support | None

    @property
    def movers(self) -> str:
        """The attributes and words that most raised or lowered it, beside what the precedents' vote alone says."""
        corrections = dict(self.support.corrections if self.support else {})
        corrections.pop(OTHER_WORDS, None)
        telling = [(_short(name), by) for name, by in corrections.items() if not 1 / _TELLING < by < _TELLING]
        return ", ".join(f"{'↑' if by > 1 else '↓'}\N{NO-BREAK SPACE}{name}" for name, by in telling[:_MOVERS_SHOWN])


@dataclass(frozen=True)
class Range:
    """An outcome on an axis of its own. Outcomes differ by orders of magnitude, so the axis is logarithmic."""

    name: str
    outcome: Estimate
    support: Support | None

    @property
    def is_bounded(self) -> bool:
        """The published methods give one figure and no range."""
        return self.outcome.low < self.outcome.high

    @property
    def estimate(self) -> str:
        return f"{amount(self.outcome.estimate, self.outcome.unit)} {unit_label(self.outcome.unit)}".rstrip()

    @property
    def bounds(self) -> str:
        return " to ".join(amount(end, self.outcome.unit) for end in (self.outcome.low, self.outcome.high))

    @cached_property
    def _span(self) -> tuple[float, float]:
        ends = [self.outcome.low, self.outcome.high, *(vote.value for vote in self.votes)]
        return math.floor(_level(min(ends))), math.floor(_level(max(ends))) + 1

    @property
    def votes(self) -> Sequence[Vote]:
        return self.support.cases if self.support else []

    def place(self, value: float) -> str:
        low, high = self._span
        return f"{(_level(value) - low) / (high - low):.1%}"

    @property
    def ticks(self) -> list[tuple[str, str]]:
        """The place and label of some powers of ten."""
        low, high = map(int, self._span)
        levels = range(low, high + 1, math.ceil((high - low + 1) / _MOST_TICKS))
        values = [math.copysign(10 ** (abs(level) - 1), level) if level else 0 for level in levels]
        return [(self.place(value), amount(value)) for value in values]


def _short(cause: str) -> str:
    """An attribute without its object. A word stands in quotation marks."""
    return cause if cause.startswith("“") else cause.rpartition("/")[2]


def _level(value: float) -> float:
    """0 at 0, 1 at 1, 2 at 10, 3 at 100."""
    return value if abs(value) < 1 else math.copysign(1 + math.log10(abs(value)), value)


@dataclass(frozen=True)
class Advice:
    result: Result

    @property
    def doubt(self) -> str | None:
        """What must be read before the answer itself: that no event was read, or why nothing is predicted."""
        result = self.result
        is_silent = not (result.matches and (result.scenarios or result.outcomes))
        return result.warnings[0] if result.warnings and (result.suggested is not None or is_silent) else None

    @cached_property
    def chances(self) -> list[Chance]:
        """The scenarios that are still open, likeliest first."""
        result = self.result
        return [
            Chance(name, probability, name in (result.predicted or ()), (result.support or {}).get(name))
            for name, probability in sorted((result.scenarios or {}).items(), key=lambda pair: -pair[1])
            if name not in (result.known or {})
        ]

    @property
    def expected(self) -> list[Chance]:
        return [chance for chance in self.chances if chance.predicted]

    @property
    def watched(self) -> list[Chance]:
        """What to name when nothing is likely enough to be predicted."""
        return self.chances[:_WATCHED] if self.gives_probabilities else []

    @property
    def order(self) -> list[str]:
        """Nothing, if it would only repeat what has already happened."""
        order = self.result.order or []
        return order if len(order) > 1 and any(chance.name in order for chance in self.expected) else []

    def having(self, scenario: str) -> list[str]:
        """The ids of the listed precedents in which it happened."""
        return [match.id for match in self.result.matches if any(s.type == scenario for s in match.scenarios or ())]

    @property
    def leading(self) -> int:
        """How many of the chances to show at once."""
        return max(_ALWAYS_SHOWN, sum(c.predicted or c.probability >= _WORTH_SHOWING for c in self.chances))

    @property
    def gives_probabilities(self) -> bool:
        """The published cascade only names scenarios, each at 1, which must not read as certainty."""
        return any(0 < chance.probability < 1 for chance in self.chances)

    @cached_property
    def ranges(self) -> list[Range]:
        support = self.result.support or {}
        return [Range(name, outcome, support.get(name)) for name, outcome in (self.result.outcomes or {}).items()]

    @property
    def lead(self) -> Range | None:
        """The outcome for the headline."""
        return min(self.ranges, key=lambda range: range.name != "Deaths", default=None)

    def known(self, present: bool) -> list[str]:
        return [name for name, state in (self.result.known or {}).items() if state == present]

    @property
    def cautions(self) -> list[str]:
        matches = self.result.matches
        doubtful = {
            "invented": sum(match.invented for match in matches),
            "unchecked drafts": sum(match.status == "draft" for match in matches),
        }
        return [
            *(warning for warning in self.result.warnings or () if warning != self.doubt),
            *(
                f"Few cases are like this one: {case_name(match)} alone has {match.share:.0%} of the vote."
                for match in matches[:1]
                if (match.share or 0) >= _DOMINANT_SHARE and len(matches) > 1
            ),
            *(
                f"Closest precedents that are {doubt}: {number} of {len(matches)}."
                for doubt, number in doubtful.items()
                if number
            ),
        ]

    def responses(self, start: int, stop: int | None = None) -> dict[str, list[tuple[str, list[int]]]]:
        """Some of the responses by their kind, each with the ranks of the precedents in which it was made."""
        kinds: dict[str, list[tuple[str, list[int]]]] = {}
        for response in (self.result.responses or [])[start:stop]:
            kind, _, action = response.action.partition(": ")
            kinds.setdefault(kind, []).append((action, self.ranks(response.cases)))
        return kinds

    def ranks(self, ids: Sequence[str]) -> list[int]:
        return [rank for rank, match in enumerate(self.result.matches, 1) if match.id in ids]

    def source(self, citation: Citation) -> str:
        """Whose words they are: the precedent's rank and name, and where they stand."""
        rank = next((f"#{n} " for n, match in enumerate(self.result.matches, 1) if match.key == citation.key), "")
        parts = rank + (citation.name or citation.id), citation.source, citation.page and f"page {citation.page}"
        return ", ".join(part for part in parts if part)

    passage = staticmethod(marked_passage)

    @staticmethod
    def grounds(match: Match) -> str:
        """What its score is mostly made of, largest first."""
        parts = sorted(match.parts or (), key=lambda part: -part.contribution) if match.score > 0 else []
        shares = ((_short(part.name), part.contribution / match.score) for part in parts)
        return ", ".join(f"{name} {share:.0%}" for name, share in shares if share >= _TELLING_PART)

    @staticmethod
    def particulars(match: Match) -> str:
        """The ship and the toll, as far as they are recorded; or the country whose losses a storm's record gives."""
        size = f"{match.tonnage:,.0f} GT" if match.tonnage else match.length and f"{match.length:.0f} m"
        tolls = (match.dead_or_missing, "dead or missing"), (match.injured, "injured")
        counted = (f"{number:,.0f} {harm}" for number, harm in tolls if number is not None)
        country = match.country and f"in {country_name(match.country)}"
        return ", ".join(part for part in (country, match.ship_type, size, *counted) if part)

    def outcome(self, name: str, value: Value) -> str:
        """A precedent's outcome with its unit, which a name such as "Direct economic loss (USD)" need not repeat."""
        unit = estimate.unit if (estimate := (self.result.outcomes or {}).get(name)) else None
        name = name.removesuffix(f" ({unit})")
        if isinstance(value, int | float) and value >= 1_000:
            return f"{name} {amount(value) if value >= 1e6 else f'{value:,.0f}'} {unit_label(unit)}".rstrip()
        return f"{name} {measured(value, unit)}"
