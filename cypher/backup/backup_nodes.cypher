// Our nodes, and those that users have linked to them.
MATCH (n)
WHERE CASE WHEN $everything OR any(label IN labels(n) WHERE label IN $labels)
  THEN true ELSE EXISTS { (n)--(ours) WHERE any(label IN labels(ours) WHERE label IN $labels) } END
RETURN elementId(n) AS node, labels(n) AS labels, properties(n) AS properties
