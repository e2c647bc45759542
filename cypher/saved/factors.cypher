// The commonest causes: the factors that lay behind accidents.
// include _chosen
WITH c, null AS part
// include _factor_shares
RETURN factor, cases, recorded, share, accidents, by_machine, drafts, invented
ORDER BY cases DESC, factor
