// How many accidents each type of ship has, its narrower types included.
// include _accidents
// include _typed
OPTIONAL MATCH (term)-[:IS_A*0..]->(broad:Term)
UNWIND accidents AS c
RETURN coalesce(broad.name, written) AS ship_type, head([(broad)-[:IS_A]->(parent) | parent.name]) AS is_a, count(DISTINCT coalesce(c.same_event, c)) AS cases,
  // include _marked
ORDER BY cases DESC, ship_type
