// The run is a record and stays. The relationships show only the latest run of each target, job and method.
UNWIND $runs AS row
MATCH (target:Case {key: row.target})
CREATE (run:Run)-[:FOR]->(target)
SET run = row.run, run.by = $by
WITH row, target, run, {run: run.id, job: run.job, method: run.method} AS origin
CALL (target, origin) {
  MATCH (target)-[old:SIMILAR_TO|PREDICTS|ESTIMATES {job: origin.job, method: origin.method}]->()
  DELETE old
}
CALL (run) {
  MATCH (model:Model {id: run.model})
  CREATE (run)-[:USED]->(model)
}
CALL (row, target, origin) {
  UNWIND row.matches AS match
  MATCH (precedent:Case {key: match.key})
  CREATE (target)-[link:SIMILAR_TO]->(precedent)
  SET link = origin, link += match.properties
}
CALL (row, target, origin) {
  UNWIND row.scenarios AS scenario
  MERGE (type:ScenarioType {name: scenario.name}) ON CREATE SET type.observed = true
  CREATE (target)-[link:PREDICTS]->(type)
  SET link = origin, link += scenario.properties
}
CALL (row, target, origin) {
  UNWIND row.outcomes AS outcome
  MERGE (type:AttributeType {kind: 'typhoon', name: outcome.name}) ON CREATE SET type.observed = true
  CREATE (target)-[link:ESTIMATES]->(type)
  SET link = origin, link += outcome.properties
}
