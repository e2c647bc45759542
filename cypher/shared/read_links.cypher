// What each case says of ships and countries, and the links that it has: those inferred from that, and its factors.
UNWIND $keys AS key
MATCH (c:Case {key: key})
RETURN key,
  COLLECT {
    MATCH (c:Accident)-[:HAS_SCENARIO]->()-[:HAS_OBJECT]->(o:Object)
    WITH DISTINCT o
    MATCH (o)-[:HAS_ATTRIBUTE]->(a:Attribute) WHERE a.name IN [$ship_name, $imo_number]
    UNWIND a.value AS value
    WITH o, collect(CASE a.name WHEN $ship_name THEN value END) AS names,
      collect(CASE a.name WHEN $imo_number THEN value END) AS numbers
    RETURN [names, numbers, toStringOrNull(c.date)] ORDER BY o.order, o.name
  } AS ships,
  COLLECT {
    MATCH (c:Typhoon)
    UNWIND [c.country] + [(c)-[:HAS_ATTRIBUTE]->(a:Attribute {name: $landfall_country}) | a.value] AS codes
    UNWIND codes AS code
    RETURN code
  } AS countries,
  [(c)-[edge:INVOLVED|STRUCK {inferred: true}]->(n:Ship|Country) WHERE n.key =~ '(ship|country)/.+'
    | [elementId(edge), type(edge), n {.key}, properties(edge)]] AS inferred,
  [(c)-[edge:CAUSED_BY]->(n:Factor) WHERE NOT c:Typhoon AND n.name IS :: STRING NOT NULL
    | [elementId(edge), type(edge), {name: n.name, key: CASE WHEN n.key STARTS WITH 'factor/' THEN n.key END}, properties(edge)]] AS stated
