// An upgrade that another process has finished meanwhile stays finished.
MATCH (base:CaseBase) WHERE coalesce(base.upgrading_from, base.format) < $format
SET base.format = $format, base.upgrading_from = nullIf($reached, $format), base.upgraded_through = $key
