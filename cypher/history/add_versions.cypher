UNWIND $versions AS properties
CREATE (version:Version)
SET version = properties
