"""Commands that move cases in and out."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from casegraph.cli.console import progress_bar, say, write_lines
from casegraph.cli.fetching import local_paths
from casegraph.cli.load_reports import prepare_after, report_load
from casegraph.cli.options import AlwaysJson, Demo, Json, ReadingOptions, with_groups
from casegraph.cli.sources import connect, read_files, require_paths
from casegraph.graph.errors import CasegraphError

Paths = Annotated[list[str], Argument(metavar="PATH...", help="Files, folders or web addresses.")]


@with_groups
def read(sources: Paths, reading: ReadingOptions, _json: AlwaysJson = False) -> None:
    """Turn files into cases, as JSON Lines. Needs no database."""
    from casegraph.files import json_lines

    cases = read_files(local_paths(sources), **reading.given())
    write_lines(json_lines(cases, cases.vocabulary))


@with_groups
def load(
    sources: Paths,
    reading: ReadingOptions,
    join: Annotated[bool, Option("--join", help="Add the rows to the stored storms that they name.")] = False,
    replace: Annotated[
        bool, Option("--replace", help="Overwrite corrections, and other cases with these ids.")
    ] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Show what would be stored, and store nothing.")] = False,
    json: Json = False,
    demo: Demo = False,
) -> None:
    """Read files and store their cases."""
    require_paths(paths := local_paths(sources))
    with connect(demo) as base:
        if join:
            cases = read_files(paths, vocabulary=base.vocabulary, **reading.given())
            report = base.join(cases, replace=replace, dry_run=dry_run)
        else:
            with progress_bar("Reading and storing") as progress:
                report, cases = base.load_files(
                    *paths, replace=replace, dry_run=dry_run, progress=progress, **reading.given()
                )
        report_load(report, cases, dry_run, json, join)
        prepare_after(report, base)


@with_groups
def mapping(
    path: Annotated[Path, Argument(metavar="FILE", help="A table, one row a case.")], reading: ReadingOptions
) -> None:
    """Suggest what a table's columns mean, for --mapping."""
    from casegraph.files import read_options
    from casegraph.loaders.tables import suggest_mapping

    require_paths([path])
    write_lines([suggest_mapping(path, read_options(**reading.given())).rstrip()])


def template(
    layout: Annotated[
        Literal["typhoons", "accidents", "scenarios"] | None,
        Argument(help="One row a typhoon, one row an accident, or one row an attribute of a scenario. Default: all."),
    ] = None,
    output: Annotated[Path, Option("--output", "-o", help="A folder, or for one layout an .xlsx file.")] = Path(),
) -> None:
    """Write blank workbooks to fill in and load."""
    from casegraph.graph.vocabulary import builtin_vocabulary
    from casegraph.loaders.tables import LAYOUTS, write_template

    is_file = layout and output.suffix.lower() == ".xlsx"
    paths = {name: output if is_file else output / f"{name}.xlsx" for name in ([layout] if layout else LAYOUTS)}
    if taken := [str(path) for path in paths.values() if path.exists()]:
        raise CasegraphError(f"{', '.join(taken)} already exists; move it, or choose another place with --output")
    for name, path in paths.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_template(path, name, builtin_vocabulary())
        say(f"Wrote {path}")
