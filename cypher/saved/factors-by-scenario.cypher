// The factors behind each scenario.
// include _chosen
MATCH (c)-[:HAS_SCENARIO]->(s)
WHERE (scenarios IS NULL OR toLower(s.type) IN scenarios) AND NOT (s.type = 'Other' AND '*' IN coalesce(c.unrecorded, []))
WITH c, s.type AS part
// include _factor_shares
RETURN part AS scenario, factor, cases, recorded, share, accidents, by_machine, drafts, invented
ORDER BY recorded DESC, scenario, cases DESC, factor
