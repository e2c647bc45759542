// What was done in a scenario, or throughout the accidents that had it.
// include _with_scenario
MATCH (s)-[:HAS_OBJECT]->(o:Object {role: 'mitigation'})-[:HAS_ATTRIBUTE]->(a)
UNWIND a.value AS action
WITH c, s, o, a, action WHERE action IS :: STRING OR action = true
WITH c, s, o, CASE action WHEN true THEN a.name ELSE action END AS action
WITH toLower(s.type) AS name, min(s.type) AS scenario, collect({c: c, o: o, action: action}) AS deeds, count(DISTINCT coalesce(c.same_event, c)) AS recorded
UNWIND deeds AS deed
WITH scenario, recorded, deed.c AS c, deed.o AS o, deed.action AS action
WITH scenario, recorded, toLower(action) AS folded, min(action) AS response, collect(DISTINCT o.name) AS by, count(DISTINCT coalesce(c.same_event, c)) AS cases,
  // include _marked
RETURN scenario, response, by, cases, recorded, round(toFloat(cases) / recorded, 3) AS share, drafts, invented
ORDER BY cases DESC, scenario, response
// include _limit
