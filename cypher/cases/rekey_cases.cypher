// A case made or renamed in Cypher gets the key that its kind, collection and id call for, and keeps its history.
UNWIND $cases AS row
MATCH (c:Case) WHERE elementId(c) = row.node AND NOT EXISTS { (:Case {key: row.key}) }
CALL (c, row) {
  MATCH (version:Version {case: c.key})
  WHERE version.revision IS NOT NULL AND NOT EXISTS { (:Version {case: row.key}) }
  SET version.case = row.key, version.was = nullIf(coalesce(version.was, c.key), row.key)
}
SET c.key = row.key
