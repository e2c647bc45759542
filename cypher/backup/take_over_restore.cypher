// An earlier attempt that is still running fails at its next write.
MATCH (base:CaseBase) WHERE base.restoring IS NOT NULL
SET base.restoring = $attempt
