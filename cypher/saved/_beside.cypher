// include _with_scenario
WITH toLower(s.type) AS name, min(s.type) AS given, collect(c) AS accidents, collect(s) AS anchors
CALL (anchors) {
  UNWIND anchors AS s
  MATCH (s)<-[:HAS_SCENARIO]-(c)-[:HAS_SCENARIO]->(other)
  WITH coalesce(c.same_event, c) AS event, toLower(other.type) AS other_name, min(other.type) AS type,
    max(EXISTS { (s)-[:LEADS_TO*]->(other) }) AS later, max(EXISTS { (other)-[:LEADS_TO*]->(s) }) AS earlier
  RETURN other_name, min(type) AS type, sum(toInteger(later)) AS later,
    sum(toInteger(earlier)) AS earlier, sum(toInteger(NOT (later OR earlier))) AS unordered
}
// include _recording
