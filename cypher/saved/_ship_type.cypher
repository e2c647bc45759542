// $ship_type (name, null): Only this type of ship, and the narrower types.
CALL (*) {
  WITH toLower(trim($ship_type)) AS word
  RETURN CASE WHEN word IS NOT NULL THEN [word] + COLLECT {
    MATCH (:AttributeType {kind: 'accident', name: 'Ship type'})-[:HAS_TERM]->(broad:Term)<-[:IS_A*0..]-(t:Term)
    WHERE any(n IN [broad.name] + coalesce(broad.aliases, []) WHERE word IN [toLower(n), toLower(n) + 's', toLower(left(n, size(n) - 1)) + 'ies'])
    UNWIND [t.name] + coalesce(t.aliases, []) AS spelling
    RETURN toLower(spelling)
  } END AS ship_types
}
