// A case made or renamed in Cypher gets the key that its kind, collection and id call for.
// It must inherit nothing from a deleted case that had that key. One that has only lost its key finds its own history there.
UNWIND $cases AS row
MATCH (c:Case) WHERE elementId(c) = row[1] AND NOT EXISTS { (:Case {key: row[0]}) }
WITH c, c.key AS old, row[0] AS key,
  EXISTS { (:Version {case: row[0]}) } AND (c.key IS NOT NULL OR c.revision IS NULL) AS was_anothers
SET c.key = key
RETURN old, key, was_anothers
