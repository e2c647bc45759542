MATCH (c:Case) WHERE NOT c:Target AND
  // include _is_case
RETURN collect([
  elementId(c), c.key, c.stamp,
  coalesce(c.kind, CASE WHEN c:Typhoon THEN 'typhoon' ELSE 'accident' END), c.collection, c.id
]) AS cases
