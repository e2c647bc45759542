// The accidents, dated or not, that may be the same rows as those of an agency's other export.
MATCH (c:Accident) WHERE c.position IS NOT NULL AND [c.name, c.date IS NULL] IN $titles
RETURN collect(c.key) AS keys
