// How often each scenario happens.
// include _accidents
WITH collect(c) AS accidents
CALL (accidents) {
  UNWIND accidents AS c
  MATCH (c)-[:HAS_SCENARIO]->(s)
  // Alone, and with all else unrecorded, Other only stands in for what is not known.
  WHERE NOT (s.type = 'Other' AND '*' IN coalesce(c.unrecorded, []) AND COUNT { (c)-[:HAS_SCENARIO]->() } = 1)
  RETURN toLower(s.type) AS folded, min(s.type) AS type, count(DISTINCT coalesce(c.same_event, c)) AS cases
}
WITH type, cases, CASE type WHEN 'Other' THEN
  [c IN accidents WHERE NOT ('*' IN coalesce(c.unrecorded, []) AND [(c)-[:HAS_SCENARIO]->(s) | s.type] = ['Other'])]
  ELSE accidents END AS accidents
// include _recording
RETURN type AS scenario, cases, recorded, round(toFloat(cases) / recorded, 3) AS share, drafts, invented
ORDER BY share DESC, scenario
