// The runs of retained cases, with how each did: for one case, or for all. Oldest first.
MATCH (run:Run {job: 'retrieve'})-[:FOR]->(c:Case)
WHERE (run.hits IS NOT NULL OR run.within_range IS NOT NULL) AND ($key IS NULL OR c.key = $key)
RETURN c.key AS key, coalesce(c.name, c.id) AS name, c.kind AS kind, coalesce(c.invented, false) AS invented,
  run.at AS at, run.by AS by,
  run {run: run.id, .method, .hits, .misses, .false_alarms, .brier, .within_range, .outside_range} AS assessment
ORDER BY at
