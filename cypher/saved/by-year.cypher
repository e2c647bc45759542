// How many accidents had a scenario in each year, among those of that year that could have said.
// include _scenario
// include _accidents
WITH c, scenarios, [s IN [(c)-[:HAS_SCENARIO]->(s) | toLower(s.type)] WHERE s IN scenarios] <> [] AS had,
  [n IN coalesce(c.unrecorded, []) | toLower(n)] AS silent, [n IN coalesce(c.ruled_out, []) | toLower(n)] AS denied
WITH toInteger(left(toString(c.date), 4)) AS year, coalesce(c.same_event, c) AS event, CASE WHEN had THEN c END AS c,
  had OR (none(name IN scenarios WHERE name IN silent) AND (NOT '*' IN silent OR any(name IN scenarios WHERE name IN denied))) AS says
WITH year, count(DISTINCT coalesce(c.same_event, c)) AS cases, count(DISTINCT CASE WHEN says THEN event END) AS recorded,
  count(DISTINCT event) AS accidents,
  // include _marked
RETURN year, cases, recorded, CASE WHEN recorded > 0 THEN round(toFloat(cases) / recorded, 3) END AS share, accidents, drafts, invented
ORDER BY year
