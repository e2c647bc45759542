MATCH (c:Case {status: 'draft'}) WHERE NOT c:Target
WITH c ORDER BY c.key
RETURN collect(elementId(c)) AS nodes
