// The topmost nodes of whatever hangs from no case.
CALL () {
  MATCH (n:Scenario) WHERE NOT EXISTS { (n)<-[:HAS_SCENARIO]-(:Case) }
  RETURN 'Scenario' AS label, n.type AS name
  UNION ALL
  MATCH (n:Object) WHERE NOT EXISTS { (n)<-[:HAS_OBJECT]-(:Scenario) }
  RETURN 'Object' AS label, n.name AS name
  UNION ALL
  MATCH (n:Attribute) WHERE NOT EXISTS { (n)<-[:HAS_ATTRIBUTE|HAS_OUTCOME]-(:Case|Object) }
  RETURN 'Attribute' AS label, n.name AS name
  UNION ALL
  MATCH (n:Finding|Recommendation) WHERE n.key IS NOT NULL AND n.quote IS NOT NULL AND NOT EXISTS { (n)<--(:Case) }
  RETURN CASE WHEN n:Finding THEN 'Finding' ELSE 'Recommendation' END AS label, left(toString(n.quote), 40) AS name
}
RETURN label, count(*) AS nodes, collect(DISTINCT coalesce(toStringOrNull(name), '?'))[..$named] AS names
ORDER BY label
