// The backup brings its own vocabulary, so the one that an empty base starts with is marked to be cleared away.
CALL () {
  MATCH (entry:ScenarioType|ObjectType|AttributeType|Term)
  SET entry:CasegraphRestoring
}
MATCH (base:CaseBase)
SET base.restoring = $attempt
