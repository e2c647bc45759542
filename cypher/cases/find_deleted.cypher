// Cases that have a history, by key or by the end of it.
MATCH (version:Version) WHERE version.revision IS NOT NULL AND version.at IS NOT NULL
  AND (version.case = $key OR version.case ENDS WITH $ending)
RETURN collect(DISTINCT version.case) AS keys
