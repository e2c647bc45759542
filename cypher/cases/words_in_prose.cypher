// For each word or phrase, the keys of the cases whose prose holds it.
WITH $words AS words
// include saved/_terms
UNWIND terms AS term
RETURN term.term AS term, COLLECT {
  // include saved/_holders
  RETURN DISTINCT c.key
} AS keys
