"""Output. Results go to standard output; progress and messages go to standard error."""

import io
import logging
import re
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from casegraph.graph.errors import CasegraphError, Problem, Remedy
from casegraph.graph.support.progress import Progress

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.table import Table
    from rich.text import Text

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_WIDTH_WHEN_PIPED = 140
_SILENT_SECONDS = 15
_REPEATED_FLAGS = {"scenarios": "scenario NAME", "outcomes": "outcome NAME=VALUE"}


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage() if record.args else record.msg)


def start_output() -> None:
    """UTF-8 whatever the locale, so that an export is the same everywhere."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    logging.getLogger("casegraph").handlers = [_Messages()]
    logging.getLogger("neo4j").setLevel(logging.CRITICAL)  # Its failures reach the user as our own errors.
    logging.getLogger("distributed.client").disabled = True  # So do Dask's, which resets levels when imported.


def printable(text: object) -> str:
    """Users' text must not be able to steer the terminal."""
    return _CONTROL.sub(" ", str(text))


def on_the_command_line(remedy: Remedy) -> str:
    """A remedy as a command or a flag.

    >>> on_the_command_line(Remedy("say which", "date_order", ("dmy", "mdy")))
    'pass --date-order dmy or mdy'
    """
    name = _REPEATED_FLAGS.get(remedy.option, remedy.option).replace("_", "-")
    flag = name and f"--{name} {' or '.join(remedy.values)}".strip()
    return f"run `{f'casegraph {remedy.command} {flag}'.strip()}`" if remedy.command else f"pass {flag}"


def worded(message: object) -> str:
    return message.worded(on_the_command_line) if isinstance(message, Problem | CasegraphError) else str(message)


def say(message: object) -> None:
    print(printable(worded(message)), file=sys.stderr, flush=True)


def complain(error: object) -> None:
    say(f"Error: {worded(error)}")


def write_lines(lines: Iterable[str]) -> None:
    sys.stdout.writelines(f"{line}\n" for line in lines)
    sys.stdout.flush()


def write_json(records: Iterable[object]) -> None:
    from pydantic_core import to_jsonable_python

    from casegraph.views.json_text import json_text

    def other(part: object) -> object:
        return worded(part) if isinstance(part, Problem) else to_jsonable_python(part)

    write_lines(json_text(record, other) for record in records)


def width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else _WIDTH_WHEN_PIPED


def show(*parts: "RenderableType") -> None:
    from rich.console import Console
    from rich.table import Table

    console = Console(markup=False, emoji=False, highlight=False, width=width())
    with console.capture() as drawn:
        for part in parts:
            if isinstance(part, str):
                console.print(printable(part), soft_wrap=True)
            else:
                console.print(part)
            if isinstance(part, Table):
                console.print()
    write_lines(line.rstrip(" ") for line in drawn.get().split("\n")[:-1])  # Tables pad their lines to the full width.


def text(content: object, style: str = "") -> "Text":
    from rich.text import Text

    return Text(printable(content), style)


def table(headers: Iterable[str], rows: Iterable[Iterable[object]], title: str | None = None) -> "Table":
    """A header that ends in > is of a right-aligned column."""
    from rich import box
    from rich.table import Table
    from rich.text import Text

    drawn = Table(
        title=title and text(title, "bold"), title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False
    )
    drawn.padding = (0, 1, 0, 0)  # With the box's own gap, two spaces between columns.
    drawn.min_width = len(title or "")
    for header in headers:
        drawn.add_column(
            text(header.removesuffix(">")), justify="right" if header.endswith(">") else "left", overflow="fold"
        )
    for row in rows:
        drawn.add_row(*(cell if isinstance(cell, Text) else text("" if cell is None else cell) for cell in row))
    return drawn


@contextmanager
def progress_bar(description: str) -> Iterator[Progress]:
    """On a terminal, a bar that leaves no trace, once there is more than one step. In a log, a line now and then."""
    bar, last_told = None, time.monotonic()

    def report(done: int, total: int) -> None:
        nonlocal bar, last_told
        if bar is None and done < total and sys.stderr.isatty():
            from rich import progress
            from rich.console import Console

            columns = *progress.Progress.get_default_columns(), progress.MofNCompleteColumn()
            bar = progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
            bar.add_task(description)
            bar.start()
        if bar is not None:
            bar.update(bar.task_ids[0], completed=done, total=total)
        elif done < total and time.monotonic() - last_told > _SILENT_SECONDS:
            say(f"{description}: {done:,} of {total:,}")
            last_told = time.monotonic()

    try:
        yield report
    finally:
        if bar is not None:
            bar.stop()
