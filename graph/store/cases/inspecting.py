"""Checking a stored base: its cases, and what is wrong with the graph around them."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

from casegraph.graph.editing.checking import Checker, duplicates_in
from casegraph.graph.editing.findings import Checkup, Flaw
from casegraph.graph.errors import InputError, Problem, Remedy
from casegraph.graph.model.case import KINDS, Case
from casegraph.graph.model.columns import Columns
from casegraph.graph.store.cases.pulling import list_cases, pull, pull_columns
from casegraph.graph.store.gateway import Gateway
from casegraph.graph.store.terms import read_vocabulary
from casegraph.graph.support.progress import Progress
from casegraph.graph.vocabulary import Vocabulary

_ORPHANS_NAMED = 5
_TWINS_NAMED = 5


def check_base(gateway: Gateway, progress: Progress | None = None) -> Checkup:
    vocabulary, problems = gateway.reading(read_vocabulary)
    findings = [Flaw(problem="broken", message=str(problem)) for problem in problems]
    listed = list_cases(gateway)
    findings += [
        Flaw(problem="broken", message=f"{count} cases have this id and collection", cases=[key])
        for key, count in Counter(case.key for case in listed).items()
        if count > 1
    ]
    checker, done = Checker(vocabulary), 0
    keys = {case.node: case.key for case in listed}
    for batch in pull(gateway, list(keys)):
        cases = []
        for stored in batch:
            try:
                cases.append(vocabulary.normalise(stored.whole()))
            except InputError as error:
                messages = (f"{p.field}: {p.message}" if p.field else p.message for p in error.problems)
                findings += [Flaw(problem="broken", message=text, cases=[keys[stored.node]]) for text in messages]
        checker.add(cases)
        if progress:
            progress(done := done + len(batch), len(keys))

    findings += [
        Flaw(problem="broken", message=message, cases=sorted(map(str, cases)))
        for message, cases in gateway.read("cases/misplaced_layers")
    ]
    for label, count, names in gateway.read("cases/orphans", named=_ORPHANS_NAMED):
        some = ", ".join(map(repr, names)) + (", …" if count > len(names) else "")
        message = f"{count:,} {label} node{'s belong' if count > 1 else ' belongs'} to no case: {some}"
        findings.append(Flaw(problem="orphan", message=message))
    checkup = checker.report(_distinct_pairs(gateway))
    return checkup.model_copy(update={"cases": len(listed), "findings": findings + checkup.findings})


def twin_notices(gateway: Gateway, vocabulary: Vocabulary, cases: Sequence[Case]) -> list[Problem]:
    """Which of the cases that are about to be stored are of one event, with each other or with a stored case."""
    if not cases:
        return []
    keys = {case.key for case in cases}
    near = gateway.read("history/near_in_time", **_times_and_names(cases))[0]["cases"]
    nodes = [node for node, key in near if key not in keys]
    stored = [columns for batch in pull_columns(gateway, nodes, vocabulary) for columns in batch.columns]
    pairs, distinct = [], _distinct_pairs(gateway)
    for kind in KINDS:
        if columns := Columns.from_cases(kind, (case for case in cases if case.kind == kind)):
            columns = replace(columns.extended([part for part in stored if part.kind == kind]), distinct=distinct)
            pairs += [pair for pair in duplicates_in(columns) if keys & {pair.keep, pair.other}]
    if not pairs:
        return []
    some = "; ".join(f"{pair.keep} and {pair.other} ({pair.reason})" for pair in pairs[:_TWINS_NAMED])
    more = f"; and {len(pairs) - _TWINS_NAMED:,} more" * (len(pairs) > _TWINS_NAMED)
    message = f"twins, which are probably of the same event and so share one vote: {some}{more}"
    return [Problem(message, remedies=(Remedy("merge them or mark them as different", "merge", command="check"),))]


def _times_and_names(cases: Sequence[Case]) -> dict[str, list[str]]:
    dates = {(case.date or "")[:10] for case in cases if case.kind == "accident"} - {""}
    days = {text[:7] for text in dates}  # A case dated to a month is found under that.
    for day in (date.fromisoformat(text) for text in dates if len(text) == len("2024-12-02")):
        with suppress(OverflowError):
            days.update((day + timedelta(step)).isoformat() for step in (0, 1, -1))
    return {
        "days": list(days),
        "months": [text for text in dates if len(text) == len("2024-12")],
        "seasons": list({case.date[:4] for case in cases if case.kind == "typhoon" and case.date}),
        "names": list({case.name for case in cases if case.name}),
    }


def _distinct_pairs(gateway: Gateway) -> frozenset[frozenset[str]]:
    return frozenset(map(frozenset, gateway.read("history/distinct_pairs")))
