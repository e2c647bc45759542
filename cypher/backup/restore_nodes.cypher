// Returns each node's place in the list with its new id. The CaseBase node is there already.
UNWIND range(0, size($nodes) - 1) AS place
WITH place, $nodes[place][0] AS labels, $nodes[place][1] AS properties
CALL (labels, properties) {
  WITH * WHERE NOT 'CaseBase' IN labels
  CREATE (n:$(labels + 'CasegraphRestoring'))
  SET n = properties
  RETURN n
  UNION ALL
  WITH * WHERE 'CaseBase' IN labels
  MATCH (n:CaseBase)
  SET n:$(labels), n += properties
  RETURN n
}
RETURN collect([place, elementId(n)]) AS nodes
