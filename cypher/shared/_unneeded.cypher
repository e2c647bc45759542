// One of ours that has no relationship, and to which no user has added.
WHERE n.key =~ '(ship|factor|country)/.+' AND NOT EXISTS { (n)--() } AND size(labels(n)) = 1
  AND all(name IN keys(n) WHERE name IN ['key', 'name', 'imo', 'code'])
DELETE n
