"""Storing cases from a source: in batches, idempotently, and without overwriting what a person corrected."""

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from pydantic import ValidationError

from casegraph.graph.editing.differences import carry_corrections, differences
from casegraph.graph.editing.merging import merged
from casegraph.graph.errors import InputError, Problem, Remedy
from casegraph.graph.identity.sameness import Sameness, sameness
from casegraph.graph.model.case import PROSE_FIELDS, Case
from casegraph.graph.store.cases.decoding import Stored, read_cases
from casegraph.graph.store.gateway import ContendedError, Gateway, Transaction
from casegraph.graph.store.history.versions import (
    Change,
    Content,
    Operation,
    Version,
    apply_changes,
    as_last_loaded,
    read_versions,
)
from casegraph.graph.support.batching import batches
from casegraph.graph.support.progress import Progress

NODES_IN_A_BATCH = 15_000
_CHARACTERS_A_NODE = 500
_OVERWRITE = Remedy("take the file's version", "replace")


@dataclass
class LoadReport:
    new: int = 0
    changed: int = 0
    unchanged: int = 0
    kept: int = 0
    """Stored cases left as they were, although the source differs; `notices` say why."""
    notices: list[Problem] = field(default_factory=list)
    operation: str | None = None
    """The id by which the load can be undone, if it changed anything."""


@dataclass(frozen=True)
class _Decision:
    outcome: str
    change: Change | None = None
    notice: Problem | None = None
    is_clash: bool = False
    reread: tuple[str, str] | None = None
    """The key and new digest of a removed case whose untouched source is read differently now."""


def load_cases(
    gateway: Gateway,
    cases: Sequence[Case],
    replace: bool = False,
    dry_run: bool = False,
    progress: Progress | None = None,
) -> LoadReport:
    """Store cases whose keys are distinct. If any would displace a different case, none is stored."""
    parts = list(in_batches(cases))
    known_files = frozenset(gateway.read("history/known_files")[0]["hashes"])
    decide = partial(_decide, replace=replace, known_files=known_files)
    # A first pass without the lock finds clashes, and the batches that hold nothing new.
    previews = [gateway.reading(partial(decide, contents=list(map(Content, batch)), preview=True)) for batch in parts]
    if clashes := [d.notice for decisions in previews for d in decisions if d.is_clash and d.notice]:
        raise InputError(clashes)

    if not dry_run and (reread := [d.reread for decisions in previews for d in decisions if d.reread]):
        # So that they also stay out when another part of the file changes.
        gateway.writing(lambda transaction: transaction.run("history/renew_hashes", cases=reread), alters_base=False)
    operation = Operation("loaded")

    def store(batch: Sequence[Case], preview: list[_Decision]) -> list[_Decision]:
        pending = [Content(case) for case, d in zip(batch, preview, strict=True) if d.outcome in ("new", "changed")]
        if dry_run or not pending:
            return preview
        for content in pending:
            _ = content.digest, content.json, content.subgraph

        def commit(transaction: Transaction) -> list[_Decision]:
            decisions = decide(transaction, pending, preview=False)
            if not transaction.locked and any(decision.outcome != "new" for decision in decisions):
                raise ContendedError
            apply_changes(transaction, [d.change for d in decisions if d.change], operation)
            return [_Decision(d.outcome, None, d.notice) for d in decisions]

        settled = [d for d in preview if d.outcome not in ("new", "changed")]
        if all(decision.outcome != "changed" for decision in preview):
            # The unique key guards a new case, so the server can build two such batches at once.
            with suppress(ContendedError):
                return settled + gateway.writing(commit, lock_late=True)
        return settled + gateway.writing(commit)

    outcomes: Counter[str] = Counter()
    notices = []
    # One batch is prepared while the server builds a second and commits a third.
    workers = ThreadPoolExecutor(3)
    try:
        for decisions in workers.map(store, parts, previews):
            outcomes.update(decision.outcome for decision in decisions)
            notices += [decision.notice for decision in decisions if decision.notice]
            if progress:
                progress(outcomes.total(), len(cases))
    finally:
        workers.shutdown(cancel_futures=True)
    stored = not dry_run and (outcomes["new"] or outcomes["changed"])
    return LoadReport(**outcomes, notices=notices, operation=operation.id if stored else None)


def in_batches(cases: Sequence[Case]) -> Iterator[Sequence[Case]]:
    """Runs of cases small enough for one transaction."""
    return batches(cases, NODES_IN_A_BATCH, _weight)


def _weight(case: Case) -> int:
    """About how many nodes the case has. Long prose takes as much of the server's memory as many of them."""
    prose = sum(len(getattr(case, field) or "") for field in PROSE_FIELDS)
    nodes = 5 + len(case.attributes) + len(case.outcomes) + len(case.scenarios) + prose // _CHARACTERS_A_NODE
    return nodes + sum(1 + len(member.attributes) for _, member in case.all_objects())


