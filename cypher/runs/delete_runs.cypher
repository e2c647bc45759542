// Runs go with their relationships, and with the earlier models that only they used.
// Returns the targets that are left with no run, unless users have linked something to them.
UNWIND $ids AS id
MATCH (run:Run {id: id})
OPTIONAL MATCH (run)-[:FOR]->(c:Case)
OPTIONAL MATCH (run)-[:USED]->(model:Model)
CALL (c, id) { MATCH (c)-[result:SIMILAR_TO|PREDICTS|ESTIMATES {run: id}]->() DELETE result }
CALL (run, id) { MATCH (ledger:Ledger {run: id}) DELETE ledger }
DETACH DELETE run
WITH collect(DISTINCT c) AS cases, collect(DISTINCT model) AS models
CALL (models) {
  UNWIND models AS model
  WITH model WHERE NOT model.current AND model.content IS NOT NULL AND NOT EXISTS { (model)--() }
  DELETE model
}
RETURN [c IN cases WHERE c:Target AND NOT EXISTS { (c)-[other]-() WHERE NOT type(other) IN $own_types } | c.key] AS targets
