"""Commands for long work and its record: link and runs."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Context, Option, Typer

from casegraph.cli.console import progress_bar, say, show, write_json, write_lines
from casegraph.cli.options import Crew, Demo, Json, with_groups
from casegraph.cli.sources import connect
from casegraph.graph.errors import UsageError

if TYPE_CHECKING:
    from rich.console import RenderableType

    from casegraph.base import RunDetails, RunSummary
    from casegraph.graph.vocabulary import Vocabulary

Job = Annotated[Literal["retrieve", "link"] | None, Option(help="Only the runs of this job.")]

_KEPT_BECAUSE = {
    "retained": "of retained cases, as their record",
    "annotated": "to which a user has linked something",
    "current": "whose relationships are still shown; --current removes those too",
}

runs = Typer(help="List, inspect or prune the runs of retrieve and link.")


@with_groups
def link(
    *,
    kind: Annotated[Literal["accident", "typhoon"] | None, Option(help="Link only the cases of this kind.")] = None,
    top: Annotated[int, Option(min=1, max=100, help="How many nearest cases each one gets.")] = 10,
    full: Annotated[bool, Option("--full", help="Score every case again, even if nothing has changed.")] = False,
    crew: Crew,
    json: Json = False,
    demo: Demo = False,
) -> None:
    """Write each case's nearest cases as SIMILAR_TO. Repeat it to resume, or to follow changes."""
    with connect(demo) as base:
        with progress_bar("Pulling cases") as progress:
            base.retriever(progress)
        with progress_bar("Linking") as progress:
            reports = base.link(kind, top=top, full=full, progress=progress, **crew.given())
    for notice in dict.fromkeys(notice for report in reports for notice in report.notices):
        say(notice)
    if json:
        return write_json(reports)
    return show(
        *(
            f"{report.kind.title()}s: {report.linked:,} linked, {report.cases - report.linked:,} left as they were, "
            f"by {report.method} (run {report.run})."
            for report in reports
        )
    )


@runs.command("list")
@runs.callback(invoke_without_command=True)
def list_runs(
    context: Context,
    case: Annotated[str | None, Option("--case", metavar="CASE", help="Only this target's runs.")] = None,
    job: Job = None,
    limit: Annotated[int, Option(min=1, max=1_000_000, help="How many runs to list.")] = 20,
    json: Json = False,
    demo: Demo = False,
) -> None:
    """The latest runs, newest first."""
    if context.invoked_subcommand:
        if case or job or json or demo:  # Ignored, --demo would let `prune` loose on the user's own base.
            raise UsageError(f"put the options after `runs {context.invoked_subcommand}`")
        return None
    with connect(demo) as base:
        found = base.runs(limit, job=job, case=case)
    if json:
        return write_lines(run.to_json() for run in found)
    return show(*map(_line, found)) if found else say("No runs.")


@runs.command("show")
def inspect(
    run: Annotated[str, Argument(metavar="RUN", help="A run's id.")], json: Json = False, demo: Demo = False
) -> None:
    """A run's inputs and answer, as they were."""
    with connect(demo) as base:
        details, vocabulary = base.run(run), base.vocabulary
    if json:
        parts = {"given": details.target, "result": details.result, "assessment": details.assessment}
        present = {name: part for name, part in parts.items() if part}
        write_json([details.summary.to_dict() | {"options": details.options} | present])
    else:
        show(*_story(details, vocabulary))


@runs.command()
def prune(
    ids: Annotated[list[str] | None, Argument(metavar="[RUN...]", help="Ids of runs.")] = None,
    before: Annotated[str | None, Option(metavar="DATE", help="The runs from before this ISO date, in UTC.")] = None,
    everything: Annotated[bool, Option("--all", help="The runs of any date.")] = False,
    job: Job = None,
    current: Annotated[
        bool, Option("--current", help="Also the runs whose relationships are still shown, together with those.")
    ] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Say what would go, and remove nothing.")] = False,
    json: Json = False,
    demo: Demo = False,
) -> None:
    """Remove superseded runs, for good. Those of retained cases always stay."""
    from casegraph.views.wording import count

    with connect(demo) as base, progress_bar("Pruning") as progress:
        report = base.prune_runs(
            *ids or (),
            before=before,
            everything=everything,
            job=job,
            current=current,
            dry_run=dry_run,
            progress=progress,
        )
    if json:
        return write_json([report])
    return show(
        f"{'Would prune' if dry_run else 'Pruned'} {count(len(report.pruned), 'run')}.",
        *(f"Kept {kept:,} {_KEPT_BECAUSE[reason]}." for reason, kept in report.kept.items()),
    )


def _line(run: "RunSummary") -> str:
    """A line, not a table's row, which would fold an id that is to be copied."""
    subject = run.target or "a deleted case"
    if run.job == "link":
        subject = f"{run.linked:,} of {run.cases:,} {run.kind}s" + ("" if run.finished else ", unfinished")
    shown = f"{run.relationships:,} relationships" if run.relationships else "no relationships"
    return f"{run.id}  {run.at:%Y-%m-%d %H:%M} UTC  {run.job} by {run.method}: {subject} ({shown})"


def _story(details: "RunDetails", vocabulary: "Vocabulary") -> Iterator["RenderableType"]:
    from casegraph.cli.results import describe_target, draw_result
    from casegraph.cli.reviewing import verdict

    yield _line(details.summary)
    settings = {"model": details.summary.model} | details.options
    yield "; ".join(f"{name}: {value}" for name, value in settings.items() if value is not None)
    if details.target and details.result:
        yield f"Given: {describe_target(details.target, vocabulary)}\n"
        yield from draw_result(details.result)
    if details.assessment:
        yield from verdict(details.assessment)
