"""After a load: what it did, or would do."""

from typing import TYPE_CHECKING

from casegraph.cli.console import progress_bar, say, show, table, write_json
from casegraph.cli.history import change_lines

if TYPE_CHECKING:
    from casegraph.base import Base, LoadReport
    from casegraph.graph.model.cases import Cases

_CASES_PREVIEWED = 20
_LARGE_LOAD = 500


def prepare_after(report: "LoadReport", base: "Base") -> None:
    """Whoever loads can wait for the fit that a large load calls for. A duty officer cannot."""
    if report.operation and report.new + report.changed >= _LARGE_LOAD:
        say("Learning from the cases, so that the first answer is quick…")
        with progress_bar("Pulling cases") as progress:
            base.prepare(progress)


def report_load(report: "LoadReport", cases: "Cases", dry_run: bool, json: bool, joined: bool = False) -> None:
    from casegraph.views.wording import count, load_counts

    for notice in report.notices:
        say(notice)
    if json:
        write_json([vars(report) | {"notices": cases.notices + report.notices, "dry_run": dry_run}])
        return
    if dry_run:
        _preview(cases)
    for key, changes_of_one in list(report.changes.items())[:_CASES_PREVIEWED]:
        show(f"{key} would change:", *change_lines(changes_of_one))
    counts = load_counts(report, joined)
    show(f"Nothing was stored. A load would give: {counts}." if dry_run else f"{counts}.")
    if report.new and not dry_run and (drafts := sum(case.status == "draft" for case in cases)):
        say(f"Read from prose: {count(drafts, 'draft')}. Check them with `casegraph review`.")


def _preview(cases: "Cases") -> None:
    rows = [
        (
            case.key,
            case.name,
            case.date,
            ", ".join(scenario.type for scenario in case.scenarios),
            len(case.attributes) + len(case.outcomes) + sum(len(part.attributes) for _, part in case.all_objects()),
        )
        for case in cases[:_CASES_PREVIEWED]
    ]
    show(table(["Key", "Name", "Date", "Scenarios", "Values>"], rows))
    if len(cases) > _CASES_PREVIEWED:
        show(f"…and {len(cases) - _CASES_PREVIEWED:,} more. `casegraph read` prints them all in full.")
