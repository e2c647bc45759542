// Runs, newest first. Only the run that $id names comes with its inputs and its answer.
MATCH (run:Run) WHERE ($id IS NULL OR run.id = $id) AND ($job IS NULL OR run.job = $job) AND
  // include _is_ours
OPTIONAL MATCH (run)-[:FOR]->(c:Case)
WITH run, c WHERE $case IS NULL OR $case IN [c.id, c.key] OR c.key = 'target/' + $case
ORDER BY run.at DESC, run.id DESC SKIP $offset LIMIT $limit
RETURN
  run {
    .id, .job, .method, .model, .at, .by, .cases, .linked, .finished, kind: coalesce(run.kind, c.kind), target: c.key,
    relationships: COUNT { (c)-[:SIMILAR_TO|PREDICTS|ESTIMATES {run: run.id}]->() }
  } AS summary,
  CASE WHEN $id IS NOT NULL THEN properties(run) END AS record,
  CASE WHEN $id IS NOT NULL THEN COUNT { (c)<-[:FOR]-(other:Run) WHERE other.at > run.at } END AS later
