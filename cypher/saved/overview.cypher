// How many cases each collection holds.
MATCH (c:Accident|Typhoon)
RETURN c.kind AS kind, c.collection AS collection, count(c) AS cases, min(left(c.date, 10)) AS first, max(left(c.date, 10)) AS last,
  count(CASE c.status WHEN 'draft' THEN c END) AS drafts, count(CASE WHEN c.invented THEN c END) AS invented
ORDER BY kind, collection
