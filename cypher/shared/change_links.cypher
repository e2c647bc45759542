// Afterwards each ship has the name of its latest accident, and a node that nothing needs any longer is gone.
CALL () {
  UNWIND $changes.dropped AS id
  MATCH ()-[edge]->(n) WHERE elementId(edge) = id
  DELETE edge
  RETURN n
  UNION
  UNWIND $changes.changed AS row
  MATCH ()-[edge]->(n) WHERE elementId(edge) = row[0]
  SET edge += row[1]
  RETURN n
  UNION
  UNWIND $changes.INVOLVED AS row
  MATCH (c:Case {key: row[0]})
  MERGE (n:Ship {key: row[1].key}) ON CREATE SET n.imo = row[1].imo
  CREATE (c)-[edge:INVOLVED]->(n) SET edge = row[2]
  RETURN n
  UNION
  UNWIND $changes.STRUCK AS row
  MATCH (c:Case {key: row[0]})
  MERGE (n:Country {key: row[1].key}) ON CREATE SET n += row[1]
  CREATE (c)-[edge:STRUCK]->(n) SET edge = row[2]
  RETURN n
  UNION
  UNWIND $changes.CAUSED_BY AS row
  MATCH (c:Case {key: row[0]})
  MERGE (n:Factor {key: row[1].key, name: row[1].name})
  CREATE (c)-[edge:CAUSED_BY]->(n) SET edge = row[2]
  RETURN n
}
WITH collect(n) AS touched
UNWIND touched AS n
CALL (n) {
  WITH n WHERE n:Ship
  MATCH (n)<-[edge:INVOLVED {inferred: true}]-()
  WITH edge ORDER BY edge.name IS NULL, coalesce(edge.date, '') DESC, edge.name LIMIT 1
  SET n.name = edge.name
}
WITH n
// include _unneeded
