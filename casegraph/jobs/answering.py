"""Many targets at once."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from typing import Any

from casegraph.graph.errors import InputError
from casegraph.graph.model.case import Case
from casegraph.graph.results.answers import Result
from casegraph.graph.support.batching import batches
from casegraph.graph.support.progress import Progress
from casegraph.jobs.workers import Workers
from casegraph.retrieval.filters import Scope
from casegraph.retrieval.methods import METHODS, choose_method
from casegraph.retrieval.query import Options
from casegraph.retrieval.retriever import Retriever

_TARGETS_IN_A_BLOCK = 20


def answer_targets(
    retriever: Retriever,
    targets: Sequence[Case],
    options: Mapping[str, Any],
    workers: Workers,
    on_refusal: Callable[[InputError], None] | None = None,
    progress: Progress | None = None,
) -> Iterator[tuple[Case, Result]]:
    """What `Retriever.retrieve_many` gives, in the same order, with the work shared out."""
    chosen, kinds = Options(**options), list(dict.fromkeys(target.kind for target in targets))
    for kind in kinds:  # Here, or each worker would fit a model of its own.
        if METHODS[choose_method(chosen.method, kind)].fitted:
            retriever.fit(kind, Scope.of(chosen))
    blocks = list(batches(targets, _TARGETS_IN_A_BLOCK))
    with closing(workers.run(partial(_answer_block, options), retriever, kinds, blocks)) as answered:
        answers = (answer for block in answered for answer in block)
        for done, (target, answer) in enumerate(zip(targets, answers, strict=True), 1):
            if isinstance(answer, Result):
                yield target, answer
            elif on_refusal:
                on_refusal(answer)
            else:
                raise answer
            if progress:
                progress(done, len(targets))


def _answer_block(options: Mapping[str, Any], retriever: Retriever, block: Sequence[Case]) -> list[Result | InputError]:
    answers: list[Result | InputError] = []
    for _, result in retriever.retrieve_many(block, answers.append, **options):
        answers.append(result)
    return answers
