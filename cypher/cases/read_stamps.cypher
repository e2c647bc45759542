UNWIND $nodes AS node
MATCH (c:Case) WHERE elementId(c) = node
RETURN collect([node, c.stamp]) AS stamps
