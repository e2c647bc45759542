// Only while the base is still of format 1, in which these names were free for users.
MATCH (:CaseBase {upgrading_from: 1})
UNWIND $keys AS key
MATCH (c:Case {key: key})
UNWIND [name IN keys(c) WHERE name IN $taken] AS name
SET c['own_' + name] = c[name]
REMOVE c[name]
RETURN collect(DISTINCT name) AS moved
