// Full-text search of names, IMO numbers, places, accounts, findings and recommendations, in English or Chinese.
// $words (text, "flooding"): Words that must all occur. Put a phrase in double quotes.
WITH trim($words) AS words
// include _terms
UNWIND terms AS term
// include _holders
WITH c, term, size(terms) AS wanted, max(score) AS score
WITH c, wanted, count(term) AS held, sum(score) AS score WHERE held = wanted
RETURN c.key AS key, c.name AS name, c.date AS date, round(score, 3) AS score,
  CASE WHEN size(c.summary) > 200 THEN left(c.summary, 200) + '…' ELSE c.summary END AS summary,
  // include _marks
ORDER BY score DESC, key
// include _limit
