"""What a load does to one case, given what people have done to it in the base."""

from contextlib import suppress
from dataclasses import dataclass, replace

from pydantic import ValidationError

from casegraph.graph.editing.differences import carry_corrections, differences
from casegraph.graph.editing.merging import merged
from casegraph.graph.errors import InputError, Problem, Remedy
from casegraph.graph.identity.sameness import Sameness, described, sameness
from casegraph.graph.model.case import Case
from casegraph.graph.store.history.holders import Holder, under_key
from casegraph.graph.store.history.placing import Arrival, file_of
from casegraph.graph.store.history.versions import Change, Content

_OVERWRITE = Remedy("take the file's version", "replace")


@dataclass(frozen=True)
class Decision:
    outcome: str
    change: Change | None = None
    notice: Problem | None = None
    is_clash: bool = False
    displaced: Holder | None = None
    """Another event, which must give up the key first."""
    reread: tuple[str, str] | None = None
    """The key and new digest of a removed case whose untouched source is read differently now."""


@dataclass(frozen=True)
class Reconciler:
    arrival: Arrival
    content: Content
    overwrite: bool
    known_files: frozenset[str]
    """The hashes of the files that were loaded before."""

    def decide(self, holder: Holder | None) -> Decision:
        """`holder` has the key now. Someone may have changed it since the case was placed."""
        if holder is None:
            return Decision("new", self._change(None))
        placed, is_rival = self.arrival.holder, self.arrival.is_rival
        if placed is None or placed.hash != holder.hash:
            is_rival = self._level(holder) < Sameness.LIKELY
        if is_rival:
            return self._contest(holder)
        return self._update(holder) if holder.stored else self._readmit(holder)

    def _level(self, holder: Holder) -> Sameness:
        return max((sameness(self.arrival.case, record) for record in holder.records), default=Sameness.SAME)

    def _change(self, holder: Holder | None, case: Case | None = None, keep_hash: bool = False) -> Change:
        """To the file's case or to `case`. An export is no source, but may carry what the source said."""
        key, exported, claimed = self.arrival.case.key, self.arrival.exported, self.arrival.claimed
        loaded: Content | None = self.content
        if exported:
            claimed = exported.loaded.key if exported.loaded and exported.loaded.key != key else claimed
            loaded = Content(under_key(exported.loaded, key)) if exported.loaded and not keep_hash else None
        content = Content(case) if case else self.content
        return Change(key, content, holder.stored if holder else None, loaded, was=None if claimed == key else claimed)

    def _notice(self, message: str, *remedies: Remedy) -> Problem:
        return Problem(message, self.arrival.file, f"case {self.arrival.case.id}", remedies=remedies)

    def _contest(self, holder: Holder) -> Decision:
        """The id is another event's, or may be."""
        case, other = self.arrival.case, holder.records[-1]
        theirs = described(other) + (f", from {file_of(other)}" if file_of(other) else "")
        if not holder.stored:
            return Decision("new", self._change(None), displaced=holder)
        differs = self._level(holder) is Sameness.DIFFERENT
        if self.overwrite and not differs:
            return Decision("changed", self._change(holder))
        if self.overwrite:
            notice = self._notice(
                f"takes the id of a different case ({theirs})", Remedy("undo that", command="restore")
            )
            return Decision("changed", self._change(None), notice, displaced=holder)
        message = (
            f"{'the base has a different case' if differs else 'nothing shows that this is the case'} with this id "
            f"in the collection {case.collection!r}: the base has {theirs}; the file has {described(case)}"
        )
        remedies = Remedy("keep both", "collection", ("NAME",)), _OVERWRITE
        return Decision("kept", notice=self._notice(message, *remedies), is_clash=True)

    def _is_untouched(self, holder: Holder) -> bool:
        """Whether the case's file was loaded before, byte for byte. Then only the reader can have changed."""
        sha256 = self.arrival.case.source and self.arrival.case.source.sha256
        return bool(sha256) and sha256 in {_sha256(holder.loaded), *self.known_files.intersection([sha256])}

    def _readmit(self, holder: Holder) -> Decision:
        """One that a person removed stays out while its source says the same, and returns with its corrections."""
        last, back = holder.versions[-1], Decision("new", self._change(None))
        if self.overwrite or not last.hash:
            return back
        with suppress(ValidationError, InputError):
            if holder.loaded and holder.latest and holder.loaded.digest() != holder.latest.digest():
                back = replace(back, change=self._change(None, self._carry(holder, holder.loaded, holder.latest)[0]))
        if last.content:
            keep_out = Remedy("keep it out", command="delete")
            return replace(back, notice=self._notice("was deleted in Cypher and is back", keep_out))
        removal = f"was removed on {last.at:%Y-%m-%d} ({last.action})"
        notice = self._notice(f"{removal} and stays out", Remedy("bring it back", command="restore"), _OVERWRITE)
        if self.arrival.exported or self.content.digest in (last.hash, holder.loaded and holder.loaded.digest()):
            return Decision("kept", notice=notice)
        # Format 1 kept no hash of a table's file, so a changed row cannot be told from a better reader.
        in_doubt = not _sha256(holder.loaded) and any(
            version.format == 1 and version.content and version.hash == last.hash for version in holder.versions
        )
        if in_doubt or self._is_untouched(holder):
            return Decision("kept", notice=notice, reread=(holder.key, self.content.digest))
        return replace(back, notice=self._notice(f"{removal}, and is back because the file has changed"))

    def _update(self, holder: Holder) -> Decision:
        case, current = self.arrival.case, holder.current
        if current and current.digest() == self.content.digest:
            return Decision("unchanged")
        if self.overwrite:
            return Decision("changed", self._change(holder))
        if current is None:
            problem = holder.stored and holder.stored.problems[0]
            return Decision("kept", notice=self._notice(f"an edit has broken the stored case ({problem})", _OVERWRITE))
        basis, is_known = self._basis(holder)
        if basis and basis.digest() == self.content.digest:
            return Decision("unchanged")
        if current.digest() == (basis.digest() if basis else holder.hash):
            moved = file_of(current) not in ("", file_of(case)) and not self.arrival.is_part
            notice = self._notice(f"takes the place of the version from {file_of(current)}") if moved else None
            return Decision("changed", self._change(holder, keep_hash=is_known), notice)
        with suppress(ValidationError, InputError):
            if basis:
                carried, notice = self._carry(holder, basis, current)
                if self.arrival.exported and carried.digest() == current.digest():
                    return Decision("unchanged")
                return Decision("changed", self._change(holder, carried, keep_hash=is_known), notice)
        unfit = "left as it was edited in the base, which the file does not fit"
        return Decision("kept", notice=self._notice(unfit, _OVERWRITE))

    def _basis(self, holder: Holder) -> tuple[Case | None, bool]:
        """The state from which both the file and the base set out, and whether an export knows no newer source."""
        if not (exported := self.arrival.exported):
            return holder.loaded, False
        if basis := exported.basis or holder.as_it_was(self.content.digest):
            return basis, True
        if exported.loaded:
            loaded = under_key(exported.loaded, holder.key)
            if {version.hash for version in holder.versions} & {loaded.digest(), exported.loaded.digest()}:
                return loaded, True
        return holder.loaded, False

    def _carry(self, holder: Holder, basis: Case, current: Case) -> tuple[Case, Problem | None]:
        case = self.arrival.case
        carried, clashes = carry_corrections(basis, current, case)
        overruled = f", also where the file has changed ({'; '.join(clashes)})" if clashes else ""
        if case.status == "draft" != carried.status:
            if self._is_untouched(holder):
                # What a person confirmed stands. The better reader only adds to it, under its own name.
                return merged(current, carried)[0], None
            if differences(current, carried):
                carried = carried.model_copy(update={"status": "draft"})
                overruled += ", and it is a draft again, as nobody has checked what is new"
        return carried, self._notice(f"corrections made in the base were kept{overruled}", _OVERWRITE)


def _sha256(case: Case | None) -> str | None:
    return case.source.sha256 if case and case.source else None
