MATCH (n:CasegraphRestoring)
WITH n LIMIT $limit
DETACH DELETE n
RETURN count(*) AS cleared
