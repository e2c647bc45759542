UNWIND $links AS row
MATCH (accident:Case {key: row.accident})
CALL (accident) {
  MATCH (accident)-[old:DURING {inferred: true}]->() DELETE old
}
MATCH (storm:Case {key: row.storm})
MERGE (accident)-[link:DURING]->(storm) ON CREATE SET link.inferred = true
