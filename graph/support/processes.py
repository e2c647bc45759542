"""Worker processes that end with their parent. Loky's neither fork threads nor run the caller's script again."""

import gc
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import loky
import psutil

from casegraph.graph.support.garbage import RARELY

_ENVIRONMENT = {
    "NEO4J_PASSWORD": "",
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",  # Indexes grow as they are first used, which is no leak.
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA")},
}


def affordable_processes() -> int:
    """One for each core, as far as memory allows: each needs about as much as this process."""
    room = psutil.virtual_memory().available // psutil.Process().memory_info().rss
    return max(min(int(loky.cpu_count()), room), 1)


def process_pool(count: int, prepare: Callable[[], object] | None = None) -> Any:
    """An executor, each of whose processes first calls `prepare`. End it with `shutdown(kill_workers=True)`."""
    return loky.ProcessPoolExecutor(count, initializer=_start, initargs=(prepare, os.getpid()), env=_ENVIRONMENT)


def _start(prepare: Callable[[], object] | None, parent: int) -> None:
    gc.set_threshold(RARELY)  # The work makes thousands of small objects, with no cycles among them.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    if prepare:
        prepare()


def _end_with(parent: int) -> None:
    """A parent that is killed cannot dismiss its workers."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)
