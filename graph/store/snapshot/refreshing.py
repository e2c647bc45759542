"""The base as retrieval needs it, kept up to date by reading only what may have changed."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from casegraph.graph.errors import Problem
from casegraph.graph.identity.twins import with_alike
from casegraph.graph.model.case import KINDS, Kind
from casegraph.graph.model.columns import Columns
from casegraph.graph.store.cases.pulling import Listed, distinct_pairs, list_changed, pull_columns
from casegraph.graph.store.gateway import Gateway, State
from casegraph.graph.store.terms import stored_vocabulary
from casegraph.graph.support.progress import Progress
from casegraph.graph.vocabulary import Vocabulary


@dataclass(frozen=True)
class Snapshot:
    database: str = ""
    outside_commits: int | None = None
    started: str | None = None
    followed: str | None = None
    stamp: str | None = None
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    columns: dict[Kind, Columns] = field(default_factory=lambda: {kind: Columns.from_cases(kind, []) for kind in KINDS})
    stamps: dict[str, str | None] = field(default_factory=dict)
    """Of the cases in the columns, by key."""
    models: list[str] = field(default_factory=list)
    """The current fitted models, as JSON."""
    problems: list[Problem] = field(default_factory=list)
    """Why cases or vocabulary entries were left out."""
    has_misfiled: bool = False

    def follows(self, gateway: Gateway, state: State) -> bool:
        """Whether only the product has written to the database since this was taken.

        A data folder that is copied back repeats the counts with other edits. So they vouch for the snapshot only
        under one mark of `follow_edits`, or until the database is started again.
        """
        if state.outside_commits is None or self.outside_commits != state.outside_commits:
            return False
        if self.database != state.database:
            return False
        same_mark = state.followed is not None and self.followed == state.followed
        return same_mark or (self.started is not None and self.started == gateway.started())


def refresh(gateway: Gateway, earlier: Snapshot, progress: Progress | None = None) -> Snapshot:
    """`earlier` itself if it still holds, or else a new snapshot."""
    state = gateway.state()
    follows = earlier.follows(gateway, state)
    if follows and earlier.stamp == state.stamp:
        return earlier if earlier.followed == state.followed else replace(earlier, followed=state.followed)
    started = gateway.started()
    vocabulary, problems = stored_vocabulary(gateway)
    if follows and (vocabulary is earlier.vocabulary or vocabulary.model_dump() == earlier.vocabulary.model_dump()):
        vocabulary = earlier.vocabulary
    else:
        earlier = Snapshot()

    has_every_case = not (earlier.problems or earlier.has_misfiled)
    steady, others = list_changed(gateway, Counter(earlier.stamps.values() if has_every_case else ()))
    listed: dict[str, Listed] = {}
    for case in others:
        if listed.setdefault(case.key, case) is not case:
            problems.append(Problem("another case has the same id and collection", place=f"stored case {case.key}"))
    stamps = {
        key: stamp
        for key, stamp in earlier.stamps.items()
        if (listed[key].stamp == stamp if key in listed else stamp in steady)
    }
    wanted = [case.node for key, case in listed.items() if key not in stamps]
    kept = {kind: np.array([key in stamps for key in own.fields["key"]], bool) for kind, own in earlier.columns.items()}

    pulled: list[Columns] = []
    done = 0
    for batch in pull_columns(gateway, wanted, vocabulary):
        pulled += batch.columns
        stamps |= {key: stamp if isinstance(stamp, str) else None for key, stamp in batch.stamps.items()}
        problems += batch.problems
        if progress:
            progress(done := done + batch.asked, len(wanted))

    columns, distinct = {}, distinct_pairs(gateway)
    for kind, old in earlier.columns.items():
        new = with_alike(old.select(kept[kind]).extended([p for p in pulled if p.kind == kind]), old, kept[kind])
        columns[kind] = new if new.distinct == distinct else replace(new, distinct=distinct)
    return Snapshot(
        database=state.database,
        outside_commits=state.outside_commits,
        started=started,
        followed=state.followed,
        stamp=state.stamp,
        vocabulary=vocabulary,
        columns=columns,
        stamps=stamps,
        models=[content for (content,) in gateway.read("runs/read_models")],
        problems=problems,
        has_misfiled=any(case.is_misfiled for case in others),
    )
