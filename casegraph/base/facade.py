"""`Base`: everything that can be done with a case base. The work is in the modules beside this one."""

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from datetime import datetime
from os import PathLike
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self, Unpack

from casegraph.base import asking, editing, jobs, loading, naming, retaining, search
from casegraph.base.changing import changing
from casegraph.base.search import Found, Search
from casegraph.base.track_record import TrackRecord, track_record
from casegraph.files import Told, json_lines
from casegraph.graph.errors import DatabaseError, InputError
from casegraph.graph.model.case import KINDS, Case, Kind
from casegraph.graph.model.cases import Cases
from casegraph.graph.results.answers import Comparison, Result
from casegraph.graph.results.fits import Fit
from casegraph.graph.server import Address, locate
from casegraph.graph.settings import Settings
from casegraph.graph.store import terms
from casegraph.graph.store.backup.restoring import fill_from_backup, verify_backup
from casegraph.graph.store.backup.saving import BackupReport, write_backup
from casegraph.graph.store.gateway import Gateway
from casegraph.graph.store.history import undoing
from casegraph.graph.store.history.changes import CaseChange, Deletion, deleted_cases, operation_changes
from casegraph.graph.store.history.loading import LoadReport
from casegraph.graph.store.history.retaining import Retention
from casegraph.graph.store.history.revising import delete_cases
from casegraph.graph.store.opening import open_base
from casegraph.graph.store.rows import Rows
from casegraph.graph.store.runs.listing import RunDetails, RunSummary, inspect_run, list_runs
from casegraph.graph.store.runs.pruning import PruneReport, prune_runs
from casegraph.graph.store.runs.reading import Run, latest_runs, runs_of
from casegraph.graph.support.garbage import collecting_rarely
from casegraph.graph.support.progress import Progress
from casegraph.graph.vocabulary import Vocabulary
from casegraph.jobs.workers import Workers
from casegraph.mirror import Mirror
from casegraph.queries import find_saved, run_query
from casegraph.retrieval.query import RetrievalOptions, ScopeOptions
from casegraph.retrieval.retriever import Retriever

if TYPE_CHECKING:
    import networkx

    from casegraph.graph.editing.findings import Checkup
    from casegraph.jobs.linking import LinkReport
    from casegraph.loaders.context import ReadKeywords
    from casegraph.retrieval.evaluation.plan import EvaluationOptions
    from casegraph.retrieval.evaluation.results import Evaluation

_USUAL_WRITES = (
    *("schema/begin_commit", "runs/incidents", "runs/write_runs", "shared/read_links", "history/add_versions"),
    *("cases/read_skeletons", "cases/create_nodes", "cases/change_nodes", "cases/outdate_links"),
)


def connect(home: str | Path | None = None) -> "Base":
    """The base that NEO4J_URI names, or else the managed one, started if need be. `home` picks a managed base."""
    settings = Settings.from_environment()
    return Base(locate(settings, home), settings.home if home is None else Path(home).expanduser().absolute())


def restore_backup(
    path: str | PathLike[str], home: str | Path | None = None, progress: Progress | None = None
) -> BackupReport:
    """Fill the empty base that `connect(home)` would open from a backup. Repeating it finishes an interrupted one."""
    backup_id, contents = verify_backup(Path(path))
    with closing(Gateway(locate(Settings.from_environment(), home))) as gateway:
        fill_from_backup(gateway, Path(path), backup_id, contents, progress)
    return contents


