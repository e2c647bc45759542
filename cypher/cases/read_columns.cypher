// A batch of subgraphs, dictionary-coded by the server: each distinct entry once, with the rows of the cases that have it.
WITH COLLECT {
  UNWIND range(0, size($nodes) - 1) AS row
  MATCH (c:Case) WHERE elementId(c) = $nodes[row]
  RETURN [row, c]
} AS cases
CALL (cases) {
  UNWIND cases AS pair
  WITH pair[0] AS row, pair[1] AS c
  RETURN collect([
    row, c:Typhoon,
    c {
      .id, .kind, .collection, .name, .number, .date, .place, .position, .severity, .summary, .response, .lessons,
      .status, .invented, .unrecorded, .ruled_out, .country, .track
    },
    // include _sources
    ,
    // include _lessons
  ]) AS headers
}
CALL (cases) {
  UNWIND cases AS pair
  WITH pair[0] AS row, pair[1] AS c
  MATCH (c)-[edge:HAS_ATTRIBUTE|HAS_OUTCOME]->(a:Attribute)
  WITH type(edge) AS type, a {.name, .value, .low, .high, .terms, .probabilities} AS attribute, collect(row) AS rows
  RETURN collect([type, attribute, rows]) AS attributes
}
CALL (cases) {
  UNWIND cases AS pair
  WITH pair[0] AS row, pair[1] AS c
  MATCH (c)-[:HAS_SCENARIO]->(s:Scenario)
  WITH s.type AS type, s.order AS order, [(s)-[:LEADS_TO]->(later:Scenario) | later.type] AS later, collect(row) AS rows
  RETURN collect([type, order, later, rows]) AS scenarios
}
CALL (cases) {
  UNWIND cases AS pair
  WITH pair[0] AS row, pair[1] AS c
  MATCH (c)-[:HAS_SCENARIO]->(s:Scenario)-[:HAS_OBJECT]->(o:Object)
  WITH DISTINCT row, o, CASE WHEN o.shared = true THEN null ELSE s END AS s
  WITH s.type AS scenario, o.role AS role, o.name AS name, collect([row, o]) AS members
  CALL (members) {
    UNWIND members AS member
    WITH member[0] AS row, member[1] AS o
    MATCH (o)-[:HAS_ATTRIBUTE]->(a:Attribute)
    WITH a {.name, .value, .low, .high, .terms, .probabilities} AS attribute, collect(row) AS rows
    RETURN collect([attribute, rows]) AS facts
  }
  CALL (members) {
    UNWIND members AS member
    WITH member[0] AS row, member[1] AS o
    MATCH (o)-[:ACTS_ON]->(other:Object)
    WITH other.role AS role, other.name AS name, collect(DISTINCT row) AS rows
    RETURN collect([role, name, rows]) AS actions
  }
  RETURN collect([scenario, role, name, [member IN members | member[0]], facts, actions]) AS objects
}
RETURN headers, attributes, scenarios, objects
