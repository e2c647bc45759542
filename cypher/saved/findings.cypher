// The findings and recommendations of reports, best match or newest first.
// $words (text, null): Words that must all occur in one of them. Put a phrase in double quotes.
// $item (text, null): Only "findings", or only "recommendations".
WITH *, trim($words) AS words, toLower(left(trim($item), 4)) AS only
// include _terms
// include _chosen
WITH words, only, terms, collect(c) AS accidents
CALL (words, terms, accidents) {
  WITH * WHERE words IS NULL
  UNWIND accidents AS c
  MATCH (c)-[:FOUND|RECOMMENDED]->(node:Finding|Recommendation) WHERE node.quote IS NOT NULL
  RETURN c, node, 0.0 AS score
  UNION ALL
  WITH * WHERE terms <> []
  CALL db.index.fulltext.queryNodes('casegraph_findings', reduce(query = '', term IN terms | query + ' +' + term.lucene)) YIELD node, score
  WHERE all(term IN terms WHERE term.pattern IS NULL OR node.quote =~ term.pattern)
  MATCH (c)-[:FOUND|RECOMMENDED]->(node) WHERE c IN accidents
  RETURN c, node, score
}
WITH c, node, score, only, CASE WHEN node:Finding THEN 'finding' ELSE 'recommendation' END AS item
WHERE only IS NULL OR item STARTS WITH only
RETURN c.key AS key, c.name AS name, c.date AS date, item, node.quote AS quote, node.page AS page, node.read_by AS read_by,
  // include _marks
ORDER BY score DESC, coalesce(date, '') DESC, key, item, node.order
// include _limit
