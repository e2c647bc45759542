// The storms whose track passed near a position, nearest first.
// $latitude (latitude, 22.27): Degrees north; negative for south.
// $longitude (longitude, 113.57): Degrees east; negative for west.
// $km (distance, 150): Within this many kilometres.
WITH point({latitude: $latitude, longitude: $longitude}) AS centre, $km AS radius
MATCH (c:Typhoon) WHERE c.track IS :: LIST<POINT> NOT NULL
  AND (size(c.track) < 6 OR any(fix IN c.track WHERE point.distance(fix, centre) < (radius + 1500) * 1000))
CALL (c, centre) {
  // Fixes lie hours apart, so each leg between two counts. A gap in the track is no leg.
  UNWIND range(0, size(c.track) - 1) AS i
  WITH i, i IN coalesce(c.track_gaps, []) AS is_gap
  WITH i, c.track[i] AS start, coalesce(CASE WHEN NOT is_gap THEN c.track[i + 1] END, c.track[i]) AS end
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
