// Stored cases and targets, by key or by bare id.
CALL () {
  MATCH (c:Case {key: $name}) RETURN c
  UNION
  MATCH (c:Case {id: $name}) RETURN c
}
WITH c WHERE
  // include _is_case
RETURN elementId(c) AS node, c.key AS key, c:Target AS target, c.collection AS collection
ORDER BY key
