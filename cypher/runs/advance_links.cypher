// Counts cases as linked, if no later run has taken over.
MATCH (:Ledger {run: $run, current: true}), (run:Run {id: $run})
SET run.linked = run.linked + $linked
RETURN run.linked AS linked
