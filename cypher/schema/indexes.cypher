CREATE CONSTRAINT casegraph_base IF NOT EXISTS FOR (n:CaseBase) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT casegraph_case_key IF NOT EXISTS FOR (n:Case) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT casegraph_source_key IF NOT EXISTS FOR (n:Source) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT casegraph_run_id IF NOT EXISTS FOR (n:Run) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT casegraph_model_id IF NOT EXISTS FOR (n:Model) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT casegraph_scenario_type IF NOT EXISTS FOR (n:ScenarioType) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT casegraph_object_type IF NOT EXISTS FOR (n:ObjectType) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT casegraph_attribute_type IF NOT EXISTS FOR (n:AttributeType) REQUIRE (n.kind, n.name) IS UNIQUE;
CREATE INDEX casegraph_case_id IF NOT EXISTS FOR (n:Case) ON (n.id);
CREATE INDEX casegraph_during IF NOT EXISTS FOR (n:Accident) ON (n.during);
CREATE INDEX casegraph_same_event IF NOT EXISTS FOR (n:Accident) ON (n.same_event);
CREATE INDEX casegraph_version_case IF NOT EXISTS FOR (n:Version) ON (n.case);
CREATE INDEX casegraph_version_operation IF NOT EXISTS FOR (n:Version) ON (n.operation);
CREATE INDEX casegraph_removed_case IF NOT EXISTS FOR (n:Removed) ON (n.removed_from);
CREATE INDEX casegraph_ship_key IF NOT EXISTS FOR (n:Ship) ON (n.key);
CREATE INDEX casegraph_factor_key IF NOT EXISTS FOR (n:Factor) ON (n.key);
CREATE INDEX casegraph_country_key IF NOT EXISTS FOR (n:Country) ON (n.key);
// This analyser stems English and indexes Chinese by character, so that a phrase finds a word of any length.
CREATE FULLTEXT INDEX casegraph_text IF NOT EXISTS FOR (n:Accident|Typhoon)
ON EACH [n.id, n.name, n.number, n.place, n.summary, n.response, n.lessons]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}};
CREATE FULLTEXT INDEX casegraph_findings IF NOT EXISTS FOR (n:Finding|Recommendation) ON EACH [n.quote]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}};
CALL db.awaitIndexes(300)
