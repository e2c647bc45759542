MATCH (:Case {key: $keys[0]})-[mark:DISTINCT_FROM]-(:Case {key: $keys[1]})
DELETE mark
