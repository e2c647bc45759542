// What link has written by one method, a row for each case.
MATCH (c:Case)
CALL (c) {
  MATCH (c)-[link:SIMILAR_TO {job: 'link', method: $method}]->(other) WHERE link.run IS NOT NULL
  WITH link, other ORDER BY link.rank
  RETURN collect(other.key) AS keys, collect(link.score) AS scores, collect(link.rank) AS ranks,
    collect(DISTINCT link.run) AS runs, collect(DISTINCT link.of) AS sizes, count(link.outdated) AS outdated
}
WITH * WHERE runs <> []
RETURN elementId(c) AS node, c.key AS key, runs[0] AS run, keys, scores,
  size(runs) = 1 AND outdated = 0 AND sizes = [size(keys)] AND ranks = range(1, size(keys))
    AND size(scores) = size(keys) AS intact
