// include _ship_type
// Twins have one `same_event`, so that they can be counted once.
MATCH (c:Accident)
WHERE ship_types IS NULL OR EXISTS {
  // include _own_ship
  WHERE spelling IN ship_types
  RETURN 1
}
