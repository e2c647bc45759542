// Within each `part` of the accidents. One that names no factor is silent on all of them.
WITH part, coalesce(c.same_event, c) AS event, c, EXISTS { (c)-[:CAUSED_BY]->(:Factor) } AS is_explained
WITH part, count(DISTINCT event) AS accidents, count(DISTINCT CASE WHEN is_explained THEN event END) AS recorded,
  collect(DISTINCT CASE WHEN is_explained THEN c END) AS explained
UNWIND explained AS c
MATCH (c)-[cause:CAUSED_BY]->(f:Factor)
WITH *, coalesce(c.same_event, c) AS event
WITH part, accidents, recorded, f.name AS factor, count(DISTINCT event) AS cases,
  count(DISTINCT event) - count(DISTINCT CASE WHEN cause.read_by IS NULL THEN event END) AS by_machine,
  // include _marked
WITH *, round(toFloat(cases) / recorded, 3) AS share
