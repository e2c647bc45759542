// Each case's subgraph as one row. An object that several scenarios share is read once.
UNWIND $nodes AS node
MATCH (c:Case) WHERE elementId(c) = node
RETURN node, labels(c) AS labels, properties(c) AS case,
  // include _sources
  AS source,
  // include _lessons
  AS lessons,
  [(c)-[:HAS_ATTRIBUTE]->(a:Attribute) | properties(a)] AS attributes,
  [(c)-[:HAS_OUTCOME]->(a:Attribute) | properties(a)] AS outcomes,
  [(c)-[:HAS_SCENARIO]->(s:Scenario) | [
    properties(s),
    [(s)-[edge:LEADS_TO]->(later:Scenario) | [edge.order, later.type]]
  ]] AS scenarios,
  COLLECT {
    MATCH (c)-[:HAS_SCENARIO]->(s:Scenario)-[:HAS_OBJECT]->(o:Object)
    WITH o, collect(s.type) AS holders
    RETURN [
      properties(o), holders,
      [(o)-[:HAS_ATTRIBUTE]->(a:Attribute) | properties(a)],
      [(o)-[edge:ACTS_ON]->(other:Object) | [edge.order, other.role, other.name]]
    ]
  } AS objects
