// Relationships name their ends by position in one list: the new nodes, then those that are kept.
CALL () {
  UNWIND $new.kept AS id
  MATCH (n) WHERE elementId(n) = id
  RETURN collect(n) AS kept
}
CALL () {
  UNWIND $new.nodes AS row
  CREATE (n:$(row[0]))
  SET n += row[1]
  RETURN collect(n) AS created
}
WITH created + reverse(kept) AS nodes
UNWIND $new.edges AS row
WITH nodes[row[1]] AS start, nodes[row[2]] AS end, row
CREATE (start)-[edge:$(row[0])]->(end)
SET edge += row[3]
