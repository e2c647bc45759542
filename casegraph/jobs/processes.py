"""Blocks of work on this machine's cores."""

from collections.abc import Iterator, Sequence
from functools import partial

import loky

from casegraph.graph.errors import CasegraphError, Remedy
from casegraph.graph.support.batching import submitted_ahead
from casegraph.graph.support.processes import affordable_processes, process_pool
from casegraph.jobs.blocks import BLOCKS_AHEAD, Block, Done, Task
from casegraph.retrieval.retriever import Retriever

_engine: Retriever


def on_processes(
    count: int | None, task: Task[Block, Done], engine: Retriever, blocks: Sequence[Block]
) -> Iterator[Done]:
    count = min(count or affordable_processes(), len(blocks))
    pool = process_pool(count, partial(_keep, engine))
    try:
        for future in submitted_ahead(partial(pool.submit, _run, task), blocks, BLOCKS_AHEAD * count):
            yield future.result()
    except loky.BrokenProcessPool:
        raise CasegraphError(
            "A worker process died, perhaps for lack of memory. What was stored is whole, so the job can be repeated",
            Remedy("use less memory", "workers", ("1",)),
        ) from None
    finally:
        pool.shutdown(kill_workers=True)


def _keep(engine: Retriever) -> None:
    global _engine
    _engine = engine


def _run(task: Task[Block, Done], block: Block) -> Done:
    return task(_engine, block)
