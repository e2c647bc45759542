MATCH (c:Case&(Accident|Typhoon)) WHERE c.key IS :: STRING NOT NULL
RETURN collect(c.key) AS keys
