"""Commands that ask the base."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from casegraph.cli.console import complain, progress_bar, say, show, write_lines
from casegraph.cli.options import CaseFiles, Crew, Demo, Json, ReadingOptions, Scope, Thresholds, with_groups
from casegraph.cli.sources import Asked, check_report, is_path, require_paths
from casegraph.graph.errors import InputError, UsageError

if TYPE_CHECKING:
    from casegraph import Result
    from casegraph.files import Told

_DRAWN_IN_FULL = 20

Method = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="cascade (the default), cascade-paper or cascade-mean for accidents; "
        "gc (the default), gc-paper or gc-equations for typhoons; or a baseline.",
    ),
]


@with_groups
def retrieve(
    *,
    target: Annotated[
        str | None, Argument(metavar="TARGET", help="A file of one or more cases, or a stored case's id.")
    ] = None,
    text: Annotated[str | None, Option("--text", help="Describe the target in a few sentences instead.")] = None,
    target_id: Annotated[
        str | None, Option("--id", help="Name a --text incident, or add a later report to it. Without it, each is new.")
    ] = None,
    country: Annotated[str | None, Option(metavar="NAME", help="For a storm, the country to estimate for.")] = None,
    method: Method = None,
    top: Annotated[int, Option(min=1, help="How many matches to give.")] = 10,
    scope: Scope,
    cases: CaseFiles = None,
    no_write: Annotated[bool, Option("--no-write", help="Do not store the run or its relationships.")] = False,
    explain: Annotated[bool, Option("--explain", help="Explain every match and every figure.")] = False,
    report: Annotated[Path | None, Option(metavar="FILE.html", help="Also write a briefing to print or send.")] = None,
    crew: Crew,
    json: Json = False,
    demo: Demo = False,
    thresholds: Thresholds,
    reading: ReadingOptions,
) -> None:
    """What happened in cases like this one?"""
    if (target is None) == (text is None):
        raise UsageError("give either a TARGET or --text")
    if target_id is not None and text is None:
        raise UsageError("--id names a --text target; a file gives its own ids")
    require_paths([target] if target and is_path(target) else [])
    if report:
        check_report(report, [*(cases or ()), Path(target or "")])
    refusals: list[InputError] = []
    briefed = []
    options = {"method": method, "top": top, **scope.given(), **thresholds.given()}
    with Asked(cases, reading, demo) as asked, progress_bar("Retrieving") as progress:
        targets = asked.targets(target) if target else [asked.typed(text or "", target_id)]
        targets = [_in_country(told, country, asked) for told in targets] if country else targets
        if len(targets) == 1:
            _say_understood(targets[0], asked)
        writing = {"write": not no_write, "update": True if target_id else None}
        # Answers that scroll by on a terminal show the progress themselves, and would be torn by a bar.
        bar = None if sys.stdout.isatty() else progress
        for result in asked.answers(targets, options, writing, crew, refusals.append, bar):
            if report:
                briefed.append(result)
            if json:
                write_lines([result.to_json()])
            elif len(targets) > _DRAWN_IN_FULL and not explain:
                from casegraph.cli.answers import in_brief

                write_lines(in_brief(result))
            else:
                from casegraph.cli.results import draw_result

                show(*draw_result(result, top if explain else 1, in_full=explain))
    if report and briefed:
        _brief(report, targets, briefed, asked)
    for refusal in refusals:
        complain(refusal)
    if refusals:
        raise Exit(1)


def _in_country(told: "Told", country: str, asked: Asked) -> "Told":
    from casegraph.corrections import corrected

    return told._replace(target=corrected(told.target, {"country": country}, asked.retriever.vocabulary))


def _say_understood(told: "Told", asked: Asked) -> None:
    """Of a target that was read from prose or a warning, so that an omission is plain to see."""
    if told.understood or told.target.evidence:
        from casegraph.cli.answers import draw_marked
        from casegraph.cli.results import describe_target

        facts = describe_target(told.target, asked.retriever.vocabulary)
        say(f"Understood as {told.target.id}: {facts or 'no coded fact'}")
        if told.understood:
            say(draw_marked(told.understood))


def _brief(report: Path, targets: list["Told"], results: list["Result"], asked: Asked) -> None:
    from casegraph.views.briefing import briefing

    by_key = {target.key: target for target, _ in targets}
    answers = [(by_key[str(result.asked)], result) for result in results]
    report.write_text(briefing(answers, asked.retriever.vocabulary), encoding="utf-8")
    say(f"Wrote {report}")


@with_groups
def compare(
    *,
    first: Annotated[str, Argument(metavar="A", help="A file of one case, or a stored case's id.")],
    second: Annotated[str, Argument(metavar="B", help="The same.")],
    method: Annotated[
        str | None,
        Option(metavar="NAME", help="cascade-paper or gc-paper by default; cascade or gc as retrieve scores."),
    ] = None,
    cases: CaseFiles = None,
    json: Json = False,
    demo: Demo = False,
    reading: ReadingOptions,
) -> None:
    """Two cases side by side, layer by layer."""
    from casegraph.cli.results import draw_comparison

    paths = [argument for argument in (first, second) if is_path(argument)]
    require_paths(paths)
    with Asked(cases, reading, demo, use_base=len(paths) < 2) as asked:
        comparison = asked.retriever.compare(asked.case(first), asked.case(second), method)
    if json:
        write_lines([comparison.to_json()])
    else:
        show(*draw_comparison(comparison))
