"""The methods of `Base` that keep it: review, retain, history, check and backup. docs/upkeep.md describes them.

Each imports what it needs when it runs, to keep that off the everyday retrieval.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from casegraph.graph.errors import CasegraphError, UsageError
from casegraph.graph.model.case import Case
from casegraph.graph.server import locate
from casegraph.graph.settings import Settings
from casegraph.graph.store import terms
from casegraph.graph.store.cases.during import link_accidents_to_storms
from casegraph.graph.store.cases.finding import find_precedent
from casegraph.graph.store.cases.pulling import list_cases, pull, rekey
from casegraph.graph.store.gateway import Gateway
from casegraph.graph.store.history.revising import delete_cases, revise_cases
from casegraph.graph.support.garbage import collecting_rarely
from casegraph.graph.support.progress import Progress
from casegraph.graph.vocabulary import Vocabulary

if TYPE_CHECKING:
    from casegraph.graph.editing.findings import Checkup
    from casegraph.graph.store.backup.saving import BackupReport
    from casegraph.graph.store.history.retaining import Retention
    from casegraph.graph.store.history.undoing import Entry, PastOperation, UndoReport

_T = TypeVar("_T")


def restore_backup(
    path: str | PathLike[str], home: str | Path | None = None, progress: Progress | None = None
) -> "BackupReport":
    """Fill the empty base that `connect(home)` would open from a backup. Repeating it finishes an interrupted one."""
    from casegraph.graph.store.backup.restoring import fill_from_backup, verify_backup

    backup_id, contents = verify_backup(Path(path))
    with closing(Gateway(locate(Settings.from_environment(), home))) as gateway:
        fill_from_backup(gateway, Path(path), backup_id, contents, progress)
    return contents


class Upkeep:
    """A `name` is a case's id or key. Methods that return a text return the id of their operation, for `undo`."""

    gateway: Gateway

    @property
    def vocabulary(self) -> Vocabulary:
        return self.gateway.reading(terms.read_vocabulary)[0]

    def drafts(self, limit: int | None = None, offset: int = 0) -> list[Case]:
        """Cases that nobody has checked, in key order."""
        nodes = self.gateway.read("cases/list_drafts")[0]["nodes"][offset:][:limit]
        return [stored.case for batch in pull(self.gateway, nodes) for stored in batch if stored.case]

    def precedent(self, name: str, collection: str | None = None) -> Case:
        """A stored case, and never a target."""
        return self.gateway.reading(lambda transaction: find_precedent(transaction, name, collection)).whole()

    def confirm(self, draft: Case | str) -> str:
        """Given the case as it was read, this and `reject` refuse if someone has changed it since."""
        case = self._draft(draft)
        return self._revise([(case, case.model_copy(update={"status": "confirmed"}))], "confirmed")

    def reject(self, draft: Case | str) -> str:
        """Delete a draft. Loading its report again does not bring it back."""
        return self._revise([(self._draft(draft), None)], "rejected")

    def revise(self, before: Case, after: Case) -> str:
        """Replace a case as it was read. Raises `ChangedMeanwhileError` if someone has changed it since."""
        from casegraph.graph.model.facts import checked

        after = self.vocabulary.normalise(checked(after.model_dump()))
        return self._revise([(before, after)], "corrected")

    def correct(self, case: Case | str, facts: Mapping[str, Any]) -> Case:
        """Set facts by name, as in `{"Wave height": 3, "Vessel Fire": False}`, and return the case as stored."""
        from casegraph.corrections import corrected

        before = self.precedent(case) if isinstance(case, str) else case
        self._revise([(before, corrected(before, facts, self.vocabulary))], "corrected")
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
    ) -> "Retention":
        """Make a target a precedent. Each of `scenarios` is a name or a chain, as in "Hull Rupture > Hull Flooding"."""
        from casegraph.corrections import concluded
        from casegraph.graph.store.history.retaining import retain_target
        from casegraph.graph.vocabulary.near_misses import names_in, near_misses

        vocabulary = self.vocabulary
        target = target if isinstance(target, str) else vocabulary.normalise(target)
        told = {name: text for name, text in (("response", response), ("lessons", lessons)) if text} | dict(facts or {})
        chains = [scenarios] if isinstance(scenarios, str) else scenarios

        def complete(case: Case, unfolding: bool) -> Case:
            whole = concluded(case, chains, outcomes or {}, told, vocabulary)
            if not (whole.scenarios or whole.outcomes) or (unfolding and not (chains or outcomes)):
                wanted = "--scenario NAME" if case.kind == "accident" else "--outcome NAME=VALUE"
                raise CasegraphError(f"case {case.id}: a precedent needs what really happened; give {wanted}")
            return whole

        retention = self._changing(lambda: self.gateway.writing(lambda tx: retain_target(tx, target, id, complete)))
        retention.notices += map(str, near_misses(vocabulary, sorted(names_in(retention.case))))
        return retention

    def history(self, name: str, collection: str | None = None) -> "list[Entry]":
        """A case's versions, oldest first, even if it is deleted."""
        from casegraph.graph.store.history.undoing import read_history

        return self.gateway.reading(lambda transaction: read_history(transaction, name, collection))

    def operations(self, limit: int = 20) -> "list[PastOperation]":
        """The latest loads and other changes, newest first."""
        from casegraph.graph.store.history.undoing import recent_operations

        return recent_operations(self.gateway, limit)

    def restore(self, name: str, version: int | None = None, collection: str | None = None) -> Case:
        """Bring back a version; by default the last one of a case that is deleted, or was edited in Cypher."""
        from casegraph.graph.store.history.undoing import restore_version

        return self._changing(lambda: self.gateway.writing(lambda tx: restore_version(tx, name, collection, version)))

    def undo(self, operation: str, progress: Progress | None = None) -> "UndoReport":
        """Take back a load or any other operation, and keep what was changed afterwards."""
        from casegraph.graph.store.history.undoing import undo_operation

        return self._changing(lambda: undo_operation(self.gateway, operation, progress))

    def delete(self, *names: str, collection: str | None = None) -> str:
        """Delete cases. Their history stays, and loading their unchanged source does not bring them back."""
        return self._changing(lambda: delete_cases(self.gateway, names, collection))

    @collecting_rarely()
    def check(self, progress: Progress | None = None) -> "Checkup":
        """What is wrong with the base, and how well it covers its attributes and scenarios. Changes nothing."""
        from casegraph.graph.store.cases.inspecting import check_base

        return check_base(self.gateway, progress)

    def merge(self, kept: str, duplicate: str) -> tuple[str, list[str]]:
        """Add to one case what only its duplicate knows, and delete that. Also returns the facts left out."""
        from casegraph.graph.editing.merging import merged

        one, other = self.precedent(kept), self.precedent(duplicate)
        if one.key == other.key or one.kind != other.kind:
            raise UsageError("a merge takes two different cases of one kind")
        whole, left_out = merged(one, other)
        return self._revise([(one, whole), (other, None)], f"merged {other.key} into {one.key}"), left_out

    def mark_distinct(self, first: str, second: str) -> None:
        """Record that two cases are of different events, so that `check` stops pairing them."""
        keys = [self.precedent(name).key for name in (first, second)]
        self._changing(
            lambda: self.gateway.writing(lambda tx: tx.run("history/mark_distinct", keys=keys), alters_base=False)
        )

    @collecting_rarely()
    def backup(
        self,
        path: str | PathLike[str],
        *,
        overwrite: bool = False,
        everything: bool = False,
        progress: Progress | None = None,
    ) -> "BackupReport":
        """Write the whole base to a file, which `casegraph.restore_backup` reads into an empty base."""
        from casegraph.graph.store.backup.saving import write_backup

        return write_backup(self.gateway, Path(path), overwrite, everything, progress)

    def _draft(self, draft: Case | str) -> Case:
        case = self.precedent(draft) if isinstance(draft, str) else draft
        if case.status != "draft":
            raise CasegraphError(f"case {case.id} is confirmed already; `casegraph delete` removes such a case")
        return case

    def _revise(self, revisions: Sequence[tuple[Case, Case | None]], action: str) -> str:
        return self._changing(lambda: revise_cases(self.gateway, revisions, action))

    def _changing(self, change: Callable[[], _T]) -> _T:
        """Cases made or renamed in Cypher get their keys first, and links to storms follow the change."""
        rekey(self.gateway, [case for case in list_cases(self.gateway) if case.is_misfiled])
        outcome = change()
        link_accidents_to_storms(self.gateway)
        return outcome
