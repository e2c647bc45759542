"""Commands that show the product on its examples."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from casegraph.cli.console import say, show, table, text, write_lines
from casegraph.cli.options import Json
from casegraph.cli.sources import connect

if TYPE_CHECKING:
    from rich.console import RenderableType

    from casegraph import Result

_LOSSES_SHOWN = ("Deaths", "Affected people", "Direct economic loss")


def demo(json: Json = False) -> None:
    """Try it on examples, in a base of their own."""
    from casegraph.demo import run_demo

    with connect(demo=True) as base:
        results = list(run_demo(base))
    write_lines(result.to_json() for result in results) if json else show(*_tour(*results))
    tell = say if json else show
    tell('Ask for yourself:  casegraph retrieve --demo --text "Tanker on fire after a collision in fog"')
    tell("The workbench:     casegraph serve --demo")
    tell(f"The graph:         casegraph browse --demo, or {base.address.browser_url or '(Browser is missing)'}")
    tell("When you are done: casegraph server stop")


def _tour(
    gc_paper: "Result", storm: "Result", cascade_paper: "Result", cascade: "Result", report: "Result"
) -> Iterator["RenderableType"]:
    from casegraph.cli.answers import draw_marked, outlook
    from casegraph.cli.results import draw_matches, label
    from casegraph.views.advice import Advice
    from casegraph.views.storms import landfall_words

    yield text("1/3. The papers' own examples", "bold underline")
    yield f"Closest to typhoon Ragasa, by gc-paper: {', '.join(map(label, gc_paper.matches))}."
    yield from (f"Mariano Perez IX, by {r.method}: {outlook(Advice(r))}." for r in (cascade_paper, cascade))

    yield text("\n2/3. Ragasa's losses, from an invented forecast track and the paper's typhoons", "bold underline")
    yield from (text(f"Landfall {landfall_words(landfall)}") for landfall in storm.landfalls or ())
    losses = [(part.name, part.estimate, part.bounds) for part in Advice(storm).ranges if part.name in _LOSSES_SHOWN]
    yield table(["Outcome", "Estimate>", "80% range>"], losses)

    yield text("3/3. An invented first report, with what was understood in brackets", "bold underline")
    yield draw_marked(report.understood or ())
    yield text(f"Predicted: {outlook(Advice(report))}", "bold")
    yield text("The demo's accidents are few and invented, so its chances only show the form of an answer.\n", "yellow")
    yield draw_matches(report, 1)


def examples(folder: Annotated[Path, Argument(metavar="FOLDER", help="Where to put them.")]) -> None:
    """Copy the example files to a folder. Files that are already there stay as they are."""
    from casegraph.files import EXAMPLES

    for example in filter(Path.is_file, sorted(EXAMPLES.rglob("*"))):
        if (copy := folder / example.relative_to(EXAMPLES)).exists():
            say(f"Kept {copy}")
        else:
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(example, copy)
    say(f"The examples are in {folder}. The accidents in accidents.jsonl and reports are invented.")
