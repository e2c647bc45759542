MATCH (version:Version {operation: $operation})
RETURN collect(DISTINCT version.case) AS keys
