// What no longer holds once a case changes: its former source, and the similarity that others found to it.
UNWIND $cases AS row
MATCH (c:Case {key: row.key})
CALL (c, row) {
  MATCH (c)-[origin:FROM]->(source:Source) WHERE source.key <> row.source
  DELETE origin
  WITH source WHERE NOT EXISTS { (source)--() }
  DELETE source
}
CALL (c, row) {
  MATCH (c)-[link:SIMILAR_TO|PREDICTS|ESTIMATES]-() WHERE row.changed AND link.run IS NOT NULL
  SET link.outdated = true
}
CALL (c, row) {
  MATCH (c)<-[lost:SIMILAR_TO {job: 'link'}]-()-[link:SIMILAR_TO {job: 'link'}]->() WHERE row.deleted AND link.run = lost.run
  SET link.of = link.of - 1, link.outdated = true
}
CALL (c, row) {
  MATCH (c)-[link:SIMILAR_TO|DURING]-() WHERE row.deleted AND (link.run IS NOT NULL OR link.inferred)
  DELETE link
}
