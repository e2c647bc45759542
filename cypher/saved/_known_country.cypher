WITH COLLECT { MATCH (:Typhoon)-[:STRUCK]->(n:Country) UNWIND [n.name, n.code] AS name RETURN DISTINCT name } AS names
RETURN any(name IN names WHERE toLower(name) = toLower(trim($country))) AS known, names
