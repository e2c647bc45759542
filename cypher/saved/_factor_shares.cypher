// Within each `part` of the accidents. One that names no factor is silent on all of them.
WITH part, collect(DISTINCT c) AS members
WITH part, size(members) AS accidents, [c IN members WHERE EXISTS { (c)-[:CAUSED_BY]->(:Factor) }] AS explained
UNWIND explained AS c
MATCH (c)-[cause:CAUSED_BY]->(f:Factor)
WITH part, accidents, size(explained) AS recorded, f.name AS factor, c, count(cause) = count(cause.read_by) AS by_machine
WITH part, accidents, recorded, factor, count(c) AS cases, sum(toInteger(by_machine)) AS by_machine,
  // include _marked
WITH *, round(toFloat(cases) / recorded, 3) AS share
