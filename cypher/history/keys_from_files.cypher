// The cases, stored or deleted, that files of these names gave.
MATCH (version:Version) WHERE version.file IN $files AND version.revision IS NOT NULL
RETURN collect(DISTINCT version.case) AS keys