def _decide(
    transaction: Transaction, contents: list[Content], replace: bool, known_files: frozenset[str], preview: bool
) -> list[_Decision]:
    by_key = {content.case.key: content for content in contents}
    found = transaction.run("cases/look_up_cases", keys=list(by_key))[0]["cases"]
    decisions = {key: _Decision("unchanged") for key, _, _ in found}
    differing = {node: key for key, node, digest in found if replace or digest != by_key[key].digest}
    history = read_versions(transaction, list(differing.values())) if differing else {}
    for stored in read_cases(transaction, list(differing)):
        decisions[stored.key] = _reconcile(
            by_key[stored.key], stored, history.get(stored.key, []), replace, known_files
        )
    absent = [key for key in by_key if key not in decisions]
    history = read_versions(transaction, absent) if absent and not replace else {}
    whole = [
        decisions.get(key) or _admit(content, history.get(key, []), known_files) for key, content in by_key.items()
    ]
    return [_Decision(d.outcome, None, d.notice, d.is_clash, d.reread) for d in whole] if preview else whole


def _is_untouched(case: Case, loaded: Case | None, known_files: frozenset[str]) -> bool:
    """Whether the case's file was loaded before, byte for byte. Then only the reader can have changed."""
    if not (case.source and case.source.sha256):
        return False
    return case.source.sha256 in known_files or case.source.sha256 == (
        loaded and loaded.source and loaded.source.sha256
    )


def _admit(content: Content, versions: list[Version], known_files: frozenset[str]) -> _Decision:
    """A case that is not stored. One that a person removed stays out for as long as its source says the same."""
    case, change = content.case, Change(content.case.key, content, loaded=content)
    if not versions or not (last := versions[-1]).hash:
        return _Decision("new", change)
    notice = partial(Problem, file=_file(case), place=f"case {case.id}")
    if last.content:
        keep_out = Remedy("keep it out", command="delete")
        return _Decision("new", change, notice("was deleted in Cypher and is back", remedies=(keep_out,)))
    removal = f"was removed on {last.at:%Y-%m-%d} ({last.action})"
    stays_out = notice(f"{removal} and stays out", remedies=(Remedy("bring it back", command="restore"), _OVERWRITE))
    if last.hash == content.digest:
        return _Decision("kept", notice=stays_out)
    loaded = next((as_last_loaded(versions, version.hash) for version in reversed(versions) if version.content), None)
    # Format 1 kept no hash of a table's file, so a changed row cannot be told from a better reader: the removal stands.
    in_doubt = not (loaded and loaded.source and loaded.source.sha256) and any(
        version.format == 1 and version.content and version.hash == last.hash for version in versions
    )
    if in_doubt or _is_untouched(case, loaded, known_files):
        return _Decision("kept", notice=stays_out, reread=(case.key, content.digest))
    return _Decision("new", change, notice(f"{removal}, and is back because the file has changed"))


def _reconcile(
    content: Content, stored: Stored, versions: list[Version], replace: bool, known_files: frozenset[str]
) -> _Decision:
    case, current = content.case, stored.case

    def notice(message: str, *remedies: Remedy) -> Problem:
        return Problem(message, _file(case), f"case {case.id}", remedies=remedies)

    def change(to: Content, said: Problem | None = None) -> _Decision:
        return _Decision("changed", Change(stored.key, to, stored, content), said)

    if current and current.digest() == content.digest:
        return _Decision("unchanged")
    if replace:
        return change(content)
    if current is None:
        return _Decision(
            "kept", notice=notice(f"an edit has broken the stored case ({stored.problems[0]})", _OVERWRITE)
        )
    loaded = as_last_loaded(versions, stored.properties.get("hash"))
    level = sameness(case, loaded or current)
    if level is Sameness.DIFFERENT or (level is Sameness.POSSIBLE and _file(current) not in ("", _file(case))):
        earlier = f" from {_file(current)}" if _file(current) else ""
        message = f"the base has a different case{earlier} with this id in the collection {case.collection!r}"
        keep_both = Remedy("keep both", "collection", ("NAME",))
        return _Decision("kept", notice=notice(message, keep_both, _OVERWRITE), is_clash=True)
    if current.digest() == stored.properties.get("hash"):
        if _file(current) not in ("", _file(case)):
            return change(content, notice(f"takes the place of the version from {_file(current)}"))
        if level is Sameness.POSSIBLE:
            undo = Remedy("undo that", command="restore")
            return change(content, notice("replaces a case with which it has little in common", undo))
        return change(content)
    with suppress(ValidationError, InputError):
        if loaded:
            carried, clashes = carry_corrections(loaded, current, case)
            overruled = f", also where the file has changed ({'; '.join(clashes)})" if clashes else ""
            if case.status == "draft" != carried.status:
                if _is_untouched(case, loaded, known_files):
                    # What a person confirmed stands. The better reader only adds to it, under its own name.
                    return change(Content(merged(current, carried)[0]))
                if differences(current, carried):
                    carried = carried.model_copy(update={"status": "draft"})
                    overruled += ", and it is a draft again, as nobody has checked what is new"
            return change(Content(carried), notice(f"corrections made in the base were kept{overruled}", _OVERWRITE))
    return _Decision(
        "kept", notice=notice("left as it was edited in the base, which the file does not fit", _OVERWRITE)
    )


def _file(case: Case) -> str:
    return (case.source and case.source.file) or ""
