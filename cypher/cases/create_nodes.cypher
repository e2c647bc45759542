// Parallel lists, which the driver sends several times faster than rows.
// Relationships name their ends by position in one list: the new nodes, then those that are kept.
CALL () {
  UNWIND $new.kept AS id
  MATCH (n) WHERE elementId(n) = id
  RETURN collect(n) AS kept
}
CALL () {
  UNWIND range(0, size($new.nodes) - 1) AS i
  CREATE (n:$(split($new.labels[i], ':')))
  SET n += $new.nodes[i]
  RETURN collect(n) AS created
}
WITH created + reverse(kept) AS nodes
UNWIND range(0, size($new.types) - 1) AS i
WITH nodes[$new.starts[i]] AS start, nodes[$new.ends[i]] AS end, i
CREATE (start)-[edge:$($new.types[i])]->(end)
WITH edge, $new.edges[i] AS properties WHERE properties IS NOT NULL
SET edge += properties
