// The targets asked about most recently, retained or not, each with its latest run.
MATCH (run:Run {job: 'retrieve'})-[:FOR]->(target:Case) WHERE
  // include _is_ours
WITH [target.kind, target.collection, target.id] AS target, run ORDER BY run.at DESC
WITH target, collect(run)[0] AS run
ORDER BY run.at DESC SKIP $offset LIMIT $limit
RETURN properties(run) AS record, head([(run)-[:FOR]->(c:Case) | c.key]) AS key
