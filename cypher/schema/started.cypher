// SHOW DATABASES has a lastStartTime too, but a restart of the server leaves it as it was.
CALL dbms.queryJmx('java.lang:type=Runtime') YIELD attributes
RETURN toString(attributes.StartTime.value) AS started
