"""Commands for Neo4j itself."""

from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from casegraph.cli.console import say, show, write_json
from casegraph.cli.options import Demo, Json
from casegraph.cli.sources import home_of

if TYPE_CHECKING:
    from casegraph.graph.server import Address, ManagedServer

server = Typer(help="Start, stop or look at the managed Neo4j.", no_args_is_help=True)


def sign_in(address: "Address") -> str:
    return f"Sign in to {address.uri} as {address.username}, with the password in {address.password_file}"


@server.command()
def start(demo: Demo = False, json: Json = False) -> None:
    """Start it, downloading Neo4j if need be."""
    _report([(demo, _managed(demo).start())], json)


@server.command()
def stop(demo: Annotated[bool, Option("--demo", help="Stop only the demo's server.")] = False) -> None:
    """Stop it, and the demo's. The cases stay on disk."""
    stopped = [is_demo for is_demo in ([True] if demo else [False, True]) if _managed(is_demo).stop()]
    say("\n".join(f"Stopped {_title(is_demo)}." for is_demo in stopped) or "No server was running.")


@server.command()
def status(demo: Demo = False, json: Json = False) -> None:
    """Say whether it runs, and where."""
    states = [(demo, _managed(demo).status())]
    if not (demo or json) and (running := _managed(True).status()):
        states.append((True, running))
    _report(states, json)


def _managed(demo: bool) -> "ManagedServer":
    from casegraph.graph.server import ManagedServer
    from casegraph.graph.settings import Settings

    return ManagedServer(home_of(demo), Settings.from_environment())


def _title(demo: bool) -> str:
    return "the demo's Neo4j" if demo else "the managed Neo4j"


def _report(states: list[tuple[bool, "Address | None"]], json: bool) -> None:
    for demo, address in states:
        if json and address:
            place = {name: getattr(address, name) for name in ("uri", "browser_url", "username", "pid")}
            write_json([{"running": True, **place, "password_file": str(address.password_file)}])
        elif json:
            write_json([{"running": False}])
        elif address:
            show(f"Running: {_title(demo)}, process {address.pid}.")
            show(f"Browser: {address.browser_url or 'not available'}", sign_in(address))
        else:
            show(f"Not running: {_title(demo)}.")
