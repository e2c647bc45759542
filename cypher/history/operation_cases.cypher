MATCH (version:Version {operation: $operation}) WHERE version.revision IS NOT NULL AND version.at IS NOT NULL
RETURN collect(DISTINCT version.case) AS keys
