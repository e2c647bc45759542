"""The names that the stored format uses, and its indexes."""

from casegraph.graph.model.case import FLAT_FIELDS, QUOTATION_PARTS, QUOTED_FIELDS, ROLES
from casegraph.graph.model.values import VALUE_PROPERTIES
from casegraph.graph.store.cases.lists import LIST_PROPERTIES
from casegraph.graph.store.gateway import Gateway

LAYER_LABELS = ("Case", "Accident", "Typhoon", "Target", "Scenario", "Object", "Attribute", *map(str.title, ROLES))
QUOTING_LABELS = ("Finding", "Recommendation")
_SHARED_LABELS = ("Ship", "Factor", "Country")
# Nodes with these labels are taken for a base's. The two lists above are not: other applications use such labels too.
LABELS = (
    *LAYER_LABELS,
    *("CaseBase", "Source", "Run", "Ledger", "Model", "Version", "Removed"),
    *("ScenarioType", "ObjectType", "AttributeType", "FactorType", "Term"),
)
LAYER_TYPES = (
    "HAS_SCENARIO",
    "HAS_OBJECT",
    "HAS_ATTRIBUTE",
    "HAS_OUTCOME",
    "LEADS_TO",
    "ACTS_ON",
    "FOUND",
    "RECOMMENDED",
)
TYPES = (
    *LAYER_TYPES,
    *("FROM", "DURING", "FOR", "USED", "SIMILAR_TO", "PREDICTS", "ESTIMATES", "HAS_TERM", "IS_A"),
    *("INVOLVED", "CAUSED_BY", "STRUCK", "DISTINCT_FROM"),
)

# The properties that are the product's to set and clear. Any other was added by a user, and is left alone.
PROPERTIES = {
    "Case": frozenset(
        [*FLAT_FIELDS, *LIST_PROPERTIES, "key", "position", "revision", "hash", "stamp"]
        + [f"{field}_{part}" for field in QUOTED_FIELDS for part in QUOTATION_PARTS]
    ),
    "Scenario": frozenset(["key", "type", "order", *QUOTATION_PARTS]),
    "Object": frozenset(["key", "role", "name", "shared", "order"]),
    "Attribute": frozenset(["key", "name", *VALUE_PROPERTIES, *QUOTATION_PARTS]),
    **dict.fromkeys(QUOTING_LABELS, frozenset(["key", "order", *QUOTATION_PARTS])),
}
TWINS_LABEL = "same_event"
"""The product's too, but it follows from other cases, and so stays when its own is rewritten."""
_OTHER_PROPERTIES = (
    *("file", "sha256", "publisher", "url", "row", "scenario", "inferred", "removed_from", "observed"),
    *("case", "at", "action", "operation", "by", "format", "loaded", "content", "current", "scope", "cases"),
    *("run", "job", "method", "model", "rank", "score", "share", "probability", "predicted", "estimate", "outdated"),
    *("target", "options", "result", "was", "asked", "parts", "imo", "code", TWINS_LABEL),
    *("followed", "upgrading_from", "upgraded_through"),
    *("of", "linked", "finished", "recipe", "digests", "complete"),
    *("hits", "misses", "false_alarms", "brier", "within_range", "outside_range"),
)


def install_schema(gateway: Gateway) -> None:
    gateway.administer("schema/indexes")
    labels = [*LABELS, *QUOTING_LABELS, *_SHARED_LABELS]
    properties = sorted(frozenset(_OTHER_PROPERTIES).union(*PROPERTIES.values()))
    gateway.administer("schema/declare_names", labels=labels, types=TYPES, properties=properties)
