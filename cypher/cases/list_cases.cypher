// A stamp is one commit's, so its cases can only get fewer. Those of one that still has its `known` number are not listed.
MATCH (c:Case) WHERE NOT c:Target AND
  // include _is_case
WITH toStringOrNull(c.stamp) AS stamp, collect(c) AS cases
WITH stamp, cases, coalesce($known.counts[stamp] = size(cases), false) AS is_steady
RETURN stamp, CASE WHEN NOT is_steady THEN [c IN cases | [
  elementId(c), c.key, coalesce(c.kind, CASE WHEN c:Typhoon THEN 'typhoon' ELSE 'accident' END), c.collection, c.id
]] END AS cases
