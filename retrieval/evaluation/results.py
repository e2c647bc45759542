"""What an evaluation found. docs/evaluation.md defines each figure."""

from pydantic import Field

from casegraph.graph.model.case import Kind
from casegraph.graph.results.answers import Answer


class Figure(Answer):
    value: float
    low: float | None = None
    high: float | None = None
    """With `low`, a 95% bootstrap interval."""


class CalibrationBin(Answer):
    forecast: float
    observed: float
    count: int


class ScenarioFigures(Answer):
    """For one scenario, or for all together. A figure that would divide by zero is absent."""

    scored: int
    observed: float
    forecast: float
    precision: Figure | None = None
    recall: Figure | None = None
    f1: Figure | None = None
    brier: Figure | None = None
    skill: Figure | None = None
    calibration_error: Figure | None = None


class OutcomeFigures(Answer):
    """For one outcome, or for all together."""

    scored: int
    skill: Figure | None = None
    coverage: Figure | None = None
    width: Figure | None = None


class PaperMetrics(Answer):
    """Table 7 of the cascade paper. Counts are means for a target; ratios are of the totals."""

    nts: float
    nrs: float
    nrts: float
    nrso: float
    recall_ratio: float
    accuracy: float
    re: float
    jpi: float


class ThresholdStudy(Answer):
    """The cascade paper's three perspectives. A grid has a row for each value of the first threshold."""

    thresholds: dict[str, list[float]]
    best: dict[str, float]
    optimum: PaperMetrics
    satisfactory: int
    """Pairs of thresholds with a JPI-central of 0.65 or more."""
    efficient: int
    """Those of them with an RE of 0.5 or more."""
    sensitivity: dict[str, dict[str, float]]
    """By metric and threshold, the mean range that the metric covers as that threshold alone varies."""
    grids: dict[str, list[list[float]]]


class Deviations(Answer):
    """Table 10 of the GC paper, averaged over the targets."""

    attributes: dict[str, float]
    mean: float
    match: str | None = None
    """The best match, where there is a single target."""


class MethodScores(Answer):
    method: str
    unanswered: int = 0
    all_scenarios: ScenarioFigures | None = None
    scenarios: dict[str, ScenarioFigures] | None = None
    calibration: list[CalibrationBin] | None = None
    paper: PaperMetrics | None = None
    study: ThresholdStudy | None = None
    all_outcomes: OutcomeFigures | None = None
    outcomes: dict[str, OutcomeFigures] | None = None
    deviations: Deviations | None = None


class Section(Answer):
    """Every method's scores on one set of targets."""

    targets: int
    methods: list[MethodScores]

    def __getitem__(self, method: str) -> MethodScores:
        return {scores.method: scores for scores in self.methods}[method]


class Evaluation(Answer):
    kind: Kind
    scheme: str
    scope: str | None = None
    seed: int
    cases: int
    duplicates: int
    """Records beyond the first of their event."""
    candidates: int
    """Cases that could be targets. `overall.targets` is smaller if they were sampled."""
    folds: int
    shown: list[str]
    """The attributes that targets showed."""
    overall: Section
    collections: dict[str, Section] = Field(default_factory=dict)
    weights: dict[str, dict[str, float]] = Field(default_factory=dict)
    """By method, each attribute's share of the weight, averaged over the targets."""
    notes: list[str] = Field(default_factory=list)
