// A ledger lists the cases as they were when a link run began. The newest ledger's run is the only one that may write.
WITH COLLECT { MATCH (ledger:Ledger {kind: $run.kind}) WHERE ledger.digests IS NOT NULL RETURN ledger ORDER BY ledger.order } AS earlier
CREATE (run:Run), (ledger:Ledger)
SET run = $run, ledger = $ledger, ledger.order = coalesce(earlier[-1].order, 0) + 1
WITH run, earlier
CALL (earlier) { UNWIND earlier AS ledger SET ledger.current = false }
CALL (run) { MATCH (model:Model {id: run.model}) CREATE (run)-[:USED]->(model) }
RETURN [ledger IN earlier | ledger {.run, .recipe, .digests, .complete}] AS ledgers
