// Relationships name their ends by position in one list: the new nodes, then those that are kept.
CALL () {
  UNWIND $new.kept AS id
  MATCH (n) WHERE elementId(n) = id
  RETURN collect(n) AS kept
}
CALL () {
  UNWIND range(0, size($new.nodes) - 1) AS row
  CREATE (n:$($new.label_sets[$new.labels[row]]))
  SET n += $new.nodes[row]
  RETURN collect(n) AS created
}
WITH created + kept AS nodes
UNWIND range(0, size($new.edges) - 1) AS row
WITH nodes[$new.starts[row]] AS start, nodes[$new.ends[row]] AS end, row
CREATE (start)-[edge:$($new.types[row])]->(end)
SET edge += $new.edges[row]
