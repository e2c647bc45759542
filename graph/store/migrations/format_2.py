"""Format 1 to 2: digests of facts and not of JSON, a version's author apart from its file, and shared ships."""

import hashlib
import json
import logging
from collections.abc import Sequence
from contextlib import suppress

from casegraph.graph.formats import Fields, decode
from casegraph.graph.model.case import Case
from casegraph.graph.store.cases.finding import cases_by_key
from casegraph.graph.store.cases.lists import LIST_PROPERTIES
from casegraph.graph.store.cases.sharing import infer_shared
from casegraph.graph.store.gateway import Transaction
from casegraph.graph.store.history.versions import Version, read_versions
from casegraph.graph.store.schema import TWINS_LABEL

log = logging.getLogger("casegraph")


def convert(transaction: Transaction, keys: Sequence[str]) -> None:
    taken = ["country", TWINS_LABEL, *LIST_PROPERTIES]
    for (moved,) in transaction.run("migrations/move_properties", keys=keys, taken=taken):
        for name in moved:
            log.warning("Cases now have a property %s, so yours of that name has become own_%s.", name, name)
    stored, history = cases_by_key(transaction, keys), read_versions(transaction, keys)
    cases, versions = [], []
    for key in keys:
        earlier = [version for version in history.get(key, []) if version.format == 1]
        digests = _new_digests(earlier)
        if current := stored.get(key):
            if current.case:  # Its versions may have been deleted in Cypher.
                digests.setdefault(_format_1_digest(current.case.to_dict()), current.case.digest())
            if digest := digests.get(str(current.properties.get("hash"))):
                cases.append({"key": key, "hash": digest})
        for version in earlier:
            properties = {"hash": digests.get(version.hash or "", version.hash)} | _author_and_file(version)
            versions.append({"case": key, "revision": version.revision, "properties": properties})
    transaction.run("migrations/format_2", cases=cases, versions=versions)
    infer_shared(transaction, keys)


def _new_digests(versions: Sequence[Version]) -> dict[str, str]:
    """Today's digest for each of format 1's. A `hash` is always that of some version's JSON."""
    digests = {}
    for text in {text for version in versions for text in (version.content, version.loaded) if text}:
        with suppress(ValueError):  # JSON that was damaged in Cypher stays as it is.
            digests[_format_1_digest(json.loads(text))] = decode(Case, text, 1).digest()
    return digests


def _format_1_digest(content: Fields) -> str:
    source = content.get("source", {})
    described = content | {"source": [source.get("publisher"), source.get("url")]}
    return hashlib.sha256(json.dumps(described, sort_keys=True).encode()).hexdigest()[:32]


def _author_and_file(version: Version) -> Fields:
    """Format 1 put a load's file in `by`, and did not record who had loaded it."""
    with suppress(ValueError):
        if (
            version.action == "loaded"
            and version.by
            and "source" in json.loads(version.loaded or version.content or "")
        ):
            return {"by": None, "file": version.by}
    return {}
