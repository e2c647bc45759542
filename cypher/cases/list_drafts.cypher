MATCH (c:Case {status: 'draft'}) WHERE NOT c:Target AND
  // include _is_case
WITH c ORDER BY c.key
RETURN collect(elementId(c)) AS nodes
