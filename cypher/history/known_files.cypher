MATCH (source:Source) WHERE source.key IS NOT NULL
RETURN collect(DISTINCT toStringOrNull(source.sha256)) AS hashes
