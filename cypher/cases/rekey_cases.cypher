// A case made or renamed in Cypher gets the key that its kind, collection and id call for, and keeps its history.
UNWIND $cases AS row
MATCH (c:Case) WHERE elementId(c) = row.node AND NOT EXISTS { (:Case {key: row.key}) }
CALL (c, row) {
  // A deleted case that had the new key moves aside first, so that this one inherits nothing from it.
  WITH EXISTS { (:Version {case: row.key}) } AND (c.key IS NOT NULL OR c.revision IS NULL) AS is_taken
  WITH [number IN range(2, CASE WHEN is_taken THEN 99 ELSE 0 END) | row.key + '~' + number] AS beside
  WITH head([key IN beside WHERE NOT EXISTS { (:Version {case: key}) }]) AS aside
  UNWIND [move IN [[row.key, aside], [c.key, row.key]] WHERE move[0] IS NOT NULL AND move[1] IS NOT NULL] AS move
  CALL (move) {
    MATCH (version:Version {case: move[0]}) WHERE version.revision IS NOT NULL
    SET version.case = move[1], version.was = nullIf(coalesce(version.was, move[0]), move[1])
  }
  CALL (move) {
    MATCH (n:Removed {removed_from: move[0]})
    SET n.removed_from = move[1], n.key = CASE n.key WHEN move[0] THEN move[1] ELSE n.key END
  }
}
SET c.key = row.key
