MERGE (base:CaseBase {name: 'casegraph'})
ON CREATE SET base.format = $format, base.commits = 0, base.stamp = randomUUID(), base.created = datetime()
