// $scenario (name, null): Only the accidents with this scenario.
// include _scenario
// include _accidents
WITH * WHERE scenarios IS NULL OR EXISTS { (c)-[:HAS_SCENARIO]->(s) WHERE toLower(s.type) IN scenarios }
