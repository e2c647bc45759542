// Where the runs that were made for a target's key now hang, as after it was retained under another id.
MATCH (run:Run {asked: $key})-[:FOR]->(c:Case)
RETURN c.key AS key ORDER BY run.at DESC LIMIT 1
