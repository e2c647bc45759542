SHOW DATABASES YIELD databaseID, lastStartTime WHERE databaseID = $database
RETURN toString(max(lastStartTime)) AS started
