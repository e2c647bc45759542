"""Catching up with what people have done in Cypher."""

import secrets
from functools import partial

from casegraph.graph.store.cases.pulling import list_cases
from casegraph.graph.store.cases.sharing import has_stale_links, infer_shared
from casegraph.graph.store.gateway import Gateway, Transaction
from casegraph.graph.store.history.holders import move_aside, move_history
from casegraph.graph.support.batching import batches

_CASES_IN_A_BATCH = 2_000
_MISFILED = " misfiled"  # Ends the mark if a case waits for a key that another holds, which any change may free.


def follow_edits(gateway: Gateway) -> None:
    """If anyone has written in Cypher since the last time, bring all keys, ships and countries up to date."""
    state = gateway.state()
    if state.followed and not state.followed.endswith(_MISFILED):
        return
    misfiled = [(case.node, case.key) for case in list_cases(gateway) if case.is_misfiled]
    is_filed = not misfiled or gateway.writing(partial(_rekey, misfiled))
    if state.followed:
        return
    for keys in batches(gateway.read("shared/all_keys")[0]["keys"], _CASES_IN_A_BATCH):
        if gateway.reading(partial(has_stale_links, keys=keys)):
            gateway.writing(partial(infer_shared, keys=keys), alters_base=False)
    mark = f"{state.outside_commits} {secrets.token_hex(8)}{'' if is_filed else _MISFILED}"
    gateway.write("shared/finish_following", mark=mark, alters_base=False)


def _rekey(misfiled: list[tuple[str, str]], transaction: Transaction) -> bool:
    """Give nodes their keys, with their history, and tell whether all of those were free."""
    nodes = {key: node for node, key in misfiled}
    moved = transaction.run("cases/rekey_cases", cases=list(nodes.items()))
    move_aside(transaction, [key for _, key, was_anothers in moved if was_anothers])
    move_history(transaction, {old: key for old, key, _ in moved if old is not None})
    return len(moved) == len(misfiled)
