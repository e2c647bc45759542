UNWIND $sources AS source
MERGE (s:Source {key: source.key}) ON CREATE SET s += source.properties
WITH s, source
UNWIND source.cases AS row
MATCH (c:Case {key: row[0]})
MERGE (c)-[origin:FROM]->(s)
SET origin += row[1]
