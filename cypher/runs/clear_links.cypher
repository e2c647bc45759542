UNWIND $nodes AS node
MATCH (c)-[old:SIMILAR_TO {job: 'link', method: $method}]->() WHERE elementId(c) = node AND old.run IS NOT NULL
DELETE old
