// Cases that were deleted in Cypher have left their shared nodes behind.
CALL () {
  MATCH (n:Ship|Factor|Country)
  // include _unneeded
}
MATCH (base:CaseBase)
SET base.followed = $mark
