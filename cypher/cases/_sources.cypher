// A Source that a user has linked counts only if the case has none of ours.
COLLECT {
  MATCH (c)-[origin:FROM]->(source:Source) WHERE coalesce(source.file, source.publisher, source.url, source.sha256) IS NOT NULL
  RETURN source {.file, .sha256, .publisher, .url, row: origin.row, parts: origin.parts}
  ORDER BY source.key, source.file, source.url LIMIT 1
}[0]
