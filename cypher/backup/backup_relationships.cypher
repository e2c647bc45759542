// A record for each start node, as the driver takes longer over a record than over what it holds.
MATCH (start)
WITH start, [(start)-[edge]->(end) | [type(edge), elementId(end), properties(edge)]] AS edges
WHERE edges <> []
RETURN elementId(start) AS start, edges
