"""Making a target a precedent, with what really happened."""

from collections.abc import Mapping, Sequence
from typing import Any

from casegraph.base.changing import changing
from casegraph.base.naming import case_or_target
from casegraph.graph.errors import CasegraphError, Remedy
from casegraph.graph.model.case import Case
from casegraph.graph.store.gateway import Gateway
from casegraph.graph.store.history.retaining import Retention, require_one_incident, retain_target
from casegraph.graph.vocabulary import Vocabulary
from casegraph.graph.vocabulary.near_misses import names_in, near_misses


def retain(
    gateway: Gateway,
    vocabulary: Vocabulary,
    target: Case | str,
    scenarios: Sequence[str],
    outcomes: Mapping[str, Any],
    facts: Mapping[str, Any],
    new_id: str | None,
    as_read: Case | None = None,
) -> Retention:
    from casegraph.corrections import concluded

    if isinstance(name := target, str):
        key = target = case_or_target(gateway, name, targets_first=True).key
        gateway.reading(lambda transaction: require_one_incident(transaction, name, key))
    else:
        target = vocabulary.normalise(name)
    chains = [scenarios] if isinstance(scenarios, str) else scenarios

    def complete(case: Case, unfolding: bool) -> Case:
        whole = concluded(case, chains, outcomes, facts, vocabulary)
        if not (whole.scenarios or whole.outcomes or (case.scenarios and outcomes)) or (
            unfolding and not (chains or outcomes)
        ):
            remedy = Remedy("say what did", "scenarios" if case.kind == "accident" else "outcomes")
            raise CasegraphError(f"case {case.id}: a precedent needs what really happened", remedy)
        return whole

    with changing(gateway):
        retention = gateway.writing(lambda transaction: retain_target(transaction, target, new_id, complete, as_read))
    retention.notices += map(str, near_misses(vocabulary, sorted(names_in(retention.case))))
    return retention
