"""Changes that a person makes to stored cases: review, correction and merging."""

from collections.abc import Mapping
from typing import Any

from casegraph.base.changing import changing, store_revisions
from casegraph.graph.editing.consistency import agreed
from casegraph.graph.editing.merging import merged, require_one_event
from casegraph.graph.errors import CasegraphError, Remedy, UsageError
from casegraph.graph.model.case import Case
from casegraph.graph.model.facts import checked
from casegraph.graph.store.cases.pulling import pull
from casegraph.graph.store.gateway import Gateway
from casegraph.graph.vocabulary import Vocabulary


def draft_nodes(gateway: Gateway) -> list[str]:
    return list(gateway.read("cases/list_drafts")[0]["nodes"])


def drafts(gateway: Gateway, limit: int | None, offset: int) -> list[Case]:
    nodes = draft_nodes(gateway)[offset:][:limit]
    return [stored.case for batch in pull(gateway, nodes) for stored in batch if stored.case]


def review(gateway: Gateway, draft: Case, confirmed: bool) -> str:
    if draft.status != "draft":
        raise CasegraphError(f"case {draft.id} is confirmed already", Remedy("remove it", command="delete"))
    after = draft.model_copy(update={"status": "confirmed"}) if confirmed else None
    return store_revisions(gateway, [(draft, after)], "confirmed" if confirmed else "rejected")


def revise(gateway: Gateway, vocabulary: Vocabulary, before: Case, after: Case) -> str:
    after = agreed(before, vocabulary.normalise(checked(after.model_dump())), vocabulary)
    return store_revisions(gateway, [(before, after)], "corrected")


def correct(gateway: Gateway, vocabulary: Vocabulary, before: Case, facts: Mapping[str, Any]) -> str:
    from casegraph.corrections import corrected

    return store_revisions(gateway, [(before, corrected(before, facts, vocabulary))], "corrected")


def merge(gateway: Gateway, kept: Case, duplicate: Case) -> tuple[str, list[str]]:
    if kept.key == duplicate.key:
        raise UsageError("a merge takes two different cases of one kind")
    require_one_event(kept, duplicate)
    whole, left_out = merged(kept, duplicate)
    action = f"merged {duplicate.key} into {kept.key}"
    return store_revisions(gateway, [(kept, whole), (duplicate, None)], action), left_out


def mark_distinct(gateway: Gateway, first: Case, second: Case, distinct: bool = True) -> None:
    query = "history/mark_distinct" if distinct else "history/unmark_distinct"
    with changing(gateway):
        gateway.write(query, keys=[first.key, second.key])
