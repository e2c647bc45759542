// A read can overlap a commit, so what link wrote for a case is given whole or not at all.
WITH asked, precedent, properties(link) AS link
// One that is being deleted has lost some or all of its properties.
WHERE none(part IN [link.run, link.job, link.method, link.rank, link.score] WHERE part IS NULL)
WITH asked, link.run AS run, CASE link.job WHEN 'link' THEN coalesce(link.of, 0) END AS expected, collect([link, precedent]) AS found
WHERE expected IS NULL OR expected = size(found)
UNWIND found AS pair
WITH asked, pair[0] AS link, pair[1] AS c
