MATCH (c:Accident) WHERE c.same_event IS NOT NULL AND c.key IS :: STRING NOT NULL
RETURN c.key AS key, c.same_event AS label
