// A case among those that retrieve or link found like it, with the links between them, as a graph.
// include _case
// include _as_target
OPTIONAL MATCH (asked)-[:SIMILAR_TO]-(other:Case)
WITH collect(DISTINCT asked) + collect(DISTINCT other) AS near
UNWIND near AS c
WITH DISTINCT c, near
MATCH path = (c)-[:SIMILAR_TO*0..1]->(other) WHERE other IN near
RETURN path,
  // include _marks
