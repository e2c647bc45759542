// Faults that reading a case passes over without a word.
CALL () {
  MATCH (c:Case) WHERE NOT c:Target AND NOT CASE toLower(toStringOrNull(coalesce(c.kind, '')))
    WHEN 'accident' THEN c:Accident AND NOT c:Typhoon
    WHEN 'typhoon' THEN c:Typhoon AND NOT c:Accident
    ELSE c:Accident XOR c:Typhoon
  END AND
    // include _is_case
  RETURN 'its labels do not agree with its kind' AS message, c
  UNION
  MATCH (c:Accident|Typhoon) WHERE NOT c:Case
  RETURN 'it lacks the label Case, so it is never retrieved' AS message, c
  UNION
  MATCH (c:Case&Accident) WHERE NOT EXISTS { (c)-[:HAS_SCENARIO]->(:Scenario) }
  RETURN 'an accident needs a scenario' AS message, c
  UNION
  MATCH (c:Case)-[:HAS_OBJECT]->(:Object)
  RETURN 'an object hangs from the case and not from a scenario, so it is ignored' AS message, c
  UNION
  MATCH (c:Case)-[:HAS_SCENARIO]->(:Scenario)-[:HAS_ATTRIBUTE|HAS_OUTCOME]->(:Attribute)
  RETURN 'an attribute hangs from a scenario and not from an object, so it is ignored' AS message, c
  UNION
  MATCH (c:Case)-[:HAS_SCENARIO]->(:Scenario)-[:LEADS_TO]->(later:Scenario)
  WHERE NOT EXISTS { (c)-[:HAS_SCENARIO]->(later) }
  RETURN 'a scenario leads to one outside the case' AS message, c
  UNION
  MATCH (s:Scenario) WHERE COUNT { (s)<-[:HAS_SCENARIO]-() } > 1
  MATCH (c:Case)-[:HAS_SCENARIO]->(s)
  RETURN 'a Scenario node is linked twice; each case needs its own' AS message, c
  UNION
  MATCH (a:Attribute) WHERE COUNT { (a)<-[:HAS_ATTRIBUTE]-() } + COUNT { (a)<-[:HAS_OUTCOME]-() } > 1
  MATCH (c:Case)-[:HAS_SCENARIO|HAS_OBJECT|HAS_ATTRIBUTE|HAS_OUTCOME*1..3]->(a)
  RETURN 'an Attribute node is linked twice; each object or case needs its own' AS message, c
  UNION
  MATCH (a:Attribute) WHERE coalesce(a.value, a.low, a.high, a.terms) IS NULL
  MATCH (c:Case)-[:HAS_SCENARIO|HAS_OBJECT|HAS_ATTRIBUTE|HAS_OUTCOME*1..3]->(a)
  RETURN 'the attribute ' + coalesce(toStringOrNull(a.name), '?') + ' has no value' AS message, c
}
RETURN message, collect(coalesce(c.key, c.id, elementId(c))) AS cases
ORDER BY message
