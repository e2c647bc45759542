// What leads to a scenario, and how often.
// $scenario (name, "Vessel Capsizing"): A scenario's name or alias, or a word of its name.
// include _beside
WITH * WHERE earlier + unordered > 0
RETURN given AS before, type AS scenario, earlier AS cases, unordered, recorded,
  round(toFloat(earlier) / recorded, 3) AS share, round(toFloat(earlier + unordered) / recorded, 3) AS at_most, drafts, invented
ORDER BY before, share DESC, at_most DESC, scenario
