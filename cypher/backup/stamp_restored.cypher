MATCH (base:CaseBase)
SET base.stamp = $stamp
