// Removes a link run's relationships from some more cases, and counts those cases.
MATCH (c:Case)-[:SIMILAR_TO {job: 'link', run: $run}]->()
WITH DISTINCT c LIMIT $cases
CALL (c) { MATCH (c)-[link:SIMILAR_TO {job: 'link', run: $run}]->() DELETE link }
RETURN count(c) AS cases
