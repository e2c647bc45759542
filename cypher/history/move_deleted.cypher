// A case's history goes under another key. `was` remembers the one under which its source gives it.
UNWIND $moves AS move
WITH move[0] AS old, move[1] AS new
CALL (old, new) {
  MATCH (version:Version {case: old}) WHERE version.revision IS NOT NULL
  SET version.case = new, version.was = nullIf(coalesce(version.was, old), new)
}
CALL (old, new) {
  MATCH (n:Removed {removed_from: old})
  SET n.removed_from = new, n.key = CASE n.key WHEN old THEN new ELSE n.key END
}
