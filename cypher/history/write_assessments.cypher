// Beside a run's inputs and answer, which stay as they were.
UNWIND $runs AS row
MATCH (run:Run {id: row.id})
SET run += row.properties
