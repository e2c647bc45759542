// The storms of some years: either the countries' records, or the tracks that are no country's.
MATCH (t:Case:Typhoon)
WHERE t.key IS NOT NULL AND left(toStringOrNull(t.date), 4) IN $years
  AND CASE WHEN $records THEN t.country IS NOT NULL ELSE t.country IS NULL AND t.track IS NOT NULL END
RETURN t.key AS key
