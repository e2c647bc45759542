// The stored cases that could be twins of others with these days, months, years or names.
MATCH (c:Case) WHERE NOT c:Target
WITH c, toStringOrNull(c.date) AS date
WHERE left(date, 10) IN $days OR left(date, 7) IN $months OR c.name IN $names OR c:Typhoon AND left(date, 4) IN $seasons
RETURN collect([elementId(c), c.key]) AS cases
