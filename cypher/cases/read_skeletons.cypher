// The nodes and relationships that a case consists of now, and those of its removed nodes that were kept.
UNWIND $keys AS key
CALL (key) {
  MATCH (:Case {key: key})-[:HAS_SCENARIO|HAS_OBJECT|HAS_ATTRIBUTE|HAS_OUTCOME*0..3]->(n:Case|Scenario|Object|Attribute)
  RETURN n
  UNION
  MATCH (:Case {key: key})-[edge:FOUND|RECOMMENDED]->(n) WHERE n.quote IS NOT NULL
    AND (edge:FOUND AND n:Finding OR edge:RECOMMENDED AND n:Recommendation)
  RETURN n
  UNION
  MATCH (n:Removed {removed_from: key}) RETURN n
}
RETURN key, collect([
  elementId(n), labels(n), properties(n),
  [(n)-[edge]->(other) WHERE type(edge) IN $layer_types
    AND (other:Scenario|Object|Attribute OR other:Finding|Recommendation AND other.quote IS NOT NULL)
    | [elementId(edge), type(edge), elementId(other), properties(edge)]],
  // Whether it has a relationship that writing the case again would not bring back. Users may use our types too.
  EXISTS {
    MATCH (n)-[edge]-() WHERE NOT (
      type(edge) IN $layer_types AND endNode(edge):Scenario|Object|Attribute
      OR edge:FOUND|RECOMMENDED AND endNode(edge):Finding|Recommendation AND endNode(edge).quote IS NOT NULL
      OR edge:CAUSED_BY AND endNode(edge):Factor AND coalesce(endNode(edge).key STARTS WITH 'factor/', false)
      OR edge:FROM AND endNode(edge):Source
      OR type(edge) IN $own_types AND (edge.run IS NOT NULL OR edge.inferred IS NOT NULL)
    )
  }
]) AS nodes
