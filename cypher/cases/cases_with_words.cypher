// For each case of one kind whose prose holds any of the words: its key, and which of them. Parts of words count.
MATCH (c:Case {kind: $kind}) WHERE NOT c:Target
WITH c.key AS key, toLower(reduce(text = '', part IN [c.summary, c.response, c.lessons] |
  text + ' ' + coalesce(toStringOrNull(part), ''))) AS text
WITH key, [word IN $words | text CONTAINS word] AS found
WHERE true IN found
RETURN collect(key) AS keys, collect(found) AS found
