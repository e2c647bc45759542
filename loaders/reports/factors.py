"""Which factors a sentence names as causing or worsening an accident."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from casegraph.graph.model.case import Factor
from casegraph.loaders.parsing.chinese import simplified
from casegraph.loaders.reports.lexicon import Label, Lexicon
from casegraph.loaders.reports.passages import CHINESE, Passage, fold_prose

# In characters, of which a Chinese one says about as much as four letters.
_SHORTFALL_REACH = 70
_CAUSE_REACH = 90
_UNREAL_REACH = 30
_NEGATION_REACH = 16


class _Span(NamedTuple):
    start: int
    end: int

    def overlaps(self, other: "_Span") -> bool:
        return self.start < other.end and other.start < self.end


class Claim:
    """A sentence, with the words in it that name factors and those that say whether they were causes."""

    def __init__(self, passage: Passage, lexicon: Lexicon) -> None:
        self.passage = passage
        folded = fold_prose(simplified(passage.text))
        self._scale = 4 if CHINESE.search(folded) else 1
        found: defaultdict[Label, list[_Span]] = defaultdict(list)
        for phrase, match in lexicon.causes.find(folded):
            found[phrase.label].append(_Span(*match.span()))
        self._spans: dict[tuple[str, str], list[_Span]] = {}
        for (family, name, use), spans in found.items():
            if use == "phrases":
                exceptions = found.get(Label(family, name, "unless"), [])
                self._spans[family, name] = [span for span in spans if not any(map(span.overlaps, exceptions))]

    def cues(self, name: str) -> list[_Span]:
        return self._spans.get(("cue", name), [])

    def factors(self) -> Iterator[tuple[str, int]]:
        """Each factor with its directness: most in a statement of the cause, and more for a fault named outright."""
        concludes = self.passage.section == "cause" or bool(self.cues("verdict"))
        for (family, name), spans in self._spans.items() if not self.cues("aside") else ():
            for span in spans if family != "cue" else ():
                if family != "fault" and not (concludes or self._is_given_as_cause(span)):
                    continue
                if (family != "topic" or self._falls_short(span, concludes)) and not self._is_denied(span, family):
                    yield name, 2 * (family == "fault") + 3 * concludes

    def _near(self, cue: str, span: _Span, before: int, after: int) -> list[_Span]:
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

    def _preceded(self, cue: str, span: _Span, reach: int) -> bool:
        return any(other.end <= span.start for other in self._near(cue, span, reach, 0))

    def _is_given_as_cause(self, span: _Span) -> bool:
        effects = self._near("therefore", span, 0, _CAUSE_REACH // 2)
        # In "because of A, causing B", B is an effect.
        turn = max((cue.start for cue in self.cues("therefore") if cue.start < span.start), default=-1)
        reasons = self._near("because", span, _CAUSE_REACH, 0)
        linked = any(turn < r.start <= span.start for r in reasons) or any(e.start >= span.end for e in effects)
        return linked and bool(self.cues("mishap"))

    def _falls_short(self, span: _Span, concludes: bool) -> bool:
        reach = _SHORTFALL_REACH if concludes else _SHORTFALL_REACH // 3
        praised = any(praise.start >= span.end for praise in self._near("praise", span, 0, _SHORTFALL_REACH // 2))
        return not praised and bool(self._near("shortfall", span, reach, reach))

    def _is_denied(self, span: _Span, family: str) -> bool:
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
