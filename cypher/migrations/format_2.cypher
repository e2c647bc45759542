CALL () {
  UNWIND $cases AS row
  MATCH (c:Case {key: row.key})
  SET c.hash = row.hash
}
UNWIND $versions AS row
MATCH (version:Version {case: row.case}) WHERE version.revision = row.revision
SET version += row.properties
