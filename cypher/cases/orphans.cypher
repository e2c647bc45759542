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
}
RETURN label, count(*) AS nodes, collect(DISTINCT coalesce(toStringOrNull(name), '?'))[..$named] AS names
ORDER BY label
