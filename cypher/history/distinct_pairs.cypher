MATCH (first:Case)-[:DISTINCT_FROM]->(second:Case)
RETURN first.key AS first, second.key AS second
