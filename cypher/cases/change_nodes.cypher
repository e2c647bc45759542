CALL () {
  UNWIND $changes.dropped_edges AS id
  MATCH ()-[edge]->() WHERE elementId(edge) = id
  DELETE edge
}
CALL () {
  UNWIND $changes.changed_edges AS row
  MATCH ()-[edge]->() WHERE elementId(edge) = row.edge
  SET edge += row.properties
}
CALL () {
  UNWIND $changes.changed_nodes AS row
  MATCH (n) WHERE elementId(n) = row.node
  REMOVE n:$(row.old_labels)
  SET n:$(row.labels), n += row.properties
}
CALL () {
  UNWIND $changes.dropped_nodes AS id
  MATCH (n) WHERE elementId(n) = id
  DETACH DELETE n
}
