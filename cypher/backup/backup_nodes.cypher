// Our nodes, and those that users have linked to them. Of the labels that cases share, ours have a key of our form.
MATCH (n)
WHERE CASE WHEN $everything OR any(label IN labels(n) WHERE label IN $labels) THEN true ELSE EXISTS {
  MATCH (n)-[*0..1]-(ours)
  WHERE any(label IN labels(ours) WHERE label IN $labels)
    OR ours:Ship|Factor|Country AND ours.key =~ '(ship|factor|country)/.+'
    OR ours:Finding|Recommendation AND EXISTS { (:Case)-[:FOUND|RECOMMENDED]->(ours) }
} END
RETURN elementId(n) AS node, labels(n) AS labels, properties(n) AS properties
