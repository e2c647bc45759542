// Every case's links now hold for this run's ledger, whichever run wrote them.
MATCH (ledger:Ledger {run: $run}), (run:Run {id: $run})
SET ledger.complete = true, run.finished = datetime()
WITH ledger
MATCH (earlier:Ledger {kind: ledger.kind}) WHERE earlier <> ledger AND earlier.digests IS NOT NULL
DETACH DELETE earlier
