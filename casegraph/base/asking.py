"""Answering targets, and writing the runs back."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from casegraph.base.naming import case_or_target
from casegraph.files import read_text
from casegraph.graph.editing.merging import updated_by
from casegraph.graph.errors import InputError, NotFoundError
from casegraph.graph.model.case import Case
from casegraph.graph.results.answers import Result
from casegraph.graph.store.cases.encoding import TARGET_PREFIX
from casegraph.graph.store.cases.pulling import rekey
from casegraph.graph.store.cases.sharing import follow_edits
from casegraph.graph.store.gateway import Gateway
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
    targets: list[Case],
    options: Mapping[str, Any],
    write: bool,
    update: bool | None,
    crew: Workers,
    on_refusal: Callable[[InputError], None] | None,
    progress: Progress | None,
) -> Iterator[Result]:
    snapshot, retriever = view.snapshot, view.retriever
    left_out = [f"Left out: {problem}" for problem in snapshot.problems]
    batch: dict[str, tuple[Case, Result]] = {}

    def flush() -> list[Result]:
        answers = list(batch.values())
        batch.clear()
        if write and answers:
            rekey(gateway, snapshot.misfiled)
            if not snapshot.followed:
                follow_edits(gateway)
            view.models.write(gateway, retriever.fits)
            write_runs(gateway, answers, options, update)
        else:
            view.models.keep(retriever.fits)
        return [result for _, result in answers]

    for target, result in answer_targets(retriever, targets, options, crew, on_refusal, progress):
        if target.key in batch or len(batch) == _RUNS_IN_A_BATCH:
            yield from flush()
        result.notes += left_out
        batch[target.key] = snapshot.vocabulary.normalise(target), result
    yield from flush()


def incident(gateway: Gateway, text: str, id: str | None, options: ReadKeywords) -> Case:
    with suppress(NotFoundError):
        named = id and case_or_target(gateway, id, options.get("collection"), targets_first=True)
        if named and named.key.startswith(TARGET_PREFIX) and (earlier := named.whole()).id == id:
            later = read_text(text, id, **options | {"kind": options.get("kind") or earlier.kind})
            return updated_by(earlier, later) if later.kind == earlier.kind else later
    return read_text(text, id, **options)
