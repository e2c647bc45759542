"""The command that runs the workbench and the HTTP API."""

import gc
import os
from contextlib import suppress
from typing import Annotated

from typer import Option

from casegraph.cli.console import progress_bar, say
from casegraph.cli.options import Demo
from casegraph.cli.sources import connect
from casegraph.cli.users import accounts_of
from casegraph.graph.support.garbage import RARELY


def serve(
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Any but a loopback address needs an account, or CASEGRAPH_TOKEN.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="A further name by which clients reach it. Repeatable.")
    ] = None,
    demo: Demo = False,
) -> None:
    """Run the workbench and the HTTP API."""
    from casegraph.web import serving
    from casegraph.web.guard import Access
    from casegraph.web.warming import warm_up

    access = Access(host, allow_host or (), os.environ.get("CASEGRAPH_TOKEN", "").strip() or None, accounts_of(demo))
    with serving.listen(host, port) as listener, connect(demo) as base, suppress(KeyboardInterrupt):
        say("Preparing the base…")
        with progress_bar("Pulling cases") as progress:
            warm_up(base, progress)
        gc.collect()  # Now, and not while someone waits.
        gc.set_threshold(RARELY)  # Unlike the other commands, this one must free what each change leaves behind.
        server = serving.server(base, access)
        say(f"The workbench is at {serving.url_of(listener)} (Ctrl+C stops it).")
        server.run([listener])
