"""Changes that a person makes to stored cases: review, correction and merging."""

from collections.abc import Mapping
from typing import Any

from casegraph.base.changing import changing, store_revisions
from casegraph.graph.editing.merging import merged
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
    return store_revisions(gateway, [(before, vocabulary.normalise(checked(after.model_dump())))], "corrected")


def correct(gateway: Gateway, vocabulary: Vocabulary, before: Case, facts: Mapping[str, Any]) -> str:
    from casegraph.corrections import corrected

    return store_revisions(gateway, [(before, corrected(before, facts, vocabulary))], "corrected")


def merge(gateway: Gateway, kept: Case, duplicate: Case) -> tuple[str, list[str]]:
    if kept.key == duplicate.key or kept.kind != duplicate.kind:
        raise UsageError("a merge takes two different cases of one kind")
    whole, left_out = merged(kept, duplicate)
    action = f"merged {duplicate.key} into {kept.key}"
    return store_revisions(gateway, [(kept, whole), (duplicate, None)], action), left_out


def mark_distinct(gateway: Gateway, first: Case, second: Case) -> None:
    with changing(gateway):
        gateway.writing(lambda tx: tx.run("history/mark_distinct", keys=[first.key, second.key]))
