"""Commands that look at a case, correct it, and make a target a precedent."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from casegraph.cli import console
from casegraph.cli.console import complain, printable, say, write_json
from casegraph.cli.options import Collection, Demo, Json, ReadingOptions, with_groups
from casegraph.cli.sources import connect, is_path, read_files, require_paths
from casegraph.graph.errors import CasegraphError, DatabaseError, UsageError

if TYPE_CHECKING:
    from casegraph import Base, Case
    from casegraph.graph.results.assessment import Assessment

CaseName = Annotated[str, Argument(metavar="CASE", help="A stored case's id or key.")]
Settings = Annotated[
    list[str] | None,
    Option(
        "--set", metavar="FACT=VALUE", help='Such as "Wave height=3" or "Vessel Fire=no"; blank removes. Repeatable.'
    ),
]


def show(case: CaseName, collection: Collection = None, json: Json = False, demo: Demo = False) -> None:
    """Print a case as a tree."""
    from casegraph.cli.case_views import draw_tree

    with connect(demo) as base:
        key, is_target = base.resolve(case, collection)
        if json:
            write_json([base.get(key)])
        else:
            console.show(draw_tree(base.get(key), base.vocabulary, is_target))


def review(
    cases: Annotated[
        list[str] | None, Argument(metavar="[CASE]...", help="Ids or keys, of drafts or not. Default: every draft.")
    ] = None,
    confirm: Annotated[bool, Option("--confirm", help="Confirm the named drafts, without asking.")] = False,
    reject: Annotated[bool, Option("--reject", help="Delete the named drafts, without asking.")] = False,
    settings: Settings = None,
    collection: Collection = None,
    json: Json = False,
    demo: Demo = False,
) -> None:
    """Check drafts fact by fact, and confirm, edit or reject them."""
    if reject and (confirm or settings):
        raise UsageError("--reject goes with neither --confirm nor --set")
    if (confirm or reject or settings) and not cases:
        raise UsageError("name the cases; `casegraph review --json` lists the drafts")
    facts = assignments(settings or ())
    with connect(demo) as base:
        named = (base.precedent(name, collection) for name in cases or ())
        chosen = list({case.key: case for case in named}.values())
        if not (confirm or reject or facts):
            waiting = chosen or base.drafts()
            return write_json(map(_with_facts, waiting)) if json else _walk(base, waiting)
        for case in chosen:
            if facts:
                case = base.correct(case, facts)
            if reject:
                base.reject(case)
            elif confirm and case.status == "draft":
                base.confirm(case)
            done = "rejected" if reject else "confirmed" if confirm else "corrected"
            write_json([{"key": case.key, "action": done}]) if json else console.show(f"{done.title()} {case.key}.")
    return None


def assignments(given: Sequence[str]) -> dict[str, str]:
    if malformed := [text for text in given if "=" not in text[1:]]:
        raise UsageError(f"write NAME=VALUE, not {malformed[0]!r}")
    return dict(text.split("=", 1) for text in given)


def ask(question: str) -> str:
    """A line from the user, or from a script's pipe. Raises `EOFError` when there are no more."""
    print(printable(question), end=" ", file=sys.stderr, flush=True)
    return input().strip()


def _with_facts(case: "Case") -> dict[str, Any]:
    from casegraph.graph.model.facts import facts_of

    facts = [{"fact": fact.label, "value": fact.value, **dict(fact.evidence or ())} for fact in facts_of(case)]
    return {"id": case.id, "key": case.key, "status": case.status, "facts": facts}


def _walk(base: "Base", cases: Sequence["Case"]) -> None:
    with suppress(EOFError):
        for number, case in enumerate(cases, 1):
            _review_one(base, case.key, f"[{number}/{len(cases)}]")
    left = base.count_drafts()
    say(f"\nDrafts still to review: {left:,}." if left else "No drafts are waiting.")


