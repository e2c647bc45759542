"""Running a job's blocks of work: in this process, on every core, or on a Dask cluster."""

import time
from collections.abc import Generator, Sequence
from dataclasses import dataclass

from casegraph.graph.errors import UsageError
from casegraph.graph.model.case import Kind
from casegraph.jobs.blocks import Block, Done, Task
from casegraph.retrieval.retriever import Retriever

_WORTH_SHARING_SECONDS = 3  # A process takes about one to start.


@dataclass(frozen=True)
class Workers:
    count: int | None = None
    """How many processes. By default one for each core, once the job proves long enough to repay starting them."""
    scheduler: str | None = None
    """The address of a Dask scheduler, to use its workers instead."""

    def __post_init__(self) -> None:
        if self.count is not None and self.count < 1:
            raise UsageError(f"workers must be 1 or more, not {self.count}")
        if self.scheduler is not None and (self.count or not self.scheduler.strip()):
            raise UsageError("a scheduler is an address such as tcp://host:8786, and has its own number of workers")

    def check(self) -> None:
        """Fail now if the cluster cannot be reached."""
        if self.scheduler:
            from casegraph.jobs.cluster import connect

            connect(self.scheduler).close()

    def run(
        self, task: Task[Block, Done], retriever: Retriever, kinds: Sequence[Kind], blocks: Sequence[Block]
    ) -> Generator[Done, None, None]:
        """The task's result for each block, in order. The retriever must already hold the fits that are needed."""
        if self.scheduler:
            from casegraph.jobs.cluster import on_cluster

            yield from on_cluster(self.scheduler, task, retriever.only(kinds), blocks)
            return
        done, spent = 0, 0.0
        while done < len(blocks) and self._stays_here(len(blocks) - done, spent / max(done - 1, 1)):
            start = time.perf_counter()
            result = task(retriever, blocks[done])
            if done:  # The first block also builds the indexes.
                spent += time.perf_counter() - start
            done += 1
            yield result
        if done < len(blocks):
            from casegraph.jobs.processes import on_processes

            yield from on_processes(self.count, task, retriever.only(kinds), blocks[done:])

    def _stays_here(self, blocks: int, seconds_each: float) -> bool:
        if self.count:
            return self.count == 1
        return blocks == 1 or blocks * seconds_each < _WORTH_SHARING_SECONDS
