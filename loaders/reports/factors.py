"""Which factors a sentence names as causing or worsening an accident."""

from collections.abc import Iterable, Iterator

from casegraph.graph.model.case import Factor
from casegraph.loaders.parsing.chinese import has_chinese
from casegraph.loaders.reports.lexicon import Lexicon
from casegraph.loaders.reports.mentions import Mention, without_exceptions
from casegraph.loaders.reports.passages import Passage
from casegraph.loaders.reports.phrase_index import Scan

# In characters, of which a Chinese one says about as much as four letters.
_SHORTFALL_REACH = 70
_CAUSE_REACH = 90
_UNREAL_REACH = 30
_NEGATION_REACH = 16


class Claim:
    """A sentence, with the words in it that name factors and those that say whether they were causes."""

    def __init__(self, passage: Passage, scan: Scan) -> None:
        self.passage, self._scan = passage, scan
        self._scale = 4 if has_chinese(scan.folded) else 1
        self._cues: dict[str, list[Mention]] = {}

    def _find(self, group: str) -> list[Mention]:
        found = [Mention(*match.span(), phrase.label, []) for phrase, match in self._scan.find(group)]
        return found and without_exceptions(found)

    def cues(self, name: str) -> list[Mention]:
        if name not in self._cues:
            self._cues[name] = self._find(f"cue {name}")
        return self._cues[name]

    def factors(self) -> Iterator[tuple[str, int]]:
        """Each factor with its directness: most in a statement of the cause, and more for a fault named outright."""
        concludes = self.passage.section == "cause" or bool(self.cues("verdict"))
        named = self._find("fault")
        if concludes or self.cues("because") or self.cues("therefore"):
            others = self._find("topic") + self._find("condition")
            named += [span for span in others if concludes or self._is_given_as_cause(span)]
        for span in sorted(named, key=lambda span: span.start) if named and not self.cues("aside") else ():
            family, name, _ = span.label
            if (family != "topic" or self._falls_short(span, concludes)) and not self._is_denied(span, family):
                yield name, 2 * (family == "fault") + 3 * concludes

    def _near(self, cue: str, span: Mention, before: int, after: int) -> list[Mention]:
        """The cues within reach of some words, with no "but" between."""
        return [
            other
            for other in self.cues(cue)
            if span.start - before // self._scale <= other.end
            and other.start <= span.end + after // self._scale
            and not any(
                min(span.end, other.end) <= boundary.start < max(span.start, other.start)
                for boundary in self.cues("boundary")
            )
        ]

    def _preceded(self, cue: str, span: Mention, reach: int) -> bool:
        return any(other.end <= span.start for other in self._near(cue, span, reach, 0))

    def _is_given_as_cause(self, span: Mention) -> bool:
        effects = self._near("therefore", span, 0, _CAUSE_REACH // 2)
        # In "because of A, causing B", B is an effect.
        turn = max((cue.start for cue in self.cues("therefore") if cue.start < span.start), default=-1)
        reasons = self._near("because", span, _CAUSE_REACH, 0)
        linked = any(turn < r.start <= span.start for r in reasons) or any(e.start >= span.end for e in effects)
        return linked and bool(self.cues("mishap"))

    def _falls_short(self, span: Mention, concludes: bool) -> bool:
        reach = _SHORTFALL_REACH if concludes else _SHORTFALL_REACH // 3
        praised = any(praise.start >= span.end for praise in self._near("praise", span, 0, _SHORTFALL_REACH // 2))
        return not praised and bool(self._near("shortfall", span, reach, reach))

    def _is_denied(self, span: Mention, family: str) -> bool:
        if self._near("cleared", span, 2 * _CAUSE_REACH, _CAUSE_REACH):
            return True
        # A topic needs its "not", whereas "not fatigued" denies.
        return family != "topic" and (
            self._preceded("unreal", span, _UNREAL_REACH) or self._preceded("negation", span, _NEGATION_REACH)
        )


def factors_in(claims: Iterable[Claim], whole: list[Claim], lexicon: Lexicon) -> list[Factor]:
    """One of each type, with the sentence that says it most directly, or else first. `whole` is all that was told."""
    best: dict[str, tuple[int, Passage]] = {}
    for claim in claims:
        for name, directness in claim.factors():
            if directness > best.get(name, (-1,))[0]:
                best[name] = directness, claim.passage
    return [
        Factor(type=name, **dict(passage.evidence))
        for name, (_, passage) in best.items()
        if name not in lexicon.tables.cause["cue"] or any(claim.cues(name) for claim in whole)
    ]
