// Of every stored case, and of every case that has a history.
CALL () {
  MATCH (c:Case) WHERE NOT c:Target RETURN c.key AS key
  UNION
  MATCH (version:Version) WHERE version.revision IS NOT NULL RETURN version.case AS key
}
WITH key WHERE key IS :: STRING NOT NULL
RETURN collect(key) AS keys
