"""Many cases in, and many cases out."""

from collections.abc import Iterable, Iterator, Sequence

from casegraph.base.changing import changing, store_revisions
from casegraph.graph.errors import InputError, Problem
from casegraph.graph.model.case import Case, Kind
from casegraph.graph.model.cases import Cases
from casegraph.graph.store import terms
from casegraph.graph.store.cases.pulling import list_cases, pull
from casegraph.graph.store.gateway import Gateway
from casegraph.graph.store.history.loading import LoadReport, load_cases
from casegraph.graph.support.garbage import collecting_rarely
from casegraph.graph.support.progress import Progress
from casegraph.graph.vocabulary import Vocabulary


@collecting_rarely()
def load(
    gateway: Gateway, known: Vocabulary, cases: Iterable[Case], replace: bool, dry_run: bool, progress: Progress | None
) -> LoadReport:
    extension = cases.vocabulary if isinstance(cases, Cases) else None
    vocabulary = known.extended(extension) if extension else known
    distinct = _distinct(vocabulary.normalise(case).as_precedent() for case in cases)
    if dry_run:
        return load_cases(gateway, distinct, replace, dry_run, progress)
    with changing(gateway):
        report = load_cases(gateway, distinct, replace, dry_run, progress)
        if extension and vocabulary.model_dump() != known.model_dump():
            gateway.writing(lambda transaction: terms.extend_vocabulary(transaction, extension))
        return report


def join(gateway: Gateway, rows: Sequence[Case], replace: bool, dry_run: bool) -> LoadReport:
    from casegraph.loaders.tracks.joining import join_storms

    storms = {case.key: case for case in stored_cases(gateway, "typhoon")}
    if not storms:
        raise InputError([Problem("the base holds no storms to join; load the best tracks first")])
    joined = join_storms(rows, list(storms.values()), replace=replace)
    report = LoadReport(changed=len(joined.cases), kept=len(rows) - joined.matched, notices=joined.problems)
    if joined.cases and not dry_run:
        report.operation = store_revisions(gateway, [(storms[case.key], case) for case in joined.cases], "joined")
    return report


def stored_cases(gateway: Gateway, kind: Kind | None, progress: Progress | None = None) -> Iterator[Case]:
    nodes = [case.node for case in list_cases(gateway) if kind is None or case.key.startswith(f"{kind}/")]
    problems: list[Problem] = []
    done = 0
    for batch in pull(gateway, nodes):
        yield from (stored.case for stored in batch if stored.case)
        problems += [problem for stored in batch for problem in stored.problems]
        if progress:
            progress(done := done + len(batch), len(nodes))
    if problems:
        raise InputError(problems)


def _distinct(cases: Iterable[Case]) -> list[Case]:
    """Identical repeats are one case; different ones under one id are an error."""
    by_key: dict[str, Case] = {}
    problems = [
        Problem("given twice, with different content", place=f"case {case.id}", field="id")
        for case in cases
        if (first := by_key.setdefault(case.key, case)) is not case and first.digest() != case.digest()
    ]
    if problems:
        raise InputError(problems)
    return list(by_key.values())
