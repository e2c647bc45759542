// What the source of each removed case says, as it is read now.
UNWIND $cases AS row
CALL (row) {
  MATCH (version:Version {case: row[0]})
  WITH version ORDER BY version.revision DESC LIMIT 1
  WITH version WHERE version.content IS NULL
  SET version.hash = row[1]
}
