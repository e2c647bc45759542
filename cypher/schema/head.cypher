// What tells this base, and this state of it, from any other.
CALL db.info() YIELD id
OPTIONAL MATCH (base:CaseBase)
RETURN id AS database, properties(base) AS base
