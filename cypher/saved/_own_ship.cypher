// The casualty's own ship, not the one that struck it.
MATCH (c)-[:HAS_SCENARIO]->()-[:HAS_OBJECT]->(ship:Object {role: 'vulnerable'})-[:HAS_ATTRIBUTE]->(stated)
WHERE toLower(stated.name) = 'ship type' AND NOT ship.name STARTS WITH 'Other vessel'
UNWIND stated.value AS written
WITH *, toLower(toString(written)) AS spelling
