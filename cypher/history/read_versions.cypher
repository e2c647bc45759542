UNWIND $keys AS key
MATCH (version:Version {case: key})
WITH key, version ORDER BY version.revision
RETURN key, collect(properties(version)) AS versions
