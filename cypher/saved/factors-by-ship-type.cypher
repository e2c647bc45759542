// The factors behind the accidents of each type of ship, its narrower types included.
// include _chosen
// include _typed
OPTIONAL MATCH (term)-[:IS_A*0..]->(broad:Term)
UNWIND accidents AS c
WITH c, coalesce(broad.name, written) AS part
// include _factor_shares
RETURN part AS ship_type, factor, cases, recorded, share, accidents, by_machine, drafts, invented
ORDER BY recorded DESC, ship_type, cases DESC, factor
