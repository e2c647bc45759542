// Each word or quoted phrase of `words`, with its query for Lucene. Quotes keep it from being read as Lucene's syntax.
CALL (words) {
  // The index leaves these out, so a phrase with one of them is also checked against the text itself.
  WITH split('a an and are as at be but by for if in into is it no not of on or such that the their then there these they this to was will with', ' ') AS unindexed,
    split(reduce(text = toLower(coalesce(words, '')), gap IN ['\\', '\t', '\n', '　', '，', '、', '；', ','] | replace(text, gap, ' ')), '"') AS parts
  UNWIND range(0, size(parts) - 1) AS i
  UNWIND CASE WHEN i % 2 = 1 AND i < size(parts) - 1 THEN [trim(parts[i])] ELSE split(parts[i], ' ') END AS typed
  WITH DISTINCT unindexed, CASE WHEN typed =~ 'imo\\W*\\d{7}' THEN right(typed, 7) ELSE typed END AS term
  WHERE term =~ '(?s).*[\\p{L}\\p{N}].*' AND NOT term IN unindexed AND NOT (term =~ 'imo\\W*' AND words =~ '(?is).*imo\\W*\\d{7}.*')
  WITH unindexed, term, [word IN split(replace(term, '-', ' '), ' ') WHERE word <> ''] AS phrase
  RETURN collect({term: term, lucene: '"' + term + '"', pattern: CASE WHEN any(word IN phrase WHERE word IN unindexed) THEN
    reduce(pattern = '(?isu).*\\b\\Q' + phrase[0], word IN tail(phrase) | pattern + '\\E(e?s|e?d|ing)?\\W+\\Q' + word) + '\\E(e?s|e?d|ing)?\\b.*'
  END}) AS terms
}
