// A target's latest runs, or those up to the run $until, newest first, each with the number of later ones.
// $keys are its key as a target and as a precedent, since runs stay with a target that is retained.
MATCH (run:Run {job: 'retrieve'})-[:FOR]->(target:Case) WHERE target.key IN $keys AND
  // include _is_ours
WITH run ORDER BY run.at DESC
WITH collect(run) AS runs
WITH runs, head([place IN range(0, size(runs) - 1) WHERE $until IS NULL OR runs[place].id = $until]) AS first
WHERE first IS NOT NULL
UNWIND range(first, first + $limit - 1) AS later
WITH runs[later] AS run, later WHERE run IS NOT NULL
RETURN properties(run) AS record, head([(run)-[:FOR]->(c:Case) | c.key]) AS key, later
ORDER BY later
