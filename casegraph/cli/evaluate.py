"""The command that measures methods on the base's own cases."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from casegraph.cli.console import progress_bar, say, show, table, text, width, worded, write_lines
from casegraph.cli.options import CaseFiles, Demo, Group, Json, ReadingOptions, Scope, Thresholds, with_groups
from casegraph.cli.sources import Asked, check_report
from casegraph.graph.errors import CasegraphError, UsageError

if TYPE_CHECKING:
    from rich.console import RenderableType

    from casegraph import Retriever
    from casegraph.graph.model.case import Kind
    from casegraph.retrieval.evaluation.results import Evaluation


@dataclass(frozen=True)
class Planning(Group):
    scheme: Annotated[
        Literal["leave-one-out", "k-fold", "by-date"] | None,
        Option(help="How targets are kept apart from their precedents.  [default: leave-one-out]"),
    ] = None
    folds: Annotated[int | None, Option(help="Folds of k-fold, or periods of by-date.  [default: 5]")] = None
    since: Annotated[str | None, Option(metavar="DATE", help="by-date: the date of the first targets.")] = None
    sample: Annotated[int | None, Option(help="The most targets to try; 0 for all.  [default: 1000]")] = None
    seed: Annotated[int | None, Option(help="Draws another sample, other folds and resamples.  [default: 0]")] = None
    by_collection: Annotated[bool, Option("--by-collection", help="Also score each collection's targets.")] = False
    hide: Annotated[
        list[str] | None, Option(metavar="ATTRIBUTE", help="An attribute known only afterwards. Repeatable.")
    ] = None


_ROOM_FOR_INTERVALS = 130


@with_groups
def evaluate(
    *,
    method: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Repeatable. By default: the default method, the published ones and baselines."),
    ] = None,
    planning: Planning,
    targets: Annotated[
        str | None, Option(metavar="TARGET", help="Try the cases in this file, or this stored case, and no others.")
    ] = None,
    scope: Scope,
    cases: CaseFiles = None,
    report: Annotated[Path | None, Option(metavar="FILE.html", help="Also write a page with charts.")] = None,
    json: Json = False,
    demo: Demo = False,
    thresholds: Thresholds,
    reading: ReadingOptions,
) -> None:
    """Measure methods side by side on cases whose ends are known. --kind and --collection narrow the base."""
    from casegraph.graph.model.case import KINDS

    if report:
        check_report(report, cases or [])
    methods = [name.strip() for names in method or () for name in names.split(",")]
    options = planning.given() | scope.given() | thresholds.given()
    if reading.collection and not targets:
        options["where"] = [*(scope.where or ()), f"collection={reading.collection}"]
    kinds = [kind for kind in KINDS if reading.kind in (kind, None)]
    with Asked(cases, reading, demo) as asked:
        if targets:
            options["targets"] = asked.cases(targets)
            kinds = [kind for kind in kinds if any(case.kind == kind for case in options["targets"])] or kinds
    evaluations = _each_kind(asked.retriever, _share_out(asked.retriever, kinds, methods), options)
    if json:
        write_lines(evaluation.to_json() for evaluation in evaluations)
    else:
        show(*(part for evaluation in evaluations for part in _draw(evaluation)))
    if report:
        from casegraph.views import evaluation as page

        report.write_text(page.report(evaluations), encoding="utf-8")
        say(f"Wrote {report}")


def _share_out(retriever: "Retriever", kinds: list["Kind"], methods: list[str]) -> dict["Kind", list[str]]:
    """The kinds that the base holds, each with those of the named methods that serve it."""
    from casegraph.retrieval.methods import METHODS

    if not (held := [kind for kind in kinds if kind in retriever.kinds()]):
        raise CasegraphError(f"the base holds no {'s or '.join(kinds)}s; add some with `casegraph load`")
    offered = [name for name, method in METHODS.items() if method.kind in (*held, None)]
    if unknown := [name for name in methods if name not in offered]:
        raise UsageError(f"{unknown[0]!r} is not a method for {'s or '.join(held)}s; choose from {', '.join(offered)}")
    shared = {kind: [name for name in methods if METHODS[name].kind in (kind, None)] for kind in held}
    # Beside a method for one kind, base-rates is meant for that kind too.
    meant = {METHODS[name].kind for name in methods} - {None}
    return {kind: own for kind, own in shared.items() if kind in meant or not meant}


def _each_kind(retriever: "Retriever", methods: dict["Kind", list[str]], options: dict[str, Any]) -> list["Evaluation"]:
    """A condition or an attribute often suits only one kind, so the other's failure is only mentioned."""
    from casegraph.retrieval.evaluation import run

    evaluations, failures = [], {}
    for kind, own in methods.items():
        try:
            with progress_bar(f"Evaluating {kind}s") as progress:
                evaluations.append(run.evaluate(retriever, kind, own, progress=progress, **options))
        except CasegraphError as error:
            failures[kind] = error
    if not evaluations:
        raise next(iter(failures.values()))
    for kind, failure in failures.items():
        say(f"The {kind}s are left out: {worded(failure)}")
    return evaluations


def _draw(evaluation: "Evaluation") -> Iterator["RenderableType"]:
    from casegraph.views.evaluation_tables import breakdowns, headline, overviews, paper_tables

    yield text(headline(evaluation), "bold underline")
    yield from (text(note, "yellow") for note in evaluation.notes)
    yield text(f"Targets showed only: {', '.join(evaluation.shown) or 'their objects'}.")
    yield ""
    gap = " " if width() >= _ROOM_FOR_INTERVALS else "\n"
    for own in (*overviews(evaluation), *breakdowns(evaluation.overall.methods[0]), *paper_tables(evaluation.overall)):
        first, *others = own.header
        rows = [[f"{cell.text}{gap}({cell.detail})" if cell.detail else cell.text for cell in row] for row in own.rows]
        yield text(own.title, "bold")
        if own.caption:
            yield text(own.caption, "dim")
        drawn = table([first, *(f"{name}>" for name in others)], rows)
        drawn.columns[0].no_wrap = all(" " not in row[0] for row in rows)  # A method's name is never cut in two.
        yield drawn
