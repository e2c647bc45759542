"""Checking a stored base: its cases, and what is wrong with the graph around them."""

from collections import Counter

from casegraph.graph.editing.checking import Checker
from casegraph.graph.editing.findings import Checkup, Flaw
from casegraph.graph.errors import InputError
from casegraph.graph.store.cases.pulling import distinct_pairs, list_cases, pull
from casegraph.graph.store.gateway import Gateway
from casegraph.graph.store.terms import read_vocabulary
from casegraph.graph.support.progress import Progress

_ORPHANS_NAMED = 5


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
    checkup = checker.report(distinct_pairs(gateway))
    return checkup.model_copy(update={"cases": len(listed), "findings": findings + checkup.findings})
