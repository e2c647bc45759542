// The retrievals that were written back, newest first.
MATCH (run:Run {job: 'retrieve'})-[:FOR]->(c:Case)
RETURN run.id AS run, run.at AS at, c.key AS key, c.name AS name, run.method AS method, run.by AS by,
  // include _marks
ORDER BY at DESC, run DESC
// include _limit
