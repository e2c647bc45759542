"""Many cases in, and many cases out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext

from casegraph.base.changing import changing
from casegraph.base.ties import tie_to_stored
from casegraph.base.units import refuse_changed_units
from casegraph.files import read_options
from casegraph.graph.errors import InputError, Problem, Remedy
from casegraph.graph.model.case import Case, Kind
from casegraph.graph.model.cases import Cases, Exported
from casegraph.graph.store import terms
from casegraph.graph.store.cases.decoding import Stored
from casegraph.graph.store.cases.pulling import list_cases, pull
from casegraph.graph.store.gateway import Gateway
from casegraph.graph.store.history.holders import pull_holders, under_key
from casegraph.graph.store.history.loading import LoadReport, load_cases
from casegraph.graph.store.history.placing import Join, file_of
from casegraph.graph.store.history.revising import revise_cases
from casegraph.graph.store.history.versions import Operation
from casegraph.graph.support.garbage import collecting_rarely
from casegraph.graph.support.progress import Progress
from casegraph.graph.vocabulary import Vocabulary


@collecting_rarely()
def load(
    gateway: Gateway, known: Vocabulary, cases: Iterable[Case], replace: bool, dry_run: bool, progress: Progress | None
) -> LoadReport:
    extension = cases.vocabulary if isinstance(cases, Cases) else None
    if extension:
        refuse_changed_units(gateway, known, extension)
    vocabulary = known.extended(extension) if extension else known
    distinct = _distinct(vocabulary.normalise(case).as_precedent() for case in cases)
    exported = cases.exported if isinstance(cases, Cases) else {}

    def store() -> LoadReport:
        whole, origins = _with_table_edits(gateway, vocabulary, distinct, exported)
        ties = tie_to_stored(gateway, [case for case in whole if case.key not in origins])
        whole = ties.cases + [case for case in whole if case.key in origins]
        report = load_cases(gateway, vocabulary, whole, origins, _joiner(vocabulary), replace, dry_run, progress)
        report.notices += ties.notices
        if strangers := [case for case in whole if case.key in exported and case.key not in origins]:
            report.notices.append(_no_backup(strangers))
        return _with_revisions(gateway, report, ties.revisions, "loaded", dry_run)

    if dry_run:
        return store()
    with changing(gateway):
        report = store()
        if extension and vocabulary.model_dump() != known.model_dump():
            gateway.writing(lambda transaction: terms.extend_vocabulary(transaction, extension))
        return report


def _no_backup(rows: Sequence[Case]) -> Problem:
    message = (
        f"this base never held {len(rows):,} of the exported cases, and a spreadsheet is no backup: it lacks their "
        "history, the quotations behind their values, and the marks of what was corrected or read by machine"
    )
    return Problem(message, file_of(rows[0]), remedies=(Remedy("move a whole base", command="backup"),))


def _with_revisions(
    gateway: Gateway, report: LoadReport, revisions: Sequence[tuple[Case, Case | None]], action: str, dry_run: bool
) -> LoadReport:
    """Change other stored cases as part of a load, so that one undo takes back both."""
    report.changed += len(revisions)
    if revisions and not dry_run:
        operation = Operation(action, report.operation) if report.operation else Operation(action)
        report.operation = revise_cases(gateway, revisions, operation)
    return report


def _with_table_edits(
    gateway: Gateway, vocabulary: Vocabulary, cases: list[Case], exported: Mapping[str, Exported]
) -> tuple[list[Case], dict[str, Exported]]:
    """A row of an exported spreadsheet stands for the case that was exported, with any edits."""
    origins = {key: origin for key, origin in exported.items() if not origin.digest}
    rows = [case for case in cases if case.key in exported and case.key not in origins]
    if not rows:
        return cases, origins
    from casegraph.interchange.edited_tables import edited

    holders = pull_holders(gateway, (row.key for row in rows))
    originals = {
        row.key: original
        for row in rows
        if row.key in holders and (original := holders[row.key].exported_as(row, exported[row.key].digest))
    }
    whole = {
        case.key: case
        for case in edited([row for row in rows if row.key in originals], originals, exported, vocabulary)
    }
    origins |= {key: Exported(basis=original) for key, original in originals.items()}
    return [whole.get(case.key, case) for case in cases], origins


def _joiner(vocabulary: Vocabulary) -> Join:
    options = read_options(vocabulary=vocabulary)

    def join(earlier: Case, later: Case) -> Case | None:
        if not (later.source and later.source.publisher):
            return None
        from casegraph.loaders.agencies import joined

        if earlier.date and not later.date and earlier.id == later.id:
            earlier = earlier.model_copy(update={"id": ""})  # It got its date from a row with another id.
        whole = joined(earlier, later, options)
        return whole and vocabulary.normalise(whole).as_precedent()

    return join


def join(gateway: Gateway, rows: Sequence[Case], replace: bool, dry_run: bool) -> LoadReport:
    from casegraph.loaders.tracks.joining import join_storms

    storms = {case.key: case for case in stored_cases(gateway, "typhoon")}
    if not storms:
        raise InputError([Problem("the base holds no storms to join; load the best tracks first")])
    joined = join_storms(rows, list(storms.values()), replace=replace)
    with nullcontext() if dry_run else changing(gateway):
        vocabulary, _ = terms.stored_vocabulary(gateway)
        report = load_cases(gateway, vocabulary, joined.added, {}, _joiner(vocabulary), replace, dry_run)
        report.kept += len(rows) - joined.matched
        report.notices += joined.problems
        return _with_revisions(gateway, report, [(storms[case.key], case) for case in joined.cases], "joined", dry_run)


def stored_cases(gateway: Gateway, kind: Kind | None, progress: Progress | None = None) -> Iterator[Case]:
    return (stored.whole() for batch in _stored(gateway, kind, progress) for stored in batch)


def exported_cases(
    gateway: Gateway, kind: Kind | None, progress: Progress | None = None
) -> Iterator[Case | tuple[Case, Exported]]:
    """Each that is not as its source gave it comes with what that gave, under the source's id."""
    renamed = {key: was for was, keys in gateway.read("history/former_keys") for key in keys}
    for batch in _stored(gateway, kind, progress):
        changed = [s.key for s in batch if s.key in renamed or s.whole().digest() != s.properties.get("hash")]
        holders = pull_holders(gateway, changed)
        for stored in batch:
            if holder := holders.get(stored.key):
                loaded = holder.loaded and under_key(holder.loaded, renamed.get(stored.key, stored.key))
                yield stored.whole(), Exported(loaded)
            else:
                yield stored.whole()


def _stored(gateway: Gateway, kind: Kind | None, progress: Progress | None) -> Iterator[list[Stored]]:
    """Any that an edit has broken are reported at the end."""
    nodes = [case.node for case in list_cases(gateway) if kind is None or case.key.startswith(f"{kind}/")]
    problems: list[Problem] = []
    done = 0
    for batch in pull(gateway, nodes):
        yield [stored for stored in batch if stored.case]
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
