// A case's factors, findings and recommendations. Users' own nodes with these labels lack the name or the quote.
{
  factors: [(c)-[edge:CAUSED_BY]->(n:Factor) WHERE NOT c:Typhoon AND n.name IS :: STRING NOT NULL | edge {.quote, .page, .read_by, .order, type: n.name}],
  findings: [(c)-[:FOUND]->(n:Finding) WHERE n.quote IS NOT NULL | n {.quote, .page, .read_by, .order}],
  recommendations: [(c)-[:RECOMMENDED]->(n:Recommendation) WHERE n.quote IS NOT NULL | n {.quote, .page, .read_by, .order}]
}
