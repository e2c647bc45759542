"""Commands that show the product on its examples."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from casegraph.cli.console import say, show, text, write_lines
from casegraph.cli.database import sign_in
from casegraph.cli.options import Json
from casegraph.cli.sources import connect

if TYPE_CHECKING:
    from rich.console import RenderableType

    from casegraph import Case, Result, Vocabulary

_PRECEDENTS_SHOWN = 3


def demo(json: Json = False) -> None:
    """Answer the papers' examples, a forecast track and a first report, in a base of their own."""
    from casegraph.demo import run_demo

    with connect(demo=True) as base:
        answers = list(run_demo(base))
        write_lines(result.to_json() for _, result in answers) if json else show(*_tour(answers, base.vocabulary))
    tell = say if json else show
    tell("The typhoons, ORKO and Mariano Perez IX are the papers'. Accidents marked (invented) never happened.")
    tell("The results are in the demo's graph. Explore them with `casegraph browse --demo`, or:")
    tell(f"  Open Neo4j Browser at {base.address.browser_url or '(it could not be downloaded)'}")
    tell(f"  {sign_in(base.address)}")
    tell('Ask for yourself: casegraph retrieve --demo --text "Tanker on fire after a collision in fog"')
    tell("The server keeps running. Stop it with `casegraph server stop --demo`.")


def _tour(answers: Sequence[tuple["Case", "Result"]], vocabulary: "Vocabulary") -> Iterator["RenderableType"]:
    from casegraph.cli.answers import draw_answer, draw_marked, outlook
    from casegraph.cli.results import draw_matches
    from casegraph.views.advice import Advice
    from casegraph.views.marking import marked_report

    def draw(result: "Result") -> Iterator["RenderableType"]:
        yield from draw_answer(result)
        yield draw_matches(result, _PRECEDENTS_SHOWN)

    gc_paper, gc, cascade_paper, cascade, from_prose = (result for _, result in answers)
    yield text("1/3. The papers' own examples", "bold underline")
    yield f"Closest to typhoon Ragasa, by gc-paper: {', '.join(match.name or match.id for match in gc_paper.matches)}."
    yield from (f"Mariano Perez IX, by {r.method}: {outlook(Advice(r))}." for r in (cascade_paper, cascade))
    yield text("\n2/3. Ragasa's losses, from an invented forecast track", "bold underline")
    yield from draw(gc)
    yield text("3/3. An invented first report, with what was understood in brackets", "bold underline")
    yield draw_marked(marked_report(answers[-1][0], vocabulary))
    yield from draw(from_prose)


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
