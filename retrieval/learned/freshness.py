"""When a fit is stale. The test reads a small sample of the cases, so that every retrieval can afford it."""

import hashlib

import numpy as np

from casegraph.graph.model.values import fold
from casegraph.graph.results.fits import ACCOUNT, Fit
from casegraph.retrieval.index.accounts import Accounts
from casegraph.retrieval.index.consequences import Consequences
from casegraph.retrieval.index.digests import content_digests
from casegraph.retrieval.index.features import features_of
from casegraph.retrieval.index.precedents import Precedents

_VERSION = "3"  # Raised whenever a stored fit would be read differently.
_FINGERPRINTS = 100
_CHANGED = 0.1
_RECORDED_MORE = 1.25
_RECORDED_CASES = 10


def recipe(precedents: Precedents) -> str:
    entries = (entry for entry in precedents.vocabulary.attributes if entry.kind == precedents.kind)
    said = (
        repr((e.name, e.type, e.hindsight, e.outcome, e.identifier, [(t.name, t.parent) for t in e.terms]))
        for e in entries
    )
    return hashlib.sha256("\n".join([_VERSION, *sorted(said)]).encode()).hexdigest()[:8]


def fingerprints(precedents: Precedents) -> list[str]:
    """Hashes of a sample of the cases. Adding, deleting or editing a share of the base changes that share of them."""
    rows = precedents.sample(np.arange(len(precedents)), _FINGERPRINTS)
    return [f"{digest:016x}"[:8] for digest in content_digests(precedents, rows).tolist()]


def recorded(precedents: Precedents) -> dict[str, int]:
    answers = Consequences.of(precedents)
    counts = (answers.table == 1).sum(axis=0) if answers.are_chances else answers.counts
    followed = {f"then {fold(name)}": int(count) for name, count in zip(answers.names, counts, strict=True)}
    if told := int(Accounts.of(precedents).told.sum()):
        followed[fold(ACCOUNT)] = told
    return {key: feature.cases for key, feature in features_of(precedents).items()} | dict(sorted(followed.items()))


def is_stale(fit: Fit, precedents: Precedents) -> bool:
    """Whether over a tenth of the cases differ, or something is now recorded by far more cases, or far fewer."""

    def decide() -> bool:
        before, now = set(fit.fingerprints), set(fingerprints(precedents))
        if fit.recipe != recipe(precedents) or len(before & now) < (1 - _CHANGED) * max(len(before), len(now)):
            return True
        counts = recorded(precedents)
        pairs = (sorted((counts.get(name, 0), fit.recorded.get(name, 0))) for name in counts | fit.recorded)
        return any(more >= max(fewer * _RECORDED_MORE, fewer + _RECORDED_CASES) for fewer, more in pairs)

    return precedents.kept((is_stale, fit.id), decide)
