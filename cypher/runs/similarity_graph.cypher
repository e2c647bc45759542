// The latest similarity that retrieve and link found between cases.
MATCH (first:Case)-[link:SIMILAR_TO]->(second:Case) WHERE $method IS NULL OR link.method = $method
// A read can overlap a commit, so what link wrote for a case is given whole or not at all.
WITH first, second, properties(link) AS link
// One that is being deleted has lost some or all of its properties.
WHERE none(part IN [link.run, link.job, link.method, link.rank, link.score] WHERE part IS NULL)
WITH first, link.run AS run, CASE link.job WHEN 'link' THEN coalesce(link.of, 0) END AS expected, collect([link, second]) AS found
WHERE expected IS NULL OR expected = size(found)
UNWIND found AS pair
WITH first, pair[0] AS link, pair[1] AS second
WITH collect([first.key, second.key, link]) AS links, collect(DISTINCT first) + collect(DISTINCT second) AS ends
RETURN links, COLLECT {
  UNWIND ends AS c
  WITH DISTINCT c
  RETURN c {
    .key, .id, .kind, .collection, .name, .date, .place, .severity, .status, invented: coalesce(c.invented, false),
    target: c:Target, latitude: c.position.latitude, longitude: c.position.longitude
  } ORDER BY c.key
} AS cases
