"""Every retrieval method, by name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from casegraph.graph.errors import UsageError
from casegraph.graph.model.case import Kind
from casegraph.graph.results.answers import Result
from casegraph.retrieval.learned import accidents, storms
from casegraph.retrieval.published import base_rates, baselines, cascade, fusion, hierarchical
from casegraph.retrieval.published.typhoon_similarity import as_printed, as_tabulated
from casegraph.retrieval.query import Query


@dataclass(frozen=True)
class Method:
    kind: Kind | None
    """None if it serves both."""
    answer: Callable[[Query], Result]
    fitted: bool = False


METHODS = {
    "cascade": Method("accident", accidents.answer, fitted=True),
    "gc": Method("typhoon", storms.answer, fitted=True),
    "cascade-paper": Method("accident", partial(cascade.answer, weighted=True)),
    "cascade-mean": Method("accident", partial(cascade.answer, weighted=False)),
    "gc-paper": Method("typhoon", partial(fusion.answer, local=as_tabulated)),
    "gc-equations": Method("typhoon", partial(fusion.answer, local=as_printed)),
    "hierarchical": Method("accident", hierarchical.answer),
    **{name: Method("typhoon", answer) for name, answer in baselines.BASELINES.items()},
    "base-rates": Method(None, base_rates.answer),
}
DEFAULT_METHODS: dict[Kind, str] = {"accident": "cascade", "typhoon": "gc"}


def choose_method(name: str | None, kind: Kind) -> str:
    if name is None:
        return DEFAULT_METHODS[kind]
    offered = [known for known, method in METHODS.items() if method.kind in (kind, None)]
    if name not in offered:
        raise UsageError(f"{name!r} is not a method for {kind}s; choose from {', '.join(offered)}")
    return name
