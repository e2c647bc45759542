MATCH (first:Case {key: $keys[0]}), (second:Case {key: $keys[1]})
MERGE (first)-[:DISTINCT_FROM]-(second)
REMOVE first.same_event, second.same_event
