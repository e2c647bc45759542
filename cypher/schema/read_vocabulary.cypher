MATCH (entry:ScenarioType|ObjectType|AttributeType|FactorType)
RETURN CASE WHEN entry:ScenarioType THEN 'scenarios' WHEN entry:ObjectType THEN 'objects'
    WHEN entry:FactorType THEN 'factors' ELSE 'attributes' END AS part,
  properties(entry) AS entry,
  COLLECT {
    MATCH (entry)-[:HAS_TERM]->(term:Term)
    WITH term ORDER BY term.order, term.name
    RETURN term {.name, .aliases, .score, parent: head([(term)-[:IS_A]->(broader:Term) | broader.name])}
  } AS terms
ORDER BY entry.order, entry.name
