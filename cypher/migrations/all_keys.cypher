// Of every stored case and target, and of every case that has a history.
CALL () {
  MATCH (c:Case&(Accident|Typhoon|Target)) RETURN c.key AS key
  UNION
  MATCH (version:Version) WHERE version.revision IS NOT NULL RETURN version.case AS key
}
WITH key WHERE key IS :: STRING NOT NULL
RETURN collect(key) AS keys
