// Takes the mark from a batch of restored nodes, and opens the base once none is left.
CALL () {
  MATCH (n:CasegraphRestoring)
  WITH n LIMIT $limit
  REMOVE n:CasegraphRestoring
  RETURN count(*) AS released
}
CALL (released) {
  MATCH (base:CaseBase) WHERE released = 0
  REMOVE base.restoring
  SET base.stamp = $stamp
}
RETURN released
