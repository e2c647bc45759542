RETURN COUNT { () } AS nodes, COUNT { ()-[]->() } AS relationships, head(COLLECT { MATCH (b:CaseBase) RETURN b.format }) AS format
