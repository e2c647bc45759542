// The commonest whole courses of events through a scenario.
// include _with_scenario
MATCH start = (first)-[:LEADS_TO*0..]->(s) WHERE NOT ()-[:LEADS_TO]->(first)
MATCH rest = (s)-[:LEADS_TO*0..]->(last) WHERE NOT (last)-[:LEADS_TO]->() AND first <> last
WITH c, reduce(chain = first.type, step IN tail(nodes(start)) + tail(nodes(rest)) | chain + ' > ' + step.type) AS chain
WITH toLower(chain) AS folded, min(chain) AS chain, count(DISTINCT coalesce(c.same_event, c)) AS cases,
  // include _marked
RETURN chain, cases, drafts, invented
ORDER BY cases DESC, chain
// include _limit
