// Accidents that name a storm or were linked to one, and the storms that they may mean.
WITH COLLECT {
  CALL () {
    MATCH (a:Accident) WHERE a.during IS NOT NULL RETURN a
    UNION
    MATCH (a:Accident)-[:DURING {inferred: true}]->() RETURN a
  }
  RETURN [a.key, toStringOrNull(a.during), toStringOrNull(a.date), [(a)-[:DURING {inferred: true}]->(t) | t.key]]
} AS accidents
RETURN accidents, CASE WHEN accidents = [] THEN [] ELSE COLLECT {
  MATCH (t:Case:Typhoon) WHERE t.key IS NOT NULL
  RETURN [part IN [
    t.key, t.name, t.number, t.date,
    head([(t)-[:HAS_ATTRIBUTE]->(a {name: $last_day}) | a.value]),
    head([(t)-[:HAS_ATTRIBUTE]->(a {name: $basin}) | a.value])
  ] | toStringOrNull(part)]
} END AS storms
