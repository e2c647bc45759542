// $case (case, null): A case's key, id or name. By default the latest target, or else the first case.
WITH trim(coalesce(toString($case),
  COLLECT { MATCH (r:Run {job: 'retrieve'})-[:FOR]->(t:Case) RETURN t.key ORDER BY r.at DESC LIMIT 1 }[0],
  COLLECT { MATCH (c:Accident|Typhoon) RETURN c.key ORDER BY c.key LIMIT 1 }[0])) AS wanted
MATCH (c:Case&(Accident|Typhoon|Target)) WHERE toLower(wanted) IN [toLower(c.key), toLower(c.id), toLower(c.name)]
WITH CASE wanted WHEN c.key THEN 0 WHEN c.id THEN 1 ELSE 2 END AS fit, c:Target AS target, collect(c) AS found
ORDER BY fit, target LIMIT 1
UNWIND found AS c
