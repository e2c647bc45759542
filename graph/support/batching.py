"""Work in batches."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

_Item = TypeVar("_Item")
_Future = TypeVar("_Future")


def batches(items: Iterable[_Item], size: int, weight: Callable[[_Item], int] | None = None) -> Iterator[list[_Item]]:
    """Each batch ends with the item that brings it to `size` items, or to that weight."""
    batch, held = [], 0
    for item in items:
        batch.append(item)
        held += weight(item) if weight else 1
        if held >= size:
            yield batch
            batch, held = [], 0
    if batch:
        yield batch


def submitted_ahead(submit: Callable[[_Item], _Future], items: Iterable[_Item], ahead: int) -> Iterator[_Future]:
    """Each item's future, in order. Only a few are under way at once, so that results cannot pile up."""
    futures: deque[_Future] = deque()
    for item in items:
        futures.append(submit(item))
        if len(futures) > ahead:
            yield futures.popleft()
    while futures:
        yield futures.popleft()
