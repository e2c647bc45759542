// Earlier models stay, for the runs that used them. A model takes over only from the one that its maker saw,
// so that a slow fit cannot displace weights that someone has pinned meanwhile.
UNWIND $models AS row
OPTIONAL MATCH (earlier:Model {kind: row.model.kind, scope: row.model.scope, current: true})
MERGE (model:Model {id: row.model.id}) ON CREATE SET model += row.model, model.at = datetime(), model.current = false
WITH model, earlier WHERE $forced OR earlier IS NULL OR earlier.id = row.replaces
SET earlier.current = false
SET model.current = true
