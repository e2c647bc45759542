"""What a result advises, as a terminal shows it."""

from collections.abc import Collection, Iterator

from rich.console import RenderableType

from casegraph.cli.console import printable, table, text
from casegraph.graph.model.values import format_value
from casegraph.graph.results.answers import Population, Result, Support
from casegraph.views.advice import Advice
from casegraph.views.wording import chance, count, unit_label

_CASES_NAMED = 3
_RESPONSES_SHOWN = 8


def draw_answer(result: Result, in_full: bool = False) -> Iterator[RenderableType]:
    advice = Advice(result)
    if result.population:
        yield text(_population(result.population, result.kind))
    for caution in (*advice.cautions, *result.notes):
        yield text(caution, "yellow")
    yield ""
    if result.predicted is not None:
        yield from _scenarios(advice, in_full)
    if result.outcomes and result.support:
        rows = [
            (
                part.name,
                part.estimate,
                part.bounds,
                part.support and f"{part.support.recorded:,}",
                _voters(part.support),
            )
            for part in advice.ranges
        ]
        headers = ["Outcome", "Estimate>", "80% range>", "Cases>", "Largest shares"]
        shown = None if in_full else -1
        yield table(headers[:shown], (row[:shown] for row in rows))
    elif result.outcomes:
        figures = [(name, format_value(o.estimate), unit_label(o.unit)) for name, o in result.outcomes.items()]
        yield table(["Outcome", "Estimate>", "Unit"], figures)
    elif result.kind == "typhoon":
        yield text("No estimate: the storms that this method draws on record no outcome.", "bold")
        yield ""


def draw_follow_up(result: Result, in_full: bool = False) -> Iterator[RenderableType]:
    if result.responses:
        shown = len(result.responses) if in_full else _RESPONSES_SHOWN
        rows = [(response.action, _ranks(result, response.cases)) for response in result.responses[:shown]]
        if rest := result.responses[shown:]:
            rows.append((f"…and {len(rest)} more, with --explain", ""))
        yield table(["What responders did", "In precedents"], rows)
    if result.ask:
        owner = f" ({result.ask.object.partition('/')[2]})" if result.ask.object else ""
        yield text(f"Most worth finding out: {result.ask.name}{owner}", "bold")
        yield ""


def in_brief(result: Result) -> Iterator[str]:
    """One of many answers: a line, and below it any reasons to doubt it."""
    advice = Advice(result)
    parts = [f"{part.name} {part.estimate}" + (f" ({part.bounds})" if result.support else "") for part in advice.ranges]
    answer = ", ".join(parts) or (_outlook(advice) if result.kind == "accident" else "no estimate")
    closest = ", ".join(f"{match.id} {match.score:.3f}" for match in result.matches[:_CASES_NAMED])
    yield printable(f"{result.target}: {answer}. Closest: {closest or 'none'}.")
    yield from (printable(f"  {caution}") for caution in (*advice.cautions, *result.notes))


def _outlook(advice: Advice) -> str:
    """Falling short of the threshold must not read as being safe."""
    named = ", ".join(
        part.name + (f" {chance(part.probability)}" if advice.gives_probabilities else "")
        for part in advice.expected or advice.watched
    )
    return named if advice.expected else f"nothing is likely enough, but watch for {named}" if named else "no scenario"


def _scenarios(advice: Advice, in_full: bool) -> Iterator[RenderableType]:
    for title, names in (("Known", advice.known(True)), ("Ruled out", advice.known(False))):
        if names:
            yield text(f"{title}: {', '.join(names)}")
    yield text(f"Predicted: {_outlook(advice)}", "bold")
    if advice.order:
        yield text(f"Likely order: {' → '.join(advice.order)}")
    yield ""
    if advice.gives_probabilities:
        rows = [
            (
                *(part.name, chance(part.probability), part.support and chance(part.support.base)),
                _voters(part.support) if in_full else _ranks(advice.result, advice.having(part.name)),
            )
            for part in advice.chances[: None if in_full else advice.leading]
        ]
        yield table(["Scenario", "Chance>", "Usually>", "Largest shares" if in_full else "In precedents"], rows)


def _ranks(result: Result, ids: Collection[str]) -> str:
    return " ".join(f"#{rank}" for rank, match in enumerate(result.matches, 1) if match.id in ids)


def _voters(support: Support | None) -> str:
    return ", ".join(f"{vote.id} ({vote.share:.1%})" for vote in support.cases[:_CASES_NAMED]) if support else ""


def _population(population: Population, kind: str) -> str:
    several = len(population.collections) > 1
    sources = ", ".join(
        f"{name} ({cases:,}; {population.shares.get(name, 0):.0%} of the vote)" if several else name
        for name, cases in population.collections.items()
    )
    years = f", {population.first[:4]} to {population.last[:4]}" if population.first and population.last else ""
    scope = f", where {population.scope}" if population.scope else ""
    return f"From {count(population.cases, kind)}{years}{scope}, in collection{'s' * several} {sources}."
