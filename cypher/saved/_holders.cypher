// The cases that hold `term`: in their own texts, in a finding or recommendation, or as a ship's number or a storm's name.
CALL (term) {
  CALL db.index.fulltext.queryNodes('casegraph_text', term.lucene) YIELD node AS c, score
  WHERE term.pattern IS NULL OR any(text IN [c.id, c.name, c.place, c.summary, c.response, c.lessons] WHERE text =~ term.pattern)
  RETURN c, score
  UNION
  CALL db.index.fulltext.queryNodes('casegraph_findings', term.lucene) YIELD node, score
  WHERE term.pattern IS NULL OR node.quote =~ term.pattern
  MATCH (c:Accident|Typhoon)-[:FOUND|RECOMMENDED]->(node)
  RETURN c, score
  UNION
  MATCH (c:Accident)-[:INVOLVED]->(:Ship {key: 'ship/' + term.term})
  RETURN c, 100.0 AS score
  UNION
  WITH term WHERE term.term =~ '\\p{IsHan}+'
  MATCH (c:Typhoon)-[:HAS_ATTRIBUTE]->({name: 'Chinese name', value: term.term})
  RETURN c, 100.0 AS score
}
