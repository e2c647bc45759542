// Only the cases that could have named a scenario have a say on it.
CALL (accidents, type) {
  WITH toLower(type) AS name
  UNWIND accidents AS c
  WITH c, name, [n IN coalesce(c.unrecorded, []) | toLower(n)] AS silent
  WHERE NOT ('*' IN silent OR name IN silent) OR name IN [n IN coalesce(c.ruled_out, []) | toLower(n)]
    OR EXISTS { (c)-[:HAS_SCENARIO]->(listed) WHERE toLower(listed.type) = name }
  RETURN count(DISTINCT coalesce(c.same_event, c)) AS recorded,
    // include _marked
}
