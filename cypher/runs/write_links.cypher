// Each case's links are replaced together. `of` says how many they are, so that a reader can tell a whole set.
UNWIND $cases AS row
MATCH (c:Case {key: row[0]})
CALL (c) {
  MATCH (c)-[old:SIMILAR_TO {job: 'link', method: $method}]->() WHERE old.run IS NOT NULL
  DELETE old
}
WITH c, row[1] AS keys, row[2] AS scores
UNWIND range(1, size(keys)) AS rank
MATCH (other:Case {key: keys[rank - 1]})
CREATE (c)-[:SIMILAR_TO {run: $run, job: 'link', method: $method, rank: rank, of: size(keys), score: scores[rank - 1]}]->(other)
