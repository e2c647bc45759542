"""Python's garbage collector, kept out of the way of bulk work."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

RARELY = 100_000


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """Cases are many small objects without cycles. At its usual pace, the collector doubles the time to make them."""
    usual = gc.get_threshold()
    if not 0 < usual[0] < RARELY:  # Off, or already slowed by a caller or another thread, which will restore it.
        yield
        return
    gc.set_threshold(RARELY)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
