// The factors behind each year's accidents.
// include _chosen
WITH c, toInteger(left(toString(c.date), 4)) AS part
// include _factor_shares
RETURN part AS year, factor, cases, recorded, share, accidents, by_machine, drafts, invented
ORDER BY year, cases DESC, factor
