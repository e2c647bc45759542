"""What a worker is sent: a task, a block of work, and the engine to do it with."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeAlias, TypeVar

from casegraph.graph.model.case import KINDS, Kind
from casegraph.graph.model.columns import Columns
from casegraph.retrieval.retriever import Retriever

Block = TypeVar("Block")
Done = TypeVar("Done")
Task: TypeAlias = Callable[[Retriever, Block], Done]
"""A function at the top of a module. It may be run more than once, and touches no database."""

BLOCKS_AHEAD = 3  # For each worker.


class Engine:
    """A retriever over some kinds. It travels as cases, vocabulary and fits, and is indexed where it arrives."""

    def __init__(self, retriever: Retriever, kinds: Sequence[Kind]) -> None:
        self._columns = {
            kind: retriever.precedents(kind).columns if kind in kinds else Columns.from_cases(kind, [])
            for kind in KINDS
        }
        self._vocabulary, self._fits = retriever.vocabulary, dict(retriever.fits)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "retriever"}

    @cached_property
    def retriever(self) -> Retriever:
        retriever = Retriever.from_columns(self._columns, self._vocabulary)
        retriever.fits = self._fits
        return retriever
