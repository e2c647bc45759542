// The causes as sources word or code them, by ship type. For the commonest causes, see factors.
// include _accidents
// include _typed
UNWIND accidents AS c
MATCH (c)-[:HAS_SCENARIO]->()-[:HAS_OBJECT]->(:Object {role: 'hazard'})-[:HAS_ATTRIBUTE]->(a)
WHERE toLower(a.name) IN ['cause', 'cause of collision', 'cause of fire', 'cause of explosion', 'improper operation']
UNWIND a.value AS cause
WITH coalesce(term.name, written) AS ship_type, collect(DISTINCT [c, toString(cause)]) AS pairs, count(DISTINCT coalesce(c.same_event, c)) AS recorded
UNWIND pairs AS pair
WITH ship_type, recorded, pair[0] AS c, pair[1] AS cause
WITH ship_type, recorded, toLower(cause) AS folded, min(cause) AS cause, count(DISTINCT coalesce(c.same_event, c)) AS cases,
  // include _marked
RETURN ship_type, cause, cases, recorded, round(toFloat(cases) / recorded, 3) AS share, drafts, invented
ORDER BY cases DESC, ship_type, cause
// include _limit
