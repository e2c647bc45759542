// The accidents by their ship's type, under the vocabulary's spelling.
// include _own_ship
WITH spelling, min(toString(written)) AS written, collect(DISTINCT c) AS accidents
WITH written, accidents, COLLECT {
  MATCH (:AttributeType {kind: 'accident', name: 'Ship type'})-[:HAS_TERM]->(t:Term)
  WHERE spelling IN [n IN [t.name] + coalesce(t.aliases, []) | toLower(n)]
  RETURN t
}[0] AS term
