MATCH (version:Version) WHERE version.operation IS NOT NULL AND version.revision IS NOT NULL AND version.at IS NOT NULL
RETURN version.operation AS id, min(version.at) AS at, min(version.action) AS action, count(*) AS cases,
  min(version.case) AS first, collect(DISTINCT version.by) AS by, collect(DISTINCT version.file) AS files
ORDER BY at DESC LIMIT $limit
