// The chosen runs, each with what speaks for keeping it.
CALL () {
  MATCH (run:Run) WHERE $ids IS NULL RETURN run
  UNION ALL
  UNWIND $ids AS id MATCH (run:Run {id: id}) RETURN run
}
WITH run WHERE ($before IS NULL OR run.at < $before) AND ($job IS NULL OR run.job = $job) AND
  // include _is_ours
OPTIONAL MATCH (run)-[:FOR]->(c:Case)
RETURN run.id AS id, run.job AS job,
  // A target that was retained into a case already stored stays a target, but its runs were assessed.
  (c IS NOT NULL AND NOT c:Target) OR run.hits IS NOT NULL OR run.within_range IS NOT NULL AS retained,
  EXISTS { (run)-[own]-() WHERE NOT own:FOR|USED } AS annotated,
  CASE WHEN run.job = 'link' THEN EXISTS { (:Ledger {run: run.id}) }
  ELSE EXISTS { (c)-[:SIMILAR_TO|PREDICTS|ESTIMATES {run: run.id}]->() } END AS current
ORDER BY run.at
