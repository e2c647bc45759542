// For each key, the targets and retained cases that were asked about under it or beside it, as they last were.
UNWIND $keys AS key
CALL (key) {
  UNWIND [key, 'target/' + key] AS own
  MATCH (c:Case) WHERE c.key = own OR c.key STARTS WITH own + $sibling
  CALL (c) {
    MATCH (run:Run {job: 'retrieve'})-[:FOR]->(c) WHERE run.target IS NOT NULL
    RETURN run ORDER BY run.at DESC LIMIT 1
  }
  RETURN c, run
}
RETURN key, c.key AS held, run.target AS target, run.format AS format
ORDER BY run.at
