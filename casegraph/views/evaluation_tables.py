"""An evaluation as tables of text, which the command and the report both print."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from casegraph.retrieval.evaluation.results import (
    Evaluation,
    Figure,
    MethodScores,
    OutcomeFigures,
    PaperMetrics,
    ScenarioFigures,
    Section,
)
from casegraph.views.wording import count

PAPER_METRICS = ("NRS", "NRTS", "NRSO", "Recall ratio", "Accuracy", "RE", "JPI")
GRID_METRICS = {"jpi_central": "JPI-central", "re": "RE", "f1": "F1"}
_SCENARIO_FIGURES = ("Precision", "Recall", "F1", "Brier skill", "Calibration error")
_OUTCOME_FIGURES = ("Skill", "Range coverage", "Range width")
_NONE = "–"


class Cell(NamedTuple):
    text: str
    detail: str = ""


@dataclass(frozen=True)
class Table:
    title: str
    header: tuple[str, ...]
    rows: list[list[Cell]]
    caption: str = ""


def headline(evaluation: Evaluation) -> str:
    scheme = {
        "k-fold": f"{evaluation.folds}-fold",
        "by-date": f"By date, in {count(evaluation.folds, 'period')}",
    }.get(evaluation.scheme, evaluation.scheme.capitalize())
    base = count(evaluation.cases, evaluation.kind) + (f" with {evaluation.scope}" if evaluation.scope else "")
    return f"{scheme}: {count(evaluation.overall.targets, 'target')} on a base of {base}"


def overviews(evaluation: Evaluation) -> Iterator[Table]:
    """The methods side by side: on the whole base, then on each collection's targets."""
    yield from _overview(evaluation.overall, "Methods", "Skill is 0 for base rates and 1 for a perfect answer.")
    for name, section in evaluation.collections.items():
        title = f"Collection {name}, {count(section.targets, 'target')}"
        yield from _overview(section, title, "Skill here is against this collection's own base rates.")


def _overview(section: Section, title: str, caption: str) -> Iterator[Table]:
    found = {scores.method: scores.all_scenarios or scores.all_outcomes for scores in section.methods}
    if rows := [[Cell(method), *_figures(figures)] for method, figures in found.items() if figures]:
        header = _SCENARIO_FIGURES if section.methods[0].all_scenarios else _OUTCOME_FIGURES
        yield Table(title, ("Method", *header), rows, f"With 95% intervals. {caption}")


def breakdowns(scores: MethodScores) -> Iterator[Table]:
    """One method's figures for each scenario or outcome."""
    if scores.scenarios:
        rows = [
            [
                Cell(name, f"{own.scored:,} scored"),
                Cell(f"{own.observed:.1%}"),
                Cell(f"{own.forecast:.1%}"),
                *_figures(own)[2:],
            ]
            for name, own in sorted(scores.scenarios.items(), key=lambda pair: -pair[1].observed)
        ]
        yield Table(f"{scores.method}, by scenario", ("Scenario", "Observed", "Forecast", *_SCENARIO_FIGURES[2:]), rows)
    if scores.outcomes:
        rows = [[Cell(name, f"{own.scored:,} scored"), *_figures(own)] for name, own in scores.outcomes.items()]
        yield Table(f"{scores.method}, by outcome", ("Outcome", *_OUTCOME_FIGURES), rows)


def paper_tables(section: Section) -> Iterator[Table]:
    """The tables by which the papers judge their methods."""
    if measured := {scores.method: scores.paper for scores in section.methods if scores.paper}:
        nts = next(iter(measured.values())).nts
        caption = f"Means for a target, which has {nts:.2f} true scenarios (NTS). Recall ratio and JPI are best at 1."
        rows = [[Cell(method), *_paper_cells(metrics)] for method, metrics in measured.items()]
        yield Table("The cascade paper's metrics", ("Method", *PAPER_METRICS), rows, caption)
    yield from _perspectives(section)
    yield from _deviations(section)


def _perspectives(section: Section) -> Iterator[Table]:
    if not (studies := {scores.method: scores.study for scores in section.methods if scores.study}):
        return
    rows = [
        [Cell(method, "at {:.2f}, {:.2f}".format(*study.best.values())), *_paper_cells(study.optimum)]
        for method, study in studies.items()
    ]
    caption = "At the thresholds whose JPI is nearest 1. They were picked on these same targets, which flatters them."
    yield Table("Optimality", ("Method", *PAPER_METRICS), rows, caption)
    rows = [[Cell(name), Cell(str(own.satisfactory)), Cell(str(own.efficient))] for name, own in studies.items()]
    header = ("Method", "JPI-central ≥ 0.65", "and RE ≥ 0.5")
    yield Table("Satisfactoriness", header, rows, "How many of the 256 pairs of thresholds do well.")
    rows = [
        [Cell(method, name.replace("_", " ")), *(Cell(short_number(study.sensitivity[m][name])) for m in GRID_METRICS)]
        for method, study in studies.items()
        for name in study.thresholds
    ]
    caption = "How far each metric moves, on average, as one threshold runs through its 16 steps."
    yield Table("Sensitivity", ("Method", *GRID_METRICS.values()), rows, caption)


def _deviations(section: Section) -> Iterator[Table]:
    if not (found := {scores.method: scores.deviations for scores in section.methods if scores.deviations}):
        return
    errors = [own.attributes for own in found.values()]
    rows = [
        [Cell(name), *(Cell(f"{own[name]:.1%}" if name in own else _NONE) for own in errors)]
        for name in dict.fromkeys(name for own in errors for name in own)
    ]
    rows.append([Cell("Mean relative error"), *(Cell(f"{own.mean:.1%}") for own in found.values())])
    if any(own.match for own in found.values()):
        rows.insert(0, [Cell("Best match"), *(Cell(own.match or _NONE) for own in found.values())])
    caption = "Relative errors. Their mean is over pressure, wind and the force 7 and 10 radii, where these are known."
    yield Table("The best match's deviation from the target", ("Attribute", *found), rows, caption)


def paper_values(metrics: PaperMetrics) -> tuple[float, ...]:
    """In the order of `PAPER_METRICS`."""
    return metrics.nrs, metrics.nrts, metrics.nrso, metrics.recall_ratio, metrics.accuracy, metrics.re, metrics.jpi


def _paper_cells(metrics: PaperMetrics) -> list[Cell]:
    return [Cell(short_number(value)) for value in paper_values(metrics)]


def short_number(value: float) -> str:
    """Two decimals, or as many as two significant digits take."""
    decimals = 0 if abs(value) >= 100 else max(2, 1 - math.floor(math.log10(abs(round(value, 7)) or 1)))
    return f"{value:z,.{decimals}f}"


def _figures(figures: ScenarioFigures | OutcomeFigures) -> list[Cell]:
    if isinstance(figures, OutcomeFigures):
        return list(map(_cell, (figures.skill, figures.coverage, figures.width)))
    return list(map(_cell, (figures.precision, figures.recall, figures.f1, figures.skill, figures.calibration_error)))


def _cell(figure: Figure | None) -> Cell:
    if figure is None:
        return Cell(_NONE)
    digits = "z.3f" if abs(figure.value) < 0.1 else "z.2f"
    varies = figure.low is not None and figure.high is not None and figure.high - figure.low > 1e-9
    return Cell(f"{figure.value:z.3f}", f"{figure.low:{digits}} to {figure.high:{digits}}" if varies else "")
