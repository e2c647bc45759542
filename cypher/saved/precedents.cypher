// The closest cases that retrieve or link last found for a case.
// include _case
// include _as_target
MATCH (asked)-[link:SIMILAR_TO]->(precedent:Case)
// include runs/_whole_links
RETURN asked.id AS of, link.job AS job, link.method AS method, link.rank AS rank, c.key AS key, c.name AS name, c.date AS date,
  link.score AS score, coalesce(link.outdated, false) AS outdated,
  // include _marks
ORDER BY asked.key, job, method, rank
