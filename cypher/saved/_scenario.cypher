// $scenario (name, "Vessel Collision"): A scenario's name or alias, or a word of its name.
CALL (*) {
  WITH toLower(trim($scenario)) AS word
  MATCH (t:ScenarioType)
  WITH word, collect(CASE WHEN word IN [n IN [t.name] + coalesce(t.aliases, []) | toLower(n)] THEN toLower(t.name) END) AS exact,
    collect(CASE WHEN word IN split(toLower(t.name), ' ') THEN toLower(t.name) END) AS partial
  RETURN CASE exact WHEN [] THEN partial + word ELSE exact END AS scenarios
}
