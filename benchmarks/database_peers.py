"""The usual ways of doing the store's work, each written as its own users would."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import neo4j
import py2neo

from casegraph import Case
from casegraph.graph.server import Address
from casegraph.graph.store.cases.encoding import encode
from casegraph.graph.store.history.loading import NODES_IN_A_BATCH, weight
from casegraph.graph.support.batching import batches
from casegraph.graph.support.garbage import collecting_rarely

LAYERS = ("Case", "Scenario", "Object", "Attribute")

ONE_RECORD_AN_ATTRIBUTE = """
MATCH (c:Accident)-[:HAS_SCENARIO]->(s:Scenario)-[:HAS_OBJECT]->(o:Object)
WITH c, o, collect(s.type) AS scenarios
MATCH (o)-[:HAS_ATTRIBUTE]->(a:Attribute)
RETURN c.key, scenarios, o.role, o.name, a.name, a.value, a.low, a.high
"""

OBJECT_JACCARD = """
MATCH (c:Accident)-[:HAS_SCENARIO]->()-[:HAS_OBJECT]->(o)
WITH c, collect(DISTINCT o.role + '/' + o.name) AS objects
WITH c, size(objects) AS own, size([name IN objects WHERE name IN $objects]) AS shared
WITH c, toFloat(shared) / (own + size($objects) - shared) AS score ORDER BY score DESC, c.id LIMIT 10
WITH collect([c, score]) AS best
CREATE (:Run {id: randomUUID(), method: 'jaccard', at: datetime()})-[:FOR]->(target:Case:Target {key: $key})
WITH target, best
UNWIND range(0, size(best) - 1) AS place
WITH target, place, best[place][0] AS c, best[place][1] AS score
CREATE (target)-[:SIMILAR_TO {method: 'jaccard', rank: place + 1, score: score}]->(c)
RETURN c.id, score
"""


def constrain(driver: neo4j.Driver) -> None:
    for label in LAYERS:
        driver.execute_query(f"CREATE CONSTRAINT IF NOT EXISTS FOR (n:{label}) REQUIRE n.key IS UNIQUE")
    driver.execute_query("CALL db.awaitIndexes()")


@collecting_rarely()
def load_by_merge(driver: neo4j.Driver, cases: Sequence[Case]) -> None:
    """A transaction a batch, and in it one UNWIND for each kind of node and of relationship."""

    def write(transaction: neo4j.ManagedTransaction, nodes: dict[Any, list], edges: dict[Any, list]) -> None:
        for (label, *others), rows in nodes.items():
            labels = "".join(f", n:{other}" for other in others)
            transaction.run(f"UNWIND $rows AS row MERGE (n:{label} {{key: row.key}}) SET n += row{labels}", rows=rows)
        for (edge_type, start, end), rows in edges.items():
            transaction.run(
                f"UNWIND $rows AS row MATCH (a:{start} {{key: row[0]}}) MATCH (b:{end} {{key: row[1]}}) "
                f"MERGE (a)-[r:{edge_type}]->(b) SET r += row[2]",
                rows=rows,
            )

    with driver.session() as session:
        for batch in batches(cases, NODES_IN_A_BATCH, weight):
            nodes, edges = defaultdict(list), defaultdict(list)
            for graph in map(encode, batch):
                for labels, properties in graph.nodes.values():
                    nodes[labels].append(properties)
                for (edge_type, start, end), properties in graph.edges.items():
                    edges[edge_type, graph.nodes[start][0][0], graph.nodes[end][0][0]].append((start, end, properties))
            session.execute_write(write, nodes, edges)


@collecting_rarely()
def load_by_py2neo(address: Address, cases: Sequence[Case]) -> None:
    """Each case merged as one subgraph, in a transaction of its own."""
    database = py2neo.Graph(address.uri, auth=(address.username, address.password))
    for graph in map(encode, cases):
        nodes = {key: py2neo.Node(*labels, **properties) for key, (labels, properties) in graph.nodes.items()}
        for key, node in nodes.items():
            node.__primarylabel__, node.__primarykey__ = graph.nodes[key][0][0], "key"
        edges = [
            py2neo.Relationship(nodes[start], edge_type, nodes[end], **properties)
            for (edge_type, start, end), properties in graph.edges.items()
        ]
        database.merge(py2neo.Subgraph(nodes.values(), edges))
    database.service.connector.close()
