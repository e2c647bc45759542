// The latest similarity that retrieve and link found between cases.
MATCH (asked:Case)-[link:SIMILAR_TO]->(precedent:Case) WHERE $method IS NULL OR link.method = $method
// include _whole_links
WITH collect([asked.key, c.key, link]) AS links, collect(DISTINCT asked) + collect(DISTINCT c) AS ends
RETURN links, COLLECT {
  UNWIND ends AS c
  WITH DISTINCT c
  RETURN c {
    .key, .id, .kind, .collection, .name, .date, .place, .severity, .status, invented: coalesce(c.invented, false),
    target: c:Target, latitude: c.position.latitude, longitude: c.position.longitude
  } ORDER BY c.key
} AS cases
