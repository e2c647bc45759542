"""The evaluation report: one page that needs no network and runs no script."""

from collections.abc import Iterator, Sequence

from casegraph.retrieval.evaluation.results import Evaluation, MethodScores, Section
from casegraph.views import evaluation_tables as tables
from casegraph.views.charts import HeatMap, Radar
from casegraph.views.rendering import templates

_FEWEST_AXES = 3
_NEGLIGIBLE_ERROR = 0.001


def report(evaluations: Sequence[Evaluation]) -> str:
    page = templates().get_template("evaluation/report.html")
    charts = {"radar": _radar, "heat_maps": _heat_maps, "weights": _weights}
    return page.render(evaluations=evaluations, tables=tables, **charts)


def _radar(section: Section) -> Radar | None:
    """Accidents: the seven metrics, at each method's optimum. Typhoons: how close the best match is."""
    merits = {}
    for scores in section.methods:
        if own := scores.study.optimum if scores.study else scores.paper:
            size, cost = _nearness_to_one(own.recall_ratio), 1 / own.nrso if own.nrso else 0
            merits[scores.method] = [size, own.nrts, cost, size, own.accuracy, own.re, _nearness_to_one(own.jpi)]
    if merits:
        return Radar.against_best(tables.PAPER_METRICS, merits)
    errors = {scores.method: scores.deviations.attributes for scores in section.methods if scores.deviations}
    axes = [name for name in next(iter(errors.values()), {}) if all(name in own for own in errors.values())]
    merits = {method: [1 / max(own[name], _NEGLIGIBLE_ERROR) for name in axes] for method, own in errors.items()}
    return Radar.against_best(axes, merits) if len(axes) >= _FEWEST_AXES else None


def _nearness_to_one(value: float) -> float:
    return value if value <= 1 else 1 / value


def _heat_maps(scores: MethodScores) -> Iterator[HeatMap]:
    if not (study := scores.study):
        return
    rows, columns = ((name.replace("_", " "), steps) for name, steps in study.thresholds.items())
    row, column = (steps.index(study.best[name]) for name, steps in study.thresholds.items())
    for metric, title in tables.GRID_METRICS.items():
        yield HeatMap(title, rows, columns, study.grids[metric], (row, column))


def _weights(evaluation: Evaluation) -> list[tuple[list[str], dict[str, float]]]:
    """Each set of weights, with the methods that share it."""
    sharing: dict[tuple[tuple[str, float], ...], list[str]] = {}
    for method, weights in evaluation.weights.items():
        sharing.setdefault(tuple(weights.items()), []).append(method)
    return [(methods, dict(weights)) for weights, methods in sharing.items()]
