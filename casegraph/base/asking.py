"""Answering targets, and writing the runs back."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from casegraph.base.naming import case_or_target
from casegraph.files import Told, read_told
from casegraph.graph.editing.merging import updated_by
from casegraph.graph.errors import InputError, NotFoundError
from casegraph.graph.model.case import Case, join_key
from casegraph.graph.results.answers import Result, Stretch
from casegraph.graph.store.cases.encoding import TARGET_PREFIX
from casegraph.graph.store.gateway import Gateway
from casegraph.graph.store.runs.reading import runs_of
from casegraph.graph.store.runs.recording import write_runs
from casegraph.graph.support.progress import Progress
from casegraph.jobs.answering import answer_targets
from casegraph.jobs.workers import Workers
from casegraph.loaders.context import ReadKeywords
from casegraph.mirror import View

_RUNS_IN_A_BATCH = 100


def answer(
    gateway: Gateway,
    view: View,
    asked: list[Told],
    options: Mapping[str, Any],
    write: bool,
    update: bool | None,
    crew: Workers,
    on_refusal: Callable[[InputError], None] | None,
    progress: Progress | None,
) -> Iterator[Result]:
    snapshot, retriever = view.snapshot, view.retriever
    left_out = [f"Left out: {problem}" for problem in snapshot.problems]
    targets, understood = [told.target for told in asked], {told.target.key: told.understood for told in asked}
    batch: dict[str, tuple[Case, Result]] = {}

    def flush() -> list[Result]:
        answers = list(batch.values())
        batch.clear()
        if write and answers:
            view.settle(gateway)
            view.models.write(gateway, retriever.fits)
            write_runs(gateway, answers, options, update)
        else:
            view.models.keep(retriever.fits)
        return [result for _, result in answers]

    for target, result in answer_targets(retriever, targets, options, crew, on_refusal, progress):
        if target.key in batch or len(batch) == _RUNS_IN_A_BATCH:
            yield from flush()
        result.notes += left_out
        result.understood = understood[target.key] or (_understood_before(gateway, target) if update else None)
        batch[target.key] = snapshot.vocabulary.normalise(target), result
    yield from flush()


def incident(gateway: Gateway, text: str, id: str | None, options: ReadKeywords) -> Told:
    earlier = _live_incident(gateway, id, options) if id else None
    if earlier is None:
        return read_told(text, id, **options)
    later = read_told(text, id, **options | {"kind": earlier.kind})
    target = updated_by(earlier, later.target)
    if not earlier.summary or target.summary == later.target.summary:
        return Told(target, later.understood)
    so_far = _understood_before(gateway, earlier) or [Stretch(text=earlier.summary)]
    return Told(target, [*so_far, Stretch(text="\n\n"), *(later.understood or ())])


def _live_incident(gateway: Gateway, id: str, options: ReadKeywords) -> Case | None:
    kind, collection = options.get("kind"), options.get("collection")
    name = join_key(kind, collection, id) if kind and collection else id
    with suppress(NotFoundError):
        named = case_or_target(gateway, name, collection, targets_first=True)
        if named.key.startswith(TARGET_PREFIX) and (case := named.whole()).id == id and kind in (case.kind, None):
            return case
    return None


def _understood_before(gateway: Gateway, target: Case) -> list[Stretch] | None:
    """How the same text was read when it was last asked about. Reading it again could give something else."""
    runs = runs_of(gateway, target.key, 1) if target.summary else []
    return runs[0].result.understood if runs and runs[0].target.summary == target.summary else None
