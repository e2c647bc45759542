// The storms that struck a country, newest first.
// $country (name, null): A country's name or three-letter code. By default every country.
WITH toLower(trim($country)) AS wanted
MATCH (c:Typhoon)-[:STRUCK]->(struck:Country)
WHERE wanted IS NULL OR wanted IN [toLower(struck.code), toLower(struck.name)]
RETURN struck.name AS country, c.key AS key, c.name AS name, c.date AS date,
  // include _deaths
  // include _marks
ORDER BY coalesce(date, '') DESC, key, country
// include _limit
