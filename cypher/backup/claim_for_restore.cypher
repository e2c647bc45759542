// The backup brings its own vocabulary, so the one that an empty base starts with is marked to be cleared away.
CALL () {
  MATCH (:ScenarioType|ObjectType|AttributeType|FactorType)-[:HAS_TERM*0..1]->(entry)
  SET entry:CasegraphRestoring
}
MATCH (base:CaseBase)
SET base.restoring = $attempt
