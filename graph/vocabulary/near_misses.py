"""Names outside the vocabulary that look like slips of the pen. They are pointed out, never renamed."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from casegraph.graph.model.case import ALL_OTHERS, Case
from casegraph.graph.model.values import fold
from casegraph.graph.vocabulary import Entry, Vocabulary

NameKind: TypeAlias = Literal["scenario", "object", "factor", "accident attribute", "typhoon attribute"]
_CLOSE_ENOUGH = 82  # Of 100: one slip in six letters.


@dataclass(frozen=True)
class NearMiss:
    kind: NameKind
    written: str
    known: str

    def __str__(self) -> str:
        return f"the {self.kind} {self.written!r} is not in the vocabulary and stays as written; is it {self.known!r}?"


def names_in(case: Case) -> set[tuple[NameKind, str]]:
    """Every scenario, object, attribute and factor name that a case uses."""
    if case.kind == "typhoon":
        return {("typhoon attribute", name) for name in (*case.attributes, *case.outcomes)}
    scenarios = [scenario.type for scenario in case.scenarios] + case.unrecorded + case.ruled_out
    names: set[tuple[NameKind, str]] = {("scenario", name) for name in scenarios if name != ALL_OTHERS}
    names.update(("factor", factor.type) for factor in case.factors)
    for _, member in case.all_objects():
        names.add(("object", member.name))
        names.update(("accident attribute", name) for name in member.attributes)
    return names


def near_misses(vocabulary: Vocabulary, names: Iterable[tuple[NameKind, str]]) -> list[NearMiss]:
    """One finding for each distinct name that is unknown but close to a known name or alias.

    >>> from casegraph.graph.vocabulary import builtin_vocabulary
    >>> [miss.known for miss in near_misses(builtin_vocabulary(), [("scenario", "Groundng"), ("scenario", "Piracy")])]
    ['Grounding']
    """
    entries: dict[NameKind, Sequence[Entry]] = {
        "scenario": vocabulary.scenarios,
        "object": vocabulary.objects,
        "factor": vocabulary.factors,
        "accident attribute": [entry for entry in vocabulary.attributes if entry.kind == "accident"],
        "typhoon attribute": [entry for entry in vocabulary.attributes if entry.kind == "typhoon"],
    }
    spellings = {
        kind: {fold(spelling): entry.name for entry in known for spelling in entry.spellings}
        for kind, known in entries.items()
    }
    unknown = {(kind, fold(name)): name for kind, name in names if fold(name) not in spellings[kind]}
    return [
        NearMiss(kind, written, spellings[kind][closest])
        for (kind, folded), written in unknown.items()
        if (closest := _closest(folded, list(spellings[kind])))
    ]


def _closest(name: str, spellings: list[str]) -> str | None:
    from rapidfuzz import fuzz, process

    # "Force 12 radius" is no slip for "Force 10 radius".
    alike = [spelling for spelling in spellings if re.findall(r"\d+", spelling) == re.findall(r"\d+", name)]
    found = process.extractOne(name, alike, scorer=fuzz.ratio, score_cutoff=_CLOSE_ENOUGH)
    return found[0] if found else None
