// The target's own node becomes the precedent, so that its runs and whatever users attached stay with it.
MATCH (target:Case {key: $target})
SET target.key = $key
