"""The command line. Commands import what they need when they run, so that `--help` answers at once."""

import atexit
import gc
import sys
from typing import Annotated

import typer

from casegraph.cli import (
    cases,
    checking,
    database,
    demo,
    evaluate,
    exploring,
    exporting,
    fetching,
    history,
    jobs,
    retrieving,
    reviewing,
    serve,
    tune,
    users,
)
from casegraph.cli.console import complain, start_output, write_lines
from casegraph.graph.errors import CasegraphError, UsageError
from casegraph.graph.support.garbage import RARELY

app = typer.Typer(
    help="Case-based reasoning for maritime accidents and typhoons, on Neo4j.",
    no_args_is_help=True,
    add_completion=False,
    context_settings={"max_content_width": 120},
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _tell_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        write_lines([f"casegraph {version('casegraph')}"])
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_tell_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


for command in (
    demo.demo,
    demo.examples,
    fetching.fetch,
    cases.read,
    cases.load,
    cases.mapping,
    cases.template,
    retrieving.retrieve,
    retrieving.compare,
    jobs.link,
    tune.tune,
    evaluate.evaluate,
    reviewing.show,
    reviewing.review,
    reviewing.retain,
    history.history,
    history.restore,
    history.delete,
    checking.check,
    checking.merge,
    history.backup,
    exporting.export,
    exploring.graphml,
    exploring.cypher,
    exploring.browse,
    serve.serve,
):
    app.command()(command)
app.add_typer(jobs.runs, name="runs")
app.add_typer(users.users, name="users")
app.add_typer(database.server, name="server")


def main(arguments: list[str] | None = None) -> None:
    start_output()
    # A command's modules and columns live until it ends. Searching them for cycles took a fifth of a retrieval.
    gc.set_threshold(10 * RARELY)
    atexit.register(gc.freeze)
    try:
        app(arguments, prog_name="casegraph")
    except (CasegraphError, OSError) as error:
        complain(error)
        sys.exit(2 if isinstance(error, UsageError) else 1)
