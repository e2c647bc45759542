CALL () {
  UNWIND $scenarios AS row
  MERGE (entry:ScenarioType {name: row.name}) SET entry += row
}
CALL () {
  UNWIND $objects AS row
  MERGE (entry:ObjectType {name: row.name}) SET entry += row
}
CALL () {
  UNWIND $factors AS row
  MERGE (entry:FactorType {name: row.name}) SET entry += row
}
CALL () {
  UNWIND $attributes AS row
  MERGE (entry:AttributeType {kind: row.entry.kind, name: row.entry.name}) SET entry += row.entry
  WITH entry, row
  CALL (entry, row) {
    MATCH (entry)-[:HAS_TERM]->(term:Term) WHERE NOT term.name IN [kept IN row.terms | kept.name]
    DETACH DELETE term
  }
  CALL (entry) {
    MATCH (entry)-[:HAS_TERM]->(:Term)-[old:IS_A]->() DELETE old
  }
  CALL (entry, row) {
    UNWIND row.terms AS wanted
    MERGE (entry)-[:HAS_TERM]->(term:Term {name: wanted.name})
    SET term.aliases = wanted.aliases, term.score = wanted.score, term.order = wanted.order
  }
  UNWIND row.terms AS wanted
  MATCH (narrower:Term {name: wanted.name})<-[:HAS_TERM]-(entry)-[:HAS_TERM]->(broader:Term {name: wanted.parent})
  CREATE (narrower)-[:IS_A]->(broader)
}
MATCH (base:CaseBase)
SET base.builtin = coalesce($builtin, base.builtin), base.terms = randomUUID()
