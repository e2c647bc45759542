UNWIND $keys AS key
MATCH (c:Case {key: key})
RETURN collect([key, elementId(c), c.hash]) AS cases
