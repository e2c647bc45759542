// A page of an operation's versions, each with the case's last earlier content.
MATCH (version:Version {operation: $operation}) WHERE version.revision IS NOT NULL AND version.case IS NOT NULL
WITH version ORDER BY version.case SKIP $offset LIMIT $limit
CALL (version) {
  OPTIONAL MATCH (earlier:Version {case: version.case}) WHERE earlier.revision < version.revision
  RETURN earlier ORDER BY earlier.revision DESC LIMIT 1
}
RETURN properties(version) AS version, properties(earlier) AS earlier
ORDER BY version.case
