// The reverse of promote_target, once the case is deleted: its runs have kept its node. A newer target keeps the key.
MATCH (n:Removed) WHERE elementId(n) = $node AND NOT EXISTS { (:Case {key: $key}) }
REMOVE n:Removed
SET n:Case:Target, n.key = $key
RETURN n.key AS key
