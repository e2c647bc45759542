// Part of every write. The lock on this one node puts writers in line,
// and the count lets a reader tell the product's commits from anyone else's.
MATCH (base:CaseBase)
SET base.commits = base.commits + 1
SET base.stamp = coalesce($stamp, base.stamp)
RETURN base.commits AS commits, base.restoring AS restoring
