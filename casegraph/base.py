"""A case base in Neo4j."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self

from casegraph.files import json_lines
from casegraph.graph.errors import InputError, Problem
from casegraph.graph.model.case import Case, Kind
from casegraph.graph.model.cases import Cases
from casegraph.graph.results.answers import Comparison, Result
from casegraph.graph.results.fits import Fit
from casegraph.graph.server import Address, locate
from casegraph.graph.settings import Settings
from casegraph.graph.store import terms
from casegraph.graph.store.cases.finding import find_case
from casegraph.graph.store.cases.pulling import list_cases, pull, rekey
from casegraph.graph.store.gateway import Gateway
from casegraph.graph.store.history.loading import LoadReport, load_cases
from casegraph.graph.store.rows import Rows
from casegraph.graph.store.runs.recording import write_runs
from casegraph.graph.store.schema import open_base
from casegraph.graph.support.garbage import collecting_rarely
from casegraph.graph.support.progress import Progress
from casegraph.jobs.answering import answer_targets
from casegraph.jobs.base_methods import Jobs
from casegraph.jobs.workers import Workers
from casegraph.mirror import Mirror
from casegraph.retrieval.retriever import Retriever
from casegraph.upkeep import Upkeep

if TYPE_CHECKING:
    import networkx

    from casegraph.retrieval.evaluation.results import Evaluation

_RUNS_IN_A_BATCH = 100


def connect(home: str | Path | None = None) -> "Base":
    """The base that NEO4J_URI names, or else the managed one, started if need be. `home` picks a managed base."""
    settings = Settings.from_environment()
    return Base(locate(settings, home), settings.home if home is None else Path(home).expanduser().absolute())


class Base(Jobs, Upkeep):
    """Safe to share between threads. Keyword options of retrieval are the fields of `Options`."""

    def __init__(self, address: Address, home: Path) -> None:
        self.address = address
        self.gateway = Gateway(address)
        self._mirror = Mirror(self.gateway, home)
        try:
            open_base(self.gateway)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.gateway.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: type[BaseException] | BaseException | TracebackType | None) -> None:
        self.close()

    @collecting_rarely()
    def load(
        self, cases: Iterable[Case], *, replace: bool = False, dry_run: bool = False, progress: Progress | None = None
    ) -> LoadReport:
        """Store cases. What a person corrected in the base is kept, unless `replace` is set."""
        extension = cases.vocabulary if isinstance(cases, Cases) else None
        stored_vocabulary = self.vocabulary
        vocabulary = stored_vocabulary.extended(extension) if extension else stored_vocabulary
        distinct = _distinct(vocabulary.normalise(case).as_precedent() for case in cases)
        if dry_run:
            return load_cases(self.gateway, distinct, replace, dry_run, progress)

        def store() -> LoadReport:
            report = load_cases(self.gateway, distinct, replace, dry_run, progress)
            if extension and vocabulary.model_dump() != stored_vocabulary.model_dump():
                self.gateway.writing(lambda transaction: terms.extend_vocabulary(transaction, extension))
            return report

        return self._changing(store)

    def join(self, rows: Sequence[Case], *, replace: bool = False, dry_run: bool = False) -> LoadReport:
        """Add a table's outcomes, landfalls and responses to the stored storms that its rows name."""
        from casegraph.loaders.tracks.joining import join_storms

        storms = {case.key: case for case in self.cases("typhoon")}
        if not storms:
            raise InputError([Problem("the base holds no storms to join; load the best tracks first")])
        joined = join_storms(rows, list(storms.values()), replace=replace)
        report = LoadReport(changed=len(joined.cases), kept=len(rows) - joined.matched, notices=joined.problems)
        if joined.cases and not dry_run:
            report.operation = self._revise([(storms[case.key], case) for case in joined.cases], "joined")
        return report

    def get(self, name: str, collection: str | None = None) -> Case:
        """A stored case by its id or key; failing that, an earlier target."""
        return self.gateway.reading(lambda transaction: find_case(transaction, name, collection)).whole()

    def cases(self, kind: Kind | None = None, progress: Progress | None = None) -> Iterator[Case]:
        """The stored cases, in key order. Any that an edit has broken are reported at the end, by `InputError`."""
        nodes = [case.node for case in list_cases(self.gateway) if kind is None or case.key.startswith(f"{kind}/")]
        problems: list[Problem] = []
        done = 0
        for batch in pull(self.gateway, nodes):
            yield from (stored.case for stored in batch if stored.case)
            problems += [problem for stored in batch for problem in stored.problems]
            if progress:
                progress(done := done + len(batch), len(nodes))
        if problems:
            raise InputError(problems)

    def export(self, progress: Progress | None = None, kind: Kind | None = None) -> Iterator[str]:
        """The cases, and what users added to the vocabulary, as JSON Lines that `read` and `load` take back."""
        return json_lines(self.cases(kind, progress), terms.users_entries(self.vocabulary))

    def cypher(self, query: str, parameters: Mapping[str, Any] | None = None, *, write: bool = False) -> Rows:
        """The rows of a query, or of a saved one by name. It is refused if it writes and `write` is not set."""
        from casegraph.queries import run_query

        return run_query(self.gateway, query, parameters or {}, write)

    def similarity_graph(self, method: str | None = None) -> "networkx.MultiDiGraph[str]":
        """The cases that `link` and `retrieve` found alike, with an edge from each to its precedents."""
        from casegraph.interchange.networks import similarity_graph

        return similarity_graph(self.gateway, method)

    def retriever(self, progress: Progress | None = None) -> Retriever:
        """The engine over the base as it is now."""
        return self._mirror.view(progress).retriever

    def retrieve(self, target: Case | str, *, write: bool = True, **options: Any) -> Result:
        """What happened in cases like this one? A text is a stored case's id."""
        (result,) = self.retrieve_many(
            [self.get(target) if isinstance(target, str) else target], write=write, **options
        )
        return result

    def retrieve_many(
        self,
        targets: Iterable[Case],
        *,
        write: bool = True,
        on_refusal: Callable[[InputError], None] | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Progress | None = None,
        **options: Any,
    ) -> Iterator[Result]:
        """A result for each target, in order, given out once it is written back. Long jobs use every core."""
        view = self._mirror.view()
        snapshot, retriever = view.snapshot, view.retriever
        left_out = [f"Left out: {problem}" for problem in snapshot.problems]
        batch: dict[str, tuple[Case, Result]] = {}

        def flush() -> list[Result]:
            answers = list(batch.values())
            batch.clear()
            if write and answers:
                rekey(self.gateway, snapshot.misfiled)
                view.models.write(self.gateway, retriever.fits)
                write_runs(self.gateway, answers, options)
            else:
                view.models.keep(retriever.fits)
            return [result for _, result in answers]

        crew = Workers(workers, scheduler)
        for target, result in answer_targets(retriever, list(targets), options, crew, on_refusal, progress):
            if target.key in batch or len(batch) == _RUNS_IN_A_BATCH:
                yield from flush()
            result.notes += left_out
            batch[target.key] = snapshot.vocabulary.normalise(target), result
        yield from flush()

    def tune(self, kind: Kind, pins: Mapping[str, float | None] | None = None, **options: Any) -> Fit:
        """Fit the default method now, and store the fit. `pins` sets weights, or frees them with `None`."""
        view = self._mirror.view()
        fit = view.retriever.tune(kind, pins, **options)
        view.models.write(self.gateway, view.retriever.fits, forced=True)
        return fit

    def compare(self, first: Case | str, second: Case | str, method: str | None = None) -> Comparison:
        """Two cases side by side, with the base's weights."""
        first, second = (self.get(case) if isinstance(case, str) else case for case in (first, second))
        return self.retriever().compare(first, second, method)

    def evaluate(self, kind: Kind, methods: str | Sequence[str] = (), **options: Any) -> "Evaluation":
        """Measure methods on the stored cases. Keyword options include the fields of `Plan`. Nothing is written."""
        from casegraph.retrieval.evaluation.run import evaluate

        return evaluate(self.retriever(), kind, methods, **options)


def _distinct(cases: Iterable[Case]) -> list[Case]:
    """Identical repeats are one case; different ones under one id are an error."""
    by_key: dict[str, Case] = {}
    problems = [
        Problem("given twice, with different content", place=f"case {case.id}", field="id")
        for case in cases
        if (first := by_key.setdefault(case.key, case)) is not case and first.digest() != case.digest()
    ]
    if problems:
        raise InputError(problems)
    return list(by_key.values())
