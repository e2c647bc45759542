// The accidents, dated or not, that may be the same rows as those of an agency's other export.
MATCH (c:Accident) WHERE c.position IS NOT NULL
  AND (c.date IS NULL AND c.name IN $dated OR c.date IS NOT NULL AND c.name IN $undated)
RETURN collect(c.key) AS keys
