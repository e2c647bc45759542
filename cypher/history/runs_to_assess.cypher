MATCH (run:Run)-[:FOR]->(c:Case) WHERE c.key IN $keys AND run.result IS NOT NULL AND run.target IS NOT NULL
RETURN run.id AS id, run.target AS target, run.result AS result, run.format AS format, run.at AS at
ORDER BY run.at
