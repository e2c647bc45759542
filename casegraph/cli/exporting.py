"""The command that writes the cases out."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from casegraph.cli.console import progress_bar, say, write_lines
from casegraph.cli.options import AlwaysJson, Demo, Overwrite
from casegraph.cli.sources import connect
from casegraph.graph.errors import InputError, UsageError


def export(
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write a .jsonl, .xlsx or .csv file instead.")
    ] = None,
    kind: Annotated[Literal["accident", "typhoon"] | None, Option(help="Only the cases of this kind.")] = None,
    overwrite: Overwrite = False,
    demo: Demo = False,
    _json: AlwaysJson = False,
) -> None:
    """Print the base as JSON Lines, or write a spreadsheet."""
    from casegraph.graph.support.new_files import new_file, require_free

    if output:
        if output.suffix.lower() not in (".jsonl", ".xlsx", ".csv"):
            raise UsageError(f"{output}: the name must end in .jsonl, .xlsx or .csv")
        require_free(output, overwrite)
    with connect(demo) as base, progress_bar("Exporting") as progress:
        try:
            if output is None:
                write_lines(base.export(progress, kind))
            elif output.suffix.lower() == ".jsonl":
                with new_file(output, overwrite) as file:
                    file.writelines(f"{line}\n".encode() for line in base.export(progress, kind))
            else:
                from casegraph.interchange.spreadsheets import write_spreadsheet

                cases = list(base.cases(kind, progress))
                if drafts := sum(case.status == "draft" for case in cases):
                    say(f"Left out {drafts:,} drafts, as a table could not mark them; review them, or use .jsonl.")
                write_spreadsheet(output, [c for c in cases if c.status != "draft"], base.vocabulary, overwrite)
                say("A spreadsheet lacks history, quotations and the marks of corrections; `casegraph backup` has all.")
        except InputError:
            if output:
                say(f"{output} was not written. Mend or `casegraph restore` these cases first:")
            raise
    if output:
        say(f"Wrote {output}")
