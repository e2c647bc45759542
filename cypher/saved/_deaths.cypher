head([(c)-[:HAS_OUTCOME]->(a {name: 'Deaths'}) | coalesce(a.value, a {.low, .high})]) AS deaths, c.country AS deaths_in,
