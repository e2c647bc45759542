"""Results and comparisons as tables."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from casegraph.cli.answers import draw_answer, draw_follow_up, draw_marked
from casegraph.cli.console import table, text
from casegraph.graph.model.case import Case
from casegraph.graph.model.values import Value, format_value
from casegraph.graph.results.answers import AttributeScore, Comparison, Match, Result, ScenarioScore
from casegraph.graph.tracks.derived import derived_names
from casegraph.graph.vocabulary import Vocabulary
from casegraph.views.advice import Advice
from casegraph.views.facts import Facts
from casegraph.views.wording import count, measured, unit_label

_PASSAGES_SHOWN = 5


def describe_target(target: Case, vocabulary: Vocabulary) -> str:
    """What was told of it. What follows from a track is left to the answer."""
    derived, times = derived_names(target), [fix.time.replace("T", " ") for fix in target.track if fix.time]
    track = count(len(target.track), "point") + (f" from {times[0]} to {times[-1]} UTC" if len(times) > 1 else "")
    parts = [
        *(scenario.type for scenario in target.scenarios),
        *(f"no {name}" for name in target.ruled_out),
        *([f"Track: {track}"] if target.track else []),
        *(f"{f.label}: {measured(f.value, f.unit)}" for f in Facts(target, vocabulary) if f.name not in derived),
    ]
    return "; ".join(parts)


def draw_result(result: Result, explained: int = 1, in_full: bool = False) -> Iterator[RenderableType]:
    """`explained` counts the matches to explain. `in_full` adds what an analyst wants and a duty officer does not."""
    yield text(f"{result.name or result.target}, by {result.method}", "bold underline")
    yield from draw_answer(result, in_full)
    if result.matches:
        yield draw_matches(result, in_full=in_full)
    yield from draw_follow_up(result, in_full)
    for match in result.matches[:explained]:
        if grounds := Advice.grounds(match):
            yield text(f"The score of {label(match)} comes from: {grounds}.\n")
        if match.attributes:
            yield _attributes(match.attributes, f"Why {label(match)} matched", "Target", match.id)
        if in_full or not match.attributes:
            yield from _layered(match)


def draw_comparison(comparison: Comparison) -> Iterator[RenderableType]:
    first, second = comparison.first, comparison.second
    yield text(f"{first} and {second}, by {comparison.method}: {comparison.score:.4f}", "bold underline")
    if comparison.jaccard is not None:
        yield f"Scenarios: Jaccard {comparison.jaccard:.3f}, adjacency {_number(comparison.adjacency)}"
    for owner, names in ((first, comparison.only_first), (second, comparison.only_second)):
        if names:
            yield f"Only in {owner}: {', '.join(names)}"
    yield ""
    if comparison.parts:
        rows = [(p.name, *map(_number, (p.similarity, p.weight, p.contribution))) for p in comparison.parts]
        yield table(["Evidence", "Similarity>", "Weight>", "Adds>"], rows, "The score's parts")
    for scenario in comparison.scenarios or ():
        yield _layers(scenario, scenario.type, first, second)
    for title, scores in (("Attributes", comparison.attributes), ("Outcomes", comparison.outcomes)):
        if scores:
            yield _attributes(scores, title, first, second)


def label(match: Match) -> str:
    """A precedent's name, marked if it is not an established fact."""
    name = match.name or match.id
    marks = [mark for mark, holds in (("invented", match.invented), ("draft", match.status == "draft")) if holds]
    return name + "".join(f" ({mark})" for mark in marks if f"({mark})" not in name)


