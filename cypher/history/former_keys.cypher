// Cases that are kept under another key than their source gives them.
MATCH (version:Version) WHERE version.was IS NOT NULL AND version.revision IS NOT NULL
RETURN version.was AS was, collect(DISTINCT version.case) AS keys
