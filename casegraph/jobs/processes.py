"""Blocks of work on this machine's cores. Loky's processes neither fork threads nor run the caller's script again."""

import gc
import os
import signal
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

import loky
import psutil

from casegraph.graph.errors import CasegraphError, Remedy
from casegraph.graph.support.batching import submitted_ahead
from casegraph.graph.support.garbage import RARELY
from casegraph.jobs.blocks import BLOCKS_AHEAD, Block, Done, Task
from casegraph.retrieval.retriever import Retriever

_ENVIRONMENT = {
    "NEO4J_PASSWORD": "",
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",  # Indexes grow as they are first used, which is no leak.
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA")},
}

_engine: Retriever


def on_processes(
    count: int | None, task: Task[Block, Done], engine: Retriever, blocks: Sequence[Block]
) -> Iterator[Done]:
    count = min(count or _affordable(), len(blocks))
    pool = loky.ProcessPoolExecutor(count, initializer=_start, initargs=(engine, os.getpid()), env=_ENVIRONMENT)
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


def _affordable() -> int:
    """One for each core, as far as memory allows: each needs about as much as this process."""
    room = psutil.virtual_memory().available // psutil.Process().memory_info().rss
    return max(min(int(loky.cpu_count()), room), 1)


def _start(engine: Retriever, parent: int) -> None:
    global _engine
    _engine = engine
    gc.set_threshold(RARELY)  # An answer is thousands of small objects, with no cycles among them.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A parent that is killed cannot dismiss its workers."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)


def _run(task: Task[Block, Done], block: Block) -> Done:
    return task(_engine, block)