def _review_one(base: "Base", key: str, place: str) -> None:
    from casegraph.cli.case_views import draw_facts
    from casegraph.graph.model.facts import facts_of

    drawn = None
    while True:
        try:
            case = base.precedent(key)  # Read anew, as a colleague may be reviewing too.
        except DatabaseError:
            raise
        except CasegraphError as error:
            return complain(error)
        if case != drawn:
            console.show(*draw_facts(drawn := case, base.vocabulary))
        choices = "[c]onfirm, [e]dit, [r]eject" if case.status == "draft" else "[e]dit"
        answer = ask(f"{place} {choices}, [s]kip or [q]uit?").lower()
        try:
            if answer in ("e", "edit"):
                labels = {str(number): fact.label for number, fact in enumerate(facts_of(case), 1)}
                typed = assignments([ask("A fact's number or name, =, and its value (blank removes it):")])
                base.correct(case, {labels.get(name.strip(), name): value for name, value in typed.items()})
            elif answer in ("c", "confirm", "r", "reject"):
                (base.confirm if answer[0] == "c" else base.reject)(case)
                return say("Confirmed." if answer[0] == "c" else f"Rejected; `casegraph restore {key}` undoes that.")
            elif answer in ("s", "skip"):
                return None
            elif answer in ("q", "quit"):
                raise EOFError
        except CasegraphError as error:
            complain(error)


@with_groups
def retain(
    *,
    target: Annotated[str, Argument(metavar="TARGET", help="An earlier target's id, or a file of one case.")],
    scenario: Annotated[
        list[str] | None,
        Option(metavar="NAME", help='What happened, or a chain: "Hull Rupture > Hull Flooding". Repeatable.'),
    ] = None,
    outcome: Annotated[list[str] | None, Option(metavar="NAME=VALUE", help='Such as "Deaths=12". Repeatable.')] = None,
    response: Annotated[str | None, Option(metavar="TEXT", help="What was done.")] = None,
    lessons: Annotated[str | None, Option(metavar="TEXT", help="What to do next time.")] = None,
    settings: Settings = None,
    new_id: Annotated[str | None, Option("--id", help="The precedent's id, if not the target's.")] = None,
    json: Json = False,
    demo: Demo = False,
    reading: ReadingOptions,
) -> None:
    """Make a target a precedent, now that it is known what happened."""
    outcomes, facts = assignments(outcome or ()), assignments(settings or ())
    require_paths([target] if is_path(target) else [])
    with connect(demo) as base:
        given: Case | str = target
        if is_path(target):
            cases = read_files([Path(target)], vocabulary=base.vocabulary, **reading.given())
            if len(cases) != 1:
                raise UsageError(f"{target} holds {len(cases):,} cases, and retain takes one; name a target by its id")
            given = cases[0]
        elif reading.collection:
            given = base.resolve(target, reading.collection, targets_first=True).key
        retention = base.retain(given, scenario or (), outcomes, response, lessons, facts=facts, id=new_id)
    for notice in retention.notices:
        say(notice)
    if json:
        case = retention.case
        write_json([{"id": case.id, "key": case.key, "operation": retention.operation, "runs": retention.assessments}])
    else:
        console.show(f"Retained {retention.case.key} as a precedent.")
        console.show(*(line for assessment in retention.assessments for line in verdict(assessment)))


def verdict(assessment: "Assessment") -> Iterator[str]:
    score = "" if assessment.brier is None else f" (Brier score {assessment.brier:.3f})"
    yield f"Run {assessment.run}, by {assessment.method}{score}"
    for title, names in (
        ("Predicted, and happened", assessment.hits),
        ("Happened, but not predicted", assessment.misses),
        ("Predicted, but did not happen", assessment.false_alarms),
        ("Within the estimated range", assessment.within_range),
        ("Outside the estimated range", assessment.outside_range),
    ):
        if names:
            yield f"  {title}: {', '.join(names)}"
