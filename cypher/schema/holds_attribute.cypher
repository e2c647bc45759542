// Whether a case of this kind has the attribute, or has a version with it that could be restored.
RETURN EXISTS {
  MATCH (:Case {kind: $kind})-[:HAS_SCENARIO|HAS_OBJECT|HAS_ATTRIBUTE|HAS_OUTCOME*1..3]->(a:Attribute)
  WHERE toLower(a.name) = toLower($name)
} OR EXISTS {
  MATCH (version:Version) WHERE version.case STARTS WITH $kind + '/' AND version.content CONTAINS $in_json
} AS holds
