// Cases that have a history and are not stored, latest first, each by its last version.
MATCH (version:Version) WHERE version.revision IS NOT NULL AND version.case IS NOT NULL
WITH DISTINCT version.case AS key
WHERE NOT EXISTS { (:Case {key: key}) }
MATCH (version:Version {case: key})
WITH key, version ORDER BY version.revision DESC
WITH key, collect(version) AS versions
WHERE any(version IN versions WHERE version.content IS NOT NULL)
WITH versions[0] AS last
ORDER BY last.at DESC, last.case SKIP $offset LIMIT $limit
RETURN properties(last) AS last
