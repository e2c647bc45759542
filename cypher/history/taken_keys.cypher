// The keys in use that start with one of these: by a case, by a target, or in the history.
UNWIND $starts AS start
CALL (start) {
  MATCH (c:Case) WHERE c.key STARTS WITH start RETURN c.key AS key
  UNION
  MATCH (c:Case) WHERE c.key STARTS WITH 'target/' + start RETURN substring(c.key, size('target/')) AS key
  UNION
  MATCH (version:Version) WHERE version.case STARTS WITH start RETURN version.case AS key
}
RETURN collect(key) AS keys
