"""Commands that ask the base."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from casegraph.cli.console import complain, progress_bar, say, show, write_lines
from casegraph.cli.jobs import Scheduler, WorkerCount
from casegraph.cli.options import CaseFiles, Demo, Json, ReadingOptions, Scope, Thresholds, with_groups
from casegraph.cli.sources import Asked, check_report, is_path, require_paths
from casegraph.graph.errors import CasegraphError, InputError, NotFoundError, Remedy, UsageError
from casegraph.graph.support.progress import Progress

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
    workers: WorkerCount = None,
    scheduler: Scheduler = None,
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
        targets = _named(target, asked, reading) if target else [_typed(text or "", target_id, asked, reading)]
        targets = [_in_country(told, country, asked) for told in targets] if country else targets
        if len(targets) == 1:
            _say_understood(targets[0], asked)
        update = True if target_id else None
        # Answers that scroll by on a terminal show the progress themselves, and would be torn by a bar.
        bar = None if sys.stdout.isatty() else progress
        for result in _answers(asked, targets, not no_write, refusals.append, options, workers, scheduler, bar, update):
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


def _named(target: str, asked: Asked, reading: ReadingOptions) -> list["Told"]:
    from casegraph.files import Told, as_first_report

    options = {"vocabulary": asked.retriever.vocabulary, **reading.given()}
    try:
        cases = asked.cases(target, may_be_none=True)
    except NotFoundError as error:
        raise NotFoundError(error.message, Remedy("describe what is happening", "text", ('"..."',))) from None
    if told := is_path(target) and as_first_report(Path(target), cases, **options):
        return [told]
    if not cases:
        raise CasegraphError(f"{target} holds no case")
    return list(map(Told, cases))


def _typed(text: str, target_id: str | None, asked: Asked, reading: ReadingOptions) -> "Told":
    from casegraph.files import read_told

    read = asked.base.incident if asked.base else read_told
    return read(text, target_id, vocabulary=asked.retriever.vocabulary, **reading.given())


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


def _answers(
    asked: Asked,
    targets: list["Told"],
    write: bool,
    refused: Callable[[InputError], None],
    options: dict[str, Any],
    workers: int | None,
    scheduler: str | None,
    progress: Progress | None,
    update: bool | None,
) -> Iterator["Result"]:
    from casegraph.jobs.answering import answer_targets
    from casegraph.jobs.workers import Workers

    if asked.base:
        yield from asked.base.retrieve_many(
            targets,
            write=write,
            update=update,
            on_refusal=refused,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
            **options,
        )
        return
    cases, understood = [told.target for told in targets], {told.target.key: told.understood for told in targets}
    crew = Workers(workers, scheduler)
    for target, result in answer_targets(asked.retriever, cases, options, crew, refused, progress):
        result.understood = understood[target.key]
        yield result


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
