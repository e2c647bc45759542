// A retrieval's probabilities, estimates and precedents.
// $run (name, null): A run's id. By default the latest.
WITH trim($run) AS wanted
MATCH (run:Run {job: 'retrieve'})-[:FOR]->(asked:Case) WHERE wanted IS NULL OR run.id = wanted
WITH run, asked ORDER BY run.at DESC, run.id DESC LIMIT 1
OPTIONAL MATCH (asked)-[link:PREDICTS|ESTIMATES|SIMILAR_TO {run: run.id}]->(c)
RETURN run.id AS run, asked.id AS target,
  // A later run takes over the relationships. An earlier one's answer stays in its record, as JSON.
  CASE type(link) WHEN 'PREDICTS' THEN 'probability' WHEN 'ESTIMATES' THEN 'estimate' WHEN 'SIMILAR_TO' THEN 'score' ELSE 'record' END AS part,
  c.key AS key, c.name AS name, CASE WHEN link IS NULL THEN run.result ELSE coalesce(link.probability, link.estimate, link.score) END AS value,
  link.low AS low, link.high AS high, coalesce(link.outdated, false) AS outdated,
  // include _marks
ORDER BY part, link.rank, link.probability DESC, name
