UNWIND $keys AS key
MATCH (version:Version {case: key}) WHERE version.revision IS NOT NULL AND version.at IS NOT NULL
WITH key, version ORDER BY version.revision
RETURN key, collect(properties(version)) AS versions
