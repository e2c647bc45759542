"""Blocks of work on a Dask cluster. Its workers get cases and return answers; only this process knows the database."""

import pickle
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from importlib.metadata import version
from typing import Any

from casegraph.graph.errors import CasegraphError, UsageError
from casegraph.graph.support.batching import submitted_ahead
from casegraph.jobs.blocks import BLOCKS_AHEAD, Block, Done, Task
from casegraph.retrieval.retriever import Retriever

CONNECT_SECONDS = 5
WORKERLESS_SECONDS = 60


def on_cluster(address: str, task: Task[Block, Done], engine: Retriever, blocks: Sequence[Block]) -> Iterator[Done]:
    with connect(address) as client:
        from distributed import KilledWorker

        try:
            # Made by a task, the engine can be made again when a worker dies. Scattered data would be lost with it.
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                shared = client.submit(_unpack, pickle.dumps(engine), version("casegraph"), pure=False)

            def submit(block: Block) -> Any:
                return client.submit(_run, shared, pickle.dumps((task, block)), pure=False)

            for future in submitted_ahead(submit, blocks, BLOCKS_AHEAD * max(sum(client.nthreads().values()), 2)):
                yield _result(client, future)
        except (CancelledError, ImportError, KilledWorker, OSError, RuntimeError) as error:
            raise CasegraphError(
                f"The Dask cluster at {address} could not finish the job: {str(error).strip() or 'it was cancelled'}\n"
                "Whatever was stored is whole. Check that the scheduler and workers run, with this release of "
                "casegraph installed, and repeat the command."
            ) from None


def connect(address: str) -> Any:
    try:
        import dask.config
        import distributed
    except ImportError:
        raise CasegraphError("A scheduler needs Dask; install it with: pip install 'casegraph[dask]'") from None
    address = address.strip()
    try:  # A client that is given a bad address hangs as it closes.
        distributed.comm.addressing.get_address_host_port(address)
    except (NotImplementedError, ValueError) as error:
        raise UsageError(f"write the scheduler's address like tcp://host:8786 ({error})") from None
    if address.startswith("tls://") and not dask.config.get("distributed.comm.tls.ca-file"):
        raise UsageError("a tls:// scheduler needs the certificates in Dask's settings, under distributed.comm.tls")
    try:
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, RuntimeError, TypeError, ValueError) as error:
        raise CasegraphError(f"No Dask scheduler answers at {address}: {error}") from None


def _result(client: Any, future: Any) -> Any:
    """Dask itself would wait for ever for a worker to join."""
    while True:
        try:
            return future.result(timeout=WORKERLESS_SECONDS)
        except TimeoutError:
            if not client.nthreads():
                raise RuntimeError("it has no workers.") from None


def _unpack(engine: bytes, release: str) -> Any:
    if version("casegraph") != release:
        raise RuntimeError(f"a worker has casegraph {version('casegraph')}, and this is {release}.")
    return pickle.loads(engine)


def _run(engine: Retriever, work: bytes) -> Any:
    """The work comes pickled, or Dask would search it for references to other tasks."""
    task, block = pickle.loads(work)
    return task(engine, block)
