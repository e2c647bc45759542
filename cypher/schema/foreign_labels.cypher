// Those of our labels that nodes carry although no CaseBase node claims them.
WITH [label IN $labels WHERE EXISTS { MATCH (:$(label)) }] AS labels
RETURN CASE WHEN EXISTS { (:CaseBase) } THEN [] ELSE labels END AS labels
