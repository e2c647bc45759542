"""Reading many files on all of the machine's cores."""

import pickle
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

_Item = TypeVar("_Item")
_Done = TypeVar("_Done")
BYTES_FOR_A_PROCESS = 1_500_000  # Less is read in about the time that a process takes to start.
# Seconds for which one thread may keep the others waiting. A result comes in pieces, and its sender idles meanwhile.
_SHORT_TURN = 0.0002

_work: Callable[[Any], Any]


def in_parallel(
    work: Callable[[_Item], _Done], items: Sequence[_Item], sizes: Sequence[int]
) -> Iterator[tuple[int, _Done]]:
    """Each item's position and result, as they are done. Items of size 0 are cheap, and stay in this process.

    This process works too, so only part of the results has to be sent between processes.
    """
    count = min(sum(sizes) // BYTES_FOR_A_PROCESS, sum(map(bool, sizes)))
    if count > 1:
        from casegraph.graph.support.processes import affordable_processes, process_pool

        count = min(count, affordable_processes())
    if count <= 1:
        yield from enumerate(map(work, items))
        return

    waiting = sorted((at for at, size in enumerate(sizes) if size), key=sizes.__getitem__)  # The largest goes first.
    own = [at for at, size in enumerate(sizes) if not size]
    done: SimpleQueue[tuple[int, bytes]] = SimpleQueue()

    def arrived() -> Iterator[tuple[int, _Done]]:
        """Unpacked here, so that their sender already has its next item."""
        return ((at, pickle.loads(packed)) for at, packed in (done.get() for _ in range(done.qsize())))

    def taken() -> Iterator[int]:
        with suppress(IndexError):
            while True:
                yield waiting.pop()

    def feed() -> None:
        for at in taken():
            try:
                done.put((at, pool.submit(_run, items[at]).result()))
            except RuntimeError:  # It died, or was shut down. This process does the rest.
                own.append(at)
                return

    pool, usual_turn = process_pool(count - 1, partial(_keep, work)), sys.getswitchinterval()
    with ThreadPoolExecutor(count - 1) as threads:
        try:
            sys.setswitchinterval(_SHORT_TURN)
            feeders = [threads.submit(feed) for _ in range(count - 1)]
            for at in taken():
                yield at, work(items[at])
                yield from arrived()
            for feeder in feeders:
                feeder.result()
        finally:
            sys.setswitchinterval(usual_turn)
            waiting.clear()
            pool.shutdown(kill_workers=True)
    yield from arrived()
    yield from ((at, work(items[at])) for at in own)


def _keep(work: Callable[[Any], Any]) -> None:
    """Sent once, so that what it builds for one item, such as a lexicon, serves for the next."""
    global _work
    _work = work


def _run(item: object) -> bytes:
    return pickle.dumps(_work(item), pickle.HIGHEST_PROTOCOL)
