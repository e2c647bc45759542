"""What a worker is sent: a task and a block of work, beside the retriever to do it with."""

from collections.abc import Callable
from typing import TypeAlias, TypeVar

from casegraph.retrieval.retriever import Retriever

Block = TypeVar("Block")
Done = TypeVar("Done")
Task: TypeAlias = Callable[[Retriever, Block], Done]
"""A function at the top of a module. It may be run more than once, and touches no database."""

BLOCKS_AHEAD = 3  # For each worker.
