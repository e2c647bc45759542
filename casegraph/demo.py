"""The example base: the papers' cases, and invented accidents that say they are."""

from collections.abc import Iterator

from casegraph.base import Base
from casegraph.files import EXAMPLES, read, read_options, read_told
from casegraph.graph.model.case import Case
from casegraph.graph.results.answers import Result
from casegraph.loaders.reading import read_paths

FIRST_REPORT = (
    "Ferry reports engine room fire, fuel sprayed on the exhaust. Blackout, drifting. 240 POB, no injuries so far."
)
_TARGETS = (
    ("ragasa.csv", "gc-paper"),
    ("ragasa-forecast.json", "gc"),
    ("mariano-perez-ix.json", "cascade-paper"),
    ("mariano-perez-ix.json", "cascade"),
)


def example_cases() -> list[Case]:
    paths = [EXAMPLES / name for name in ("typhoons-2014-2024.csv", "orko.json", "accidents.jsonl")]
    # Not by `read`, which would warn of the misprint that is left out here.
    return [_without_misprint(case) for case in read_paths(paths, read_options()).cases]


def run_demo(base: Base, top: int = 5) -> Iterator[Result]:
    """Store the examples, then answer each paper's own target and an invented first report."""
    base.load(example_cases(), replace=True)
    for file, method in _TARGETS:
        yield base.retrieve(read(EXAMPLES / file)[0], method=method, top=top, update=True)
    yield base.retrieve(read_told(FIRST_REPORT, "first-report"), top=top, update=True)


def _without_misprint(case: Case) -> Case:
    """Row 19 of the paper's table counts affected people in persons, under a header that says 10,000 persons."""
    if (case.kind, case.id) != ("typhoon", "19"):
        return case
    return case.model_copy(update={"outcomes": {n: v for n, v in case.outcomes.items() if n != "Affected people"}})
