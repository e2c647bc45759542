"""What a result advises, as a terminal shows it."""

from collections.abc import Iterable, Iterator

from rich.console import RenderableType
from rich.text import Text

from casegraph.cli.console import printable, table, text
from casegraph.graph.geography.countries import country_name
from casegraph.graph.model.values import format_value
from casegraph.graph.results.answers import Citation, Population, Result, Stretch, Support
from casegraph.views.advice import Advice
from casegraph.views.storms import country_table, landfall_words, storm_title
from casegraph.views.wording import chance, count, scenario_title, unit_label

_CASES_NAMED = 3
_RESPONSES_SHOWN = 8
_TRACKS_SHOWN = 5
_FACTORS_SHOWN = 3
_CITATIONS_SHOWN = 3
_LONGEST_QUOTATION = 240


def draw_answer(result: Result, in_full: bool = False) -> Iterator[RenderableType]:
    advice = Advice(result)
    if advice.doubt:
        yield text(advice.doubt, "bold yellow")
    if result.suggested:
        yield text(scenario_title(f"The closest precedents suggest: {', '.join(s.name for s in result.suggested)}."))
    if result.population:
        yield text(_population(result.population, result.kind))
    for caution in (*advice.cautions, *result.notes):
        yield text(caution, "yellow")
    yield ""
    if result.predicted is not None and (result.scenarios or not advice.doubt):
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
        outcome = f"Outcome in {country_name(result.country)}" if result.country else "Outcome"
        headers = [outcome, "Estimate>", "80% range>", "Cases>", "Largest shares"]
        shown = None if in_full else -1
        yield table(headers[:shown], (row[:shown] for row in rows))
    elif result.outcomes:
        figures = [(name, format_value(o.estimate), unit_label(o.unit)) for name, o in result.outcomes.items()]
        yield table(["Outcome", "Estimate>", "Unit"], figures)
    elif result.kind == "typhoon" and not advice.doubt:
        yield text("No estimate: the storms that this method draws on record no outcome.", "bold")
        yield ""
    if countries := country_table(result):
        threats = [(row.name, *(cell.replace(" (", "\n(") for cell in row.estimates)) for row in countries.rows]
        yield table(["Country", *countries.outcomes], threats, "Each country that it threatens")
        yield from (text(f"{row.name}: {row.exposure}.") for row in countries.rows)
    if result.landfalls:
        yield from (text(f"Landfall {landfall_words(landfall)}") for landfall in result.landfalls)
        yield ""


def draw_follow_up(result: Result, in_full: bool = False) -> Iterator[RenderableType]:
    advice = Advice(result)
    if result.closest_tracks:
        tracks = result.closest_tracks[: None if in_full else _TRACKS_SHOWN]
        yield text(f"Closest tracks: {', '.join(f'{storm_title(t)} ({t.distance:,.0f} km)' for t in tracks)}\n")
    if result.factors:
        causes = [
            (factor.name, f"{factor.count} of {factor.of}", _cited(advice, factor.cases[0], in_full))
            for factor in result.factors[: None if in_full else _FACTORS_SHOWN]
        ]
        yield table(["What lay behind them", "In>", "For example"], causes)
    for title, citations in (("What was recommended", result.recommendations), ("What was done", result.actions)):
        if shown_citations := (citations or [])[: None if in_full else _CITATIONS_SHOWN]:
            yield table([title], ([_cited(advice, citation, in_full)] for citation in shown_citations))
    if result.responses and (in_full or not result.actions):
        shown = len(result.responses) if in_full else _RESPONSES_SHOWN
        rows = [(response.action, _ranks(advice, response.cases)) for response in result.responses[:shown]]
        if rest := result.responses[shown:]:
            rows.append((f"…and {len(rest)} more, with --explain", ""))
        yield table(["What responders did", "In precedents"], rows)
    if result.ask:
        owner = f" ({result.ask.object.partition('/')[2]})" if result.ask.object else ""
        yield text(f"Most worth finding out: {result.ask.name}{owner}", "bold")
        yield ""


def draw_marked(stretches: Iterable[Stretch]) -> Text:
    """A meaning stands in brackets, so that it survives a pipe."""
    return Text.assemble(
        *(text(f"[{s.text} = {s.meaning}]" if s.meaning else s.text, "cyan" if s.stance else "") for s in stretches)
    )


def _cited(advice: Advice, citation: Citation, in_full: bool) -> Text:
    quote = citation.quote
    if len(quote) > _LONGEST_QUOTATION and not in_full:
        quote = quote[:_LONGEST_QUOTATION].rstrip() + "…"
    return Text.assemble(text(quote and f"“{quote}” "), text(f"({advice.source(citation)})", "dim"))


def in_brief(result: Result) -> Iterator[str]:
    """One of many answers: a line, and below it any reasons to doubt it."""
    advice = Advice(result)
    parts = [f"{part.name} {part.estimate}" + (f" ({part.bounds})" if result.support else "") for part in advice.ranges]
    answer = ", ".join(parts) or (outlook(advice) if result.kind == "accident" else "no estimate")
    closest = ", ".join(f"{match.id} {match.score:.3f}" for match in result.matches[:_CASES_NAMED])
    yield printable(f"{result.target}: {answer}. Closest: {closest or 'none'}.")
    yield from (printable(f"  {caution}") for caution in (advice.doubt, *advice.cautions, *result.notes) if caution)


def outlook(advice: Advice) -> str:
    """Falling short of the threshold must not read as being safe."""
    named = ", ".join(
        part.name + (f" {chance(part.probability)}" if advice.gives_probabilities else "")
        for part in advice.expected or advice.watched
    )
    return named if advice.expected else f"nothing is likely enough, but watch for {named}" if named else "no scenario"


def _scenarios(advice: Advice, in_full: bool) -> Iterator[RenderableType]:
    for title, names in (("Known", advice.known(True)), ("Ruled out", advice.known(False))):
        if names:
            yield text(f"{title}: {scenario_title(', '.join(names))}")
    yield text(f"Predicted: {scenario_title(outlook(advice))}", "bold")
    if advice.order:
        yield text(f"If they follow, the usual order: {' → '.join(advice.order)}")
    yield ""
    if advice.gives_probabilities:
        rows = [
            (
                *(part.name, chance(part.probability), part.support and chance(part.support.base)),
                _voters(part.support) if in_full else _ranks(advice, advice.having(part.name)),
                part.movers,
            )
            for part in advice.chances[: None if in_full else advice.leading]
        ]
        headers = ["Scenario", "Chance>", "Usually>", "Largest shares" if in_full else "In precedents", "Moved by"]
        shown = None if any(row[-1] for row in rows) else -1
        yield table(headers[:shown], (row[:shown] for row in rows))


def _ranks(advice: Advice, ids: list[str]) -> str:
    return " ".join(f"#{rank}" for rank in advice.ranks(ids))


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