class Base:
    """Safe to share between threads.

    A `name` is a case's key, its id or, failing those, its name. A method that changes cases and returns a text
    returns the id of its operation, for `undo`.
    """

    def __init__(self, address: Address, home: Path) -> None:
        self.address, self.home = address, home
        self.gateway = Gateway(address)
        self._mirror = Mirror(self.gateway, home)
        try:
            open_base(self.gateway, home)
        except BaseException:
            self.close()
            raise

    def by(self, author: str) -> Self:
        """The same base, whose changes and runs name another person than this account. Closing either closes both."""
        other = copy.copy(self)
        other.gateway = self.gateway.by(author)
        return other

    def close(self) -> None:
        self.gateway.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: type[BaseException] | BaseException | TracebackType | None) -> None:
        self.close()

    # Reading

    @property
    def vocabulary(self) -> Vocabulary:
        return terms.stored_vocabulary(self.gateway)[0]

    def resolve(self, name: str, collection: str | None = None, *, targets_first: bool = False) -> naming.Resolved:
        """Which case a name means. Where a precedent and a target share it, the precedent, unless `targets_first`."""
        return naming.resolve(self.gateway, name, collection, targets_first)

    def get(self, name: str, collection: str | None = None) -> Case:
        """A stored case; failing that, an earlier target."""
        return naming.case_or_target(self.gateway, name, collection).whole()

    def precedent(self, name: str, collection: str | None = None) -> Case:
        """A stored case, and never a target."""
        return naming.precedent(self.gateway, name, collection).whole()

    def target(self, name: str, collection: str | None = None) -> Case:
        """An earlier target as it was last described; failing that, a stored case."""
        return naming.case_or_target(self.gateway, name, collection, targets_first=True).whole()

    def cases(self, kind: Kind | None = None, progress: Progress | None = None) -> Iterator[Case]:
        """The stored cases, in key order. Any that an edit has broken are reported at the end, by `InputError`."""
        return loading.stored_cases(self.gateway, kind, progress)

    def count(self, kind: Kind, **scope: Unpack[ScopeOptions]) -> int:
        """How many stored cases of a kind lie within `where`, `before` and `near`."""
        return search.count(self.retriever(), kind, scope)

    def search(self, wanted: Search | str = "") -> Found:
        """The stored cases that hold some words, or meet a `Search`. `InputError` names each field that is unclear."""
        return search.find(
            self.gateway, self._mirror.view(), Search(words=wanted) if isinstance(wanted, str) else wanted
        )

    def export(self, progress: Progress | None = None, kind: Kind | None = None) -> Iterator[str]:
        """The cases, and what users added to the vocabulary, as JSON Lines that `read` and `load` take back."""
        return json_lines(loading.exported_cases(self.gateway, kind, progress), terms.users_entries(self.vocabulary))

    def cypher(self, query: str, parameters: Mapping[str, Any] | None = None, *, write: bool = False) -> Rows:
        """The rows of a query, or of a saved one by name. It is refused if it writes and `write` is not set."""
        if (saved := find_saved(query)) and "same_event" in saved.text:
            view = self._mirror.view()
            with suppress(DatabaseError):  # An account that may only read gets the labels as they stand.
                view.settle(self.gateway)
        return run_query(self.gateway, query, parameters or {}, write)

    def similarity_graph(self, method: str | None = None) -> "networkx.MultiDiGraph[str]":
        """The cases that `link` and `retrieve` found alike, with an edge from each to its precedents."""
        from casegraph.interchange.networks import similarity_graph

        return similarity_graph(self.gateway, method)

    # Asking

    def retriever(self, progress: Progress | None = None) -> Retriever:
        """The engine over the base as it is now."""
        return self._mirror.view(progress).retriever

    def prepare(self, progress: Progress | None = None) -> None:
        """Pull the cases and fit the default methods now, so that the next answer, in any process, need not wait."""
        view = self._mirror.view(progress)
        for kind in KINDS:
            if len(view.snapshot.columns[kind]):
                view.retriever.fit(kind)
        view.models.keep(view.retriever.fits)

    def plan_writes(self) -> None:
        """Have Neo4j plan the queries of a run and an edit, without running them. Its first plans take seconds."""
        self.gateway.explain(*_USUAL_WRITES)

    def incident(self, text: str, id: str | None = None, **options: "Unpack[ReadKeywords]") -> Told:
        """A first report, to `retrieve`. If `id` names a live incident, the report is added to that."""
        if "vocabulary" not in options:
            options["vocabulary"] = self.retriever().vocabulary
        return asking.incident(self.gateway, text, id, options)

    def retrieve(
        self,
        target: Case | Told | str,
        *,
        write: bool = True,
        update: bool | None = None,
        **options: Unpack[RetrievalOptions],
    ) -> Result:
        """What happened in cases like this one? A text names a stored case.

        If another incident has the target's id, it gets one of its own, which is `result.target`. `update` says that
        it is, or is not, a later report of that incident; by default the facts decide.
        """
        asked = self.get(target) if isinstance(target, str) else target
        (result,) = self.retrieve_many([asked], write=write, update=update, **options)
        return result

    def retrieve_many(
        self,
        targets: Iterable[Case | Told],
        *,
        write: bool = True,
        update: bool | None = None,
        on_refusal: Callable[[InputError], None] | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Progress | None = None,
        **options: Unpack[RetrievalOptions],
    ) -> Iterator[Result]:
        """A result for each target, in order, given out once it is written back. Long jobs use every core."""
        view, crew = self._mirror.view(), Workers(workers, scheduler)
        asked = [Told(target) if isinstance(target, Case) else target for target in targets]
        yield from asking.answer(self.gateway, view, asked, options, write, update, crew, on_refusal, progress)

    def compare(self, first: Case | str, second: Case | str, method: str | None = None) -> Comparison:
        """Two cases side by side, with the base's weights."""
        return self.retriever().compare(self._case(first), self._case(second), method)

    def tune(self, kind: Kind, pins: Mapping[str, float | None] | None = None, **options: Unpack[ScopeOptions]) -> Fit:
        """Fit the default method now, and store the fit. `pins` sets weights, or frees them with `None`."""
        view = self._mirror.view()
        fit = view.retriever.tune(kind, pins, **options)
        view.models.write(self.gateway, view.retriever.fits, forced=True)
        return fit

    def evaluate(
        self, kind: Kind, methods: str | Sequence[str] = (), **options: "Unpack[EvaluationOptions]"
    ) -> "Evaluation":
        """Measure methods on the stored cases. Nothing is written."""
        from casegraph.retrieval.evaluation.run import evaluate

        return evaluate(self.retriever(), kind, methods, **options)

    # Runs and long jobs

    def targets(self, limit: int = 20, offset: int = 0) -> list[Run]:
        """Each target's latest run, newest first."""
        return latest_runs(self.gateway, limit, offset)

    def target_runs(self, name: str, limit: int = 20, until: str | None = None) -> list[Run]:
        """One target's runs with their answers, newest first. `until` is the id of the newest one wanted."""
        return runs_of(self.gateway, naming.target_key(self.gateway, name), limit, until)

    def runs(
        self, limit: int = 20, offset: int = 0, *, job: str | None = None, case: str | None = None
    ) -> list[RunSummary]:
        """The latest runs, newest first. `case` is a target's id or key."""
        return list_runs(self.gateway, limit, offset, job, case)

    def run(self, id: str) -> RunDetails:
        """One run, with its inputs and its answer as they were."""
        return inspect_run(self.gateway, id)

    def prune_runs(
        self,
        *ids: str,
        before: datetime | str | None = None,
        everything: bool = False,
        job: str | None = None,
        current: bool = False,
        dry_run: bool = False,
        progress: Progress | None = None,
    ) -> PruneReport:
        """Remove runs, for good. Those whose relationships are still shown stay, unless `current` is set."""
        return prune_runs(
            self.gateway, ids, jobs.pruning_limit(ids, before, everything), job, current, dry_run, progress
        )

    def link(
        self,
        kind: Kind | None = None,
        *,
        top: int = 10,
        full: bool = False,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Progress | None = None,
    ) -> "list[LinkReport]":
        """Give every case relationships to its nearest, with a run for each kind. Only what has changed is redone."""
        return jobs.link(self.gateway, self._mirror, kind, top, full, Workers(workers, scheduler), progress)

    # Changing

    def load(
        self, cases: Iterable[Case], *, replace: bool = False, dry_run: bool = False, progress: Progress | None = None
    ) -> LoadReport:
        """Store cases. What a person corrected in the base is kept, unless `replace` is set."""
        return loading.load(self.gateway, self.vocabulary, cases, replace, dry_run, progress)

    def load_files(
        self,
        *paths: str | PathLike[str],
        replace: bool = False,
        dry_run: bool = False,
        progress: Progress | None = None,
        **options: "Unpack[ReadKeywords]",
    ) -> tuple[LoadReport, Cases]:
        """Read files and store their cases, skipping those that the base holds as they are. Also gives those read."""
        from casegraph.base.reloading import load_files

        return load_files(self.gateway, list(map(Path, paths)), replace, dry_run, progress, **options)

    def join(self, rows: Sequence[Case], *, replace: bool = False, dry_run: bool = False) -> LoadReport:
        """Add a table's outcomes, landfalls and responses to the stored storms that its rows name."""
        return loading.join(self.gateway, rows, replace, dry_run)

    def drafts(self, limit: int | None = None, offset: int = 0) -> list[Case]:
        """Cases that nobody has checked, in key order."""
        return editing.drafts(self.gateway, limit, offset)

    def count_drafts(self) -> int:
        return len(editing.draft_nodes(self.gateway))

    def confirm(self, draft: Case | str) -> str:
        """Given the case as it was read, this and `reject` refuse if someone has changed it since."""
        return editing.review(self.gateway, self._precedent(draft), confirmed=True)

    def reject(self, draft: Case | str) -> str:
        """Delete a draft. Loading its report again does not bring it back."""
        return editing.review(self.gateway, self._precedent(draft), confirmed=False)

    def revise(self, before: Case, after: Case) -> str:
        """Replace a case as it was read. Raises `ChangedMeanwhileError` if someone has changed it since."""
        return editing.revise(self.gateway, self.vocabulary, before, after)

    def correct(self, case: Case | str, facts: Mapping[str, Any]) -> Case:
        """Set facts by name, as in `{"Wave height": 3, "Vessel Fire": False}`, and return the case as stored."""
        before = self._precedent(case)
        editing.correct(self.gateway, self.vocabulary, before, facts)
        return self.precedent(before.key)

    def retain(
        self,
        target: Case | str,
        scenarios: Sequence[str] = (),
        outcomes: Mapping[str, Any] | None = None,
        response: str | None = None,
        lessons: str | None = None,
        *,
        facts: Mapping[str, Any] | None = None,
        id: str | None = None,
        as_read: Case | None = None,
    ) -> Retention:
        """Make a target a precedent. Each of `scenarios` is a name or a chain, as in "Hull Rupture > Hull Flooding"."""
        told = {name: text for name, text in (("response", response), ("lessons", lessons)) if text} | dict(facts or {})
        return retaining.retain(self.gateway, self.vocabulary, target, scenarios, outcomes or {}, told, id, as_read)

    def delete(self, *names: str, collection: str | None = None) -> str:
        """Delete cases. Their history stays, and loading their unchanged source does not bring them back."""
        with changing(self.gateway):
            keys = [naming.precedent(self.gateway, name, collection).key for name in names]
            return delete_cases(self.gateway, keys)

    def merge(self, kept: str, duplicate: str) -> tuple[str, list[str]]:
        """Add to one case what only its duplicate knows, and delete that. Also returns the facts left out."""
        return editing.merge(self.gateway, self.precedent(kept), self.precedent(duplicate))

    def mark_distinct(self, first: str, second: str, *, distinct: bool = True) -> None:
        """Record that two cases are of different events, so that `check` stops pairing them; or take that back."""
        editing.mark_distinct(self.gateway, self.precedent(first), self.precedent(second), distinct)

    def distinct(self) -> list[tuple[str, str]]:
        """The keys of the pairs that are marked as different events."""
        return sorted((first, second) for first, second in self.gateway.read("history/distinct_pairs"))

    # Looking back, and going back

    def history(self, name: str, collection: str | None = None) -> list[undoing.Entry]:
        """A case's versions, oldest first, even if it is deleted."""
        key = naming.past_or_present_key(self.gateway, name, collection)
        return self.gateway.reading(lambda transaction: undoing.read_history(transaction, key))

    def operations(self, limit: int = 20) -> list[undoing.PastOperation]:
        """The latest loads and other changes, newest first."""
        return undoing.recent_operations(self.gateway, limit)

    def changes(self, operation: str, limit: int = 20, offset: int = 0) -> list[CaseChange]:
        """What an operation did to each of its cases, in key order."""
        return operation_changes(self.gateway, operation, limit, offset)

    def deleted(self, limit: int = 20, offset: int = 0) -> list[Deletion]:
        """The cases that stand deleted, rejected or merged away, latest first. `restore` brings one back."""
        return deleted_cases(self.gateway, limit, offset)

    def track_record(self, name: str | None = None) -> TrackRecord:
        """How the advice did in the cases that were retained afterwards, or in one of them."""
        return track_record(self.gateway, name and self.resolve(name).key)

    def restore(self, name: str, version: int | None = None, collection: str | None = None) -> Case:
        """Bring back a version; by default the last one of a case that is deleted, or was edited in Cypher."""
        with changing(self.gateway):
            key = naming.past_or_present_key(self.gateway, name, collection)
            return self.gateway.writing(lambda transaction: undoing.restore_version(transaction, key, version=version))

    def undo(self, operation: str, progress: Progress | None = None) -> undoing.UndoReport:
        """Take back a load or any other operation, and keep what was changed afterwards."""
        with changing(self.gateway):
            return undoing.undo_operation(self.gateway, operation, progress)

    @collecting_rarely()
    def check(self, progress: Progress | None = None) -> "Checkup":
        """What is wrong with the base, and how well it covers its attributes and scenarios. Changes nothing."""
        from casegraph.graph.store.cases.inspecting import check_base

        return check_base(self.gateway, progress)

    @collecting_rarely()
    def backup(
        self,
        path: str | PathLike[str],
        *,
        overwrite: bool = False,
        everything: bool = False,
        progress: Progress | None = None,
    ) -> BackupReport:
        """Write the whole base to a file, which `casegraph.restore_backup` reads into an empty base."""
        return write_backup(self.gateway, Path(path), overwrite, everything, progress)

    def _case(self, given: Case | str) -> Case:
        return self.get(given) if isinstance(given, str) else given

    def _precedent(self, given: Case | str) -> Case:
        return self.precedent(given) if isinstance(given, str) else given
