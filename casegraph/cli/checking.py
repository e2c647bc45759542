"""Commands that find faults and duplicates, and merge the duplicates."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from casegraph.cli.console import progress_bar, say, show, table, write_json, write_lines
from casegraph.cli.options import Demo, Json
from casegraph.cli.reviewing import ask
from casegraph.cli.sources import connect
from casegraph.graph.errors import UsageError

if TYPE_CHECKING:
    from rich.console import RenderableType

    from casegraph import Base
    from casegraph.graph.editing.findings import Checkup, Duplicate

_ROWS_SHOWN = 20
_TITLES = {
    "broken": "Broken layers",
    "orphan": "Orphans",
    "contradiction": "Contradictions",
    "type": "Wrong types",
    "range": "Out of range",
    "name": "Near-miss names",
}


def check(
    merge: Annotated[bool, Option("--merge", help="Show each likely duplicate, and ask whether to merge it.")] = False,
    strict: Annotated[bool, Option("--strict", help="Exit with status 1 if anything is found.")] = False,
    json: Json = False,
    demo: Demo = False,
) -> None:
    """Find faults and likely duplicates, and report coverage."""
    if merge and json:
        raise UsageError("--merge asks questions, so it does not go with --json; a script calls `casegraph merge`")
    with connect(demo) as base:
        with progress_bar("Checking") as progress:
            checkup = base.check(progress)
        if merge:
            _offer_merges(base, checkup.duplicates)
        elif json:
            write_lines([checkup.to_json()])
        else:
            show(*_draw(checkup))
    if strict and (checkup.findings or checkup.duplicates):
        raise Exit(1)


def merge(
    keep: Annotated[str, Argument(help="The case that stays, and prevails where the two differ.")],
    other: Annotated[str, Argument(help="Its duplicate, which is deleted.")],
    json: Json = False,
    demo: Demo = False,
) -> None:
    """Make one case of two records of the same event."""
    with connect(demo) as base:
        _merge(base, keep, other, json)


def _merge(base: "Base", keep: str, other: str, json: bool = False) -> None:
    operation, left_out = base.merge(keep, other)
    if json:
        write_json([{"keep": keep, "other": other, "operation": operation, "left_out": left_out}])
    else:
        show(f"Merged {other} into {keep}. `casegraph restore {operation}` undoes that.")
        show(*(f"  Left out, as {keep} says otherwise: {fact}" for fact in left_out))


def _offer_merges(base: "Base", duplicates: list["Duplicate"]) -> None:
    from casegraph.cli.case_views import draw_tree

    gone: set[str] = set()
    with suppress(EOFError):
        for pair in duplicates:
            if gone & {pair.keep, pair.other}:
                continue
            show(*(draw_tree(base.precedent(key), base.vocabulary) for key in (pair.keep, pair.other)))
            question = f"{pair.reason}. Merge into the [1]st or [2]nd, mark as [d]ifferent events, [s]kip or [q]uit?"
            while (answer := ask(question[0].upper() + question[1:]).lower()[:1]) not in ("1", "2", "d", "s", "q"):
                pass
            if answer == "q":
                break
            if answer == "d":
                base.mark_distinct(pair.keep, pair.other)
            elif answer != "s":
                keep, other = (pair.keep, pair.other) if answer == "1" else (pair.other, pair.keep)
                _merge(base, keep, other)
                gone.add(other)
    if not duplicates:
        say("No likely duplicates.")


def _draw(checkup: "Checkup") -> Iterator["RenderableType"]:
    """Coverage comes first, so that what needs attention is still on the screen."""
    from casegraph.views.wording import some

    for kind, attributes in groupby(checkup.attributes, lambda attribute: attribute.kind):
        rows = [
            (a.name, f"{a.cases:,}", f"{a.completeness:.0%}", f"{a.distinct:,}", f"{a.variation:.2f}")
            for a in attributes
        ]
        yield table(["Attribute", "Cases>", "Complete>", "Distinct>", "Variation>"], rows, f"Coverage of {kind}s")
    if checkup.scenarios:
        counts = [(s.name, f"{s.cases:,}", f"{s.unrecorded:,}", "few cases" * s.few) for s in checkup.scenarios]
        yield table(["Scenario", "Cases>", "Unrecorded>", ""], counts, "Coverage of scenarios")
    for problem, title in _TITLES.items():
        found = [(finding.message, some(finding.cases)) for finding in checkup.findings if finding.problem == problem]
        yield from _first_rows(title, ["Finding", "Cases"], found)
    pairs = [(pair.keep, pair.other, pair.reason) for pair in checkup.duplicates]
    yield from _first_rows("Likely duplicates", ["Keep", "Other", "Why"], pairs)
    yield (
        f"Cases: {checkup.cases:,}. Drafts: {checkup.drafts:,}. Faults: {len(checkup.findings):,}. "
        f"Likely duplicates: {len(pairs):,}."
    )
    if pairs:
        yield "`casegraph check --merge` goes through the duplicates; `casegraph merge KEEP OTHER` merges one pair."


def _first_rows(title: str, headers: list[str], rows: Sequence[Sequence[str]]) -> Iterator["RenderableType"]:
    if rows:
        more = f" (the first {_ROWS_SHOWN} of {len(rows):,}; --json gives all)" if len(rows) > _ROWS_SHOWN else ""
        yield table(headers, rows[:_ROWS_SHOWN], title + more)
