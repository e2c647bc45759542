// The storms whose track passed near a position, nearest first.
// $latitude (latitude, 22.27): Degrees north; negative for south.
// $longitude (longitude, 113.57): Degrees east; negative for west.
// $km (distance, 150): Within this many kilometres.
WITH point({latitude: $latitude, longitude: $longitude}) AS centre, $km AS radius
MATCH (c:Typhoon) WHERE c.track IS :: LIST<POINT> NOT NULL
  AND any(fix IN c.track WHERE point.distance(fix, centre) < (radius + 1500) * 1000)
CALL (c, centre) {
  // Fixes lie hours apart, so each step between two counts. A long one without times is a gap in the record.
  UNWIND range(0, size(c.track) - 1) AS i
  WITH i, c.track[i] AS start, coalesce(c.track[i + 1], c.track[i]) AS next
  WITH i, start, CASE WHEN point.distance(start, next) > 600000 AND '' IN [coalesce(c.track_time[i], ''), c.track_time[i + 1]]
    THEN start ELSE next END AS end
  WITH i, start, cos(radians(centre.latitude)) ^ 2 AS squeeze, end.latitude - start.latitude AS north,
    (end.longitude - start.longitude + 540) % 360 - 180 AS east, (centre.longitude - start.longitude + 540) % 360 - 180 AS aside
  WITH i, start, north, east,
    (aside * east * squeeze + (centre.latitude - start.latitude) * north) / (east ^ 2 * squeeze + north ^ 2 + 1e-12) AS along
  WITH i, start, north, east, CASE WHEN along < 0 THEN 0 WHEN along > 1 THEN 1 ELSE along END AS along
  WITH i + toInteger(round(along)) AS fix, point({
    latitude: start.latitude + along * north, longitude: (start.longitude + along * east + 540) % 360 - 180
  }) AS closest
  RETURN fix, point.distance(closest, centre) / 6378140 * 6371.0088 AS distance ORDER BY distance, fix LIMIT 1
}
WITH * WHERE distance <= radius
RETURN c.key AS key, c.name AS name, c.date AS date, round(distance, 1) AS km, nullIf(c.track_time[fix], '') AS time,
  CASE WHEN NOT isNaN(c.track_wind[fix]) THEN c.track_wind[fix] END AS wind,
  // include _deaths
  // include _marks
ORDER BY km, key
// include _limit