def draw_matches(result: Result, most: int | None = None, in_full: bool = False) -> RenderableType:
    """What happened stands under each name, so that a narrow terminal has the room for it."""

    advice = Advice(result)

    def account(match: Match) -> Text:
        known_as = [
            match.name and match.id != match.number and f"id {match.id}",
            match.number and f"no. {match.number}",
        ]
        details = "".join(
            f", {part}" for part in (match.date and match.date[:10], *known_as, Advice.particulars(match)) if part
        )
        return Text.assemble(
            text(label(match), "bold"),
            text(details, "dim"),
            "\n" if (what := happened(match)) else ": ",
            text(what or "no outcome recorded"),
            *(("\n“", draw_marked(Advice.passage(match)), "”") if is_quoted(match) else ()),
        )

    def is_quoted(match: Match) -> bool:
        return bool(match.passage) and (in_full or match in result.matches[:_PASSAGES_SHOWN])

    def happened(match: Match) -> str:
        if match.outcomes is None:
            return ", ".join(map(_scenario, match.scenarios or ()))
        return "; ".join(advice.outcome(name, value) for name, value in match.outcomes.items())

    voted = result.support is not None
    rows = [
        (rank, account(match), f"{match.score:#.4g}", *([f"{match.share or 0:.1%}"] if voted else []))
        for rank, match in enumerate(result.matches[:most], 1)
    ]
    title = "Precedents"
    if result.case_threshold is not None:
        title += f" (✓ scenario ≥ {result.scenario_threshold:g} in a case ≥ {result.case_threshold:g})"
    return table(["#>", "Case, and what happened", "Score>", *(["Share>"] if voted else [])], rows, title)


def _scenario(scenario: ScenarioScore) -> str:
    if scenario.scenario_check is None:
        return scenario.type
    return f"{scenario.type} {scenario.score:.2f}{' ✓' if scenario.scenario_check and scenario.case_check else ''}"


def _layered(match: Match) -> Iterator[RenderableType]:
    if layered := [scenario for scenario in match.scenarios or () if scenario.jaccard is not None]:
        rows = [
            (
                *(s.type, _number(s.score), _number(s.object_score), _number(s.jaccard), _number(s.adjacency)),
                *(_check(s.scenario_check), _check(s.case_check)),
            )
            for s in layered
        ]
        headers = ["Scenario", "Sim_S>", "Objects>", "Jaccard>", "Adjacency>", "Scenario check", "Case check"]
        shown = 5 if layered[0].case_check is None else None
        yield table(headers[:shown], (row[:shown] for row in rows), f"The scenarios of {label(match)}")
        if (best := max(layered, key=lambda scenario: scenario.score)).roles:
            yield _layers(best, f"Its closest scenario, {best.type}", "Target", match.id)


def _attributes(scores: list[AttributeScore], title: str, first: str, second: str) -> RenderableType:
    columns = [
        name for name in ("similarity", "weight", "reliability") if any(getattr(s, name) is not None for s in scores)
    ]
    verdicts = {True: "alike", False: "differs", None: ""}
    rows = [
        (
            *(_name(score), _value(score.target), _value(score.value)),
            *(_number(getattr(score, name)) for name in columns),
            verdicts[score.matched],
        )
        for score in scores
    ]
    return table(["Attribute", f"{first} ", f"{second} ", *(f"{name.title()}>" for name in columns), ""], rows, title)


def _layers(scenario: ScenarioScore, title: str, first: str, second: str) -> RenderableType:
    rows: list[tuple[object, ...]] = []
    for role in scenario.roles or ():
        only = ", ".join(role.only_target), ", ".join(role.only_precedent)
        rows.append(
            (role.role, *(names and f"also {names}" for names in only), _number(role.score), "", _number(role.jaccard))
        )
        for member in role.objects:
            rows.append((f"  {member.name}", "", "", _number(member.score), "", _number(member.jaccard)))
            rows += [
                (f"    {_name(a)}", _value(a.target), _value(a.value), _number(a.similarity), _number(a.weight), "")
                for a in member.attributes
            ]
    summary = (
        f"{title}: {scenario.score:.3f} (objects {_number(scenario.object_score)}, "
        f"Jaccard {_number(scenario.jaccard)}, adjacency {_number(scenario.adjacency)})"
    )
    return table(["Layer", f"{first} ", f"{second} ", "Score>", "Weight>", "Jaccard>"], rows, summary)


def _name(score: AttributeScore) -> str:
    member = (score.object or "").partition("/")[2]
    owner = "" if score.name.startswith(member) else f"{member}: "
    return f"{owner}{score.name} ({unit})" if (unit := unit_label(score.unit)) else owner + score.name


def _value(value: Value | None) -> str:
    return "–" if value is None else format_value(value)


def _number(number: float | None) -> str:
    return "" if number is None else f"{number:.3f}"


def _check(passed: bool | None) -> str:
    return "" if passed is None else "passes" if passed else "fails"
