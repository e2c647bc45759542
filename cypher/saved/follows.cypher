// What follows a scenario, such as a collision, and how often.
// include _beside
WITH * WHERE later + unordered > 0
RETURN given AS after, type AS scenario, later AS cases, unordered, recorded,
  round(toFloat(later) / recorded, 3) AS share, round(toFloat(later + unordered) / recorded, 3) AS at_most, drafts, invented
ORDER BY after, share DESC, at_most DESC, scenario
