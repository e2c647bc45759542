UNWIND $labels AS row
MATCH (c:Case {key: row[0]})
SET c.same_event = row[1]
