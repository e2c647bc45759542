import pytest
from upkeep.samples import accident, ids, save, set_in_cypher, storm

from casegraph import Case, CasegraphError, InputError
from casegraph.graph.store.history.revising import ChangedMeanwhileError


def changes(entry):
    return [tuple(difference) for difference in entry.differences]


def test_history_has_each_change_with_its_source_and_an_unrecorded_edit(base_environment, cli):
    base = base_environment
    base.load([storm()])
    base.load([storm(deaths=5)])
    set_in_cypher(base, "1", "Central pressure", 940)
    _, reloaded, edited = base.history("1")
    assert (reloaded.version, reloaded.file, changes(reloaded)) == (2, "storms.csv", [("outcomes › Deaths", 3, 5)])
    assert (edited.at, edited.action, changes(edited)) == (None, "edited in Cypher", [("Central pressure", 950, 940)])
    assert "not yet recorded: edited in Cypher\n  ~ Central pressure: 950 → 940" in cli("history", "1").out
    assert cli("history", "1", "--json").json[1]["differences"] == [
        {"path": "outcomes › Deaths", "before": 3, "after": 5}
    ]
    assert [row["id"] for row in cli("history", "--json").json] == [reloaded.operation, base.history("1")[0].operation]

    assert cli("restore", "1", "--version", 1).status == 0
    assert base.get("1") == storm()
    assert base.restore("1", 3).attributes["Central pressure"] == 940
    assert base.cypher("MATCH (a:Attribute {name: 'Deaths'}) RETURN a.value AS n") == [{"n": 5}]


def test_going_back_is_a_correction_that_a_reload_keeps(base):
    base.load([storm()])
    base.load([storm(deaths=500)])
    base.restore("1", 1)
    assert base.load([storm(deaths=500)]).unchanged == 1
    assert base.get("1").outcomes == {"Deaths": 3}


@pytest.mark.parametrize("through", ["review", "cypher"])
def test_a_correction_outlasts_reloads_until_replace(base, through):
    base.load([storm()])
    base.correct("1", {"Deaths": "9"}) if through == "review" else set_in_cypher(base, "1", "Deaths", 9)
    assert base.load([storm()]).unchanged == 1
    for source in (storm(wind_force=12), storm(deaths=4, wind_force=13), storm(deaths=4, wind_force=14)):
        (notice,) = base.load([source]).notices
        assert "corrections made in the base were kept" in notice.message
        assert base.get("1") == source.model_copy(update={"outcomes": {"Deaths": 9}})
    base.load([storm()], replace=True)
    assert base.get("1") == storm()
    assert base.restore("1", len(base.history("1")) - 1).outcomes == {"Deaths": 9}


def test_a_scenario_removed_in_cypher_stays_removed_when_the_source_changes(base):
    base.load([accident()])
    base.cypher("MATCH (s:Scenario {type: 'Hull Flooding'}) DETACH DELETE s", write=True)
    base.load([accident(waves=4)])
    assert base.get("A") == accident(scenarios=["Grounding"], waves=4)


def test_two_sources_with_one_id_never_replace_each_other_silently(base):
    def row(file, pressure, **fields):
        return Case(id="1", kind="typhoon", source={"file": file}, attributes={"Central pressure": pressure}, **fields)

    base.load([row("north.csv", 950)])
    with pytest.raises(InputError, match=r"north\.csv.*collection="):
        base.load([storm("2"), row("south.csv", 990)])
    assert ids(base) == ["1"]
    with pytest.raises(InputError, match=r"pressure 950.*pressure 990"):
        base.load([row("north.csv", 990)])  # Perhaps from another folder.
    base.load([row("south.csv", 970, collection="south")])
    with pytest.raises(CasegraphError, match="typhoon/default/1, typhoon/south/1"):
        base.delete("1")
    base.delete("typhoon/default/1", "typhoon/south/1")
    with pytest.raises(CasegraphError, match="several cases"):
        base.restore("1")
    assert base.restore("1", collection="south").attributes == {"Central pressure": 970}


ANNOTATE = """
MATCH (a:Case {id: 'A'})-[:HAS_SCENARIO]->(s {type: 'Hull Flooding'}), (b:Case {id: 'B'})
SET a.checked_by = 'harbour office', a:Reviewed, s.doubt = 0.5
CREATE (a)-[:LEADS_TO]->(b), (a)-[:SIMILAR_TO {why: 'sisters'}]->(b)
"""
ANNOTATIONS = """
MATCH (a:Case:Reviewed {checked_by: 'harbour office'})-[:LEADS_TO]->(b:Case), (a)-[:SIMILAR_TO {why: 'sisters'}]->(b),
  (a)-[:HAS_SCENARIO]->({doubt: 0.5})
RETURN count(*) AS n
"""


def test_what_users_added_outlasts_changes_and_deletion(base):
    base.load([accident(), accident("B")])
    base.cypher(ANNOTATE, write=True)
    base.load([accident(waves=5)])
    assert base.cypher(ANNOTATIONS) == [{"n": 1}]
    base.load([accident(scenarios=["Grounding"])])
    base.delete("A", "B")
    assert base.cypher("MATCH (n:Case|Accident|Scenario|Object|Attribute) RETURN n") == []
    base.restore("B")
    base.restore("A", 1)
    assert base.cypher(ANNOTATIONS) == [{"n": 1}]
    assert base.get("A") == accident()
    assert base.check().findings == []


def test_similarity_links_to_a_changed_case_are_marked_and_to_a_deleted_one_removed(base):
    base.load([storm(str(number), central_pressure=940 + number) for number in (1, 2, 3)])
    base.retrieve(storm("new"), method="gc-equations")
    base.correct("1", {"Central pressure": 1000})
    base.delete("2")
    links = base.cypher("MATCH ()-[link:SIMILAR_TO]->(c) RETURN c.id AS id, link.outdated AS outdated ORDER BY id")
    assert links == [{"id": "1", "outdated": True}, {"id": "3", "outdated": None}]
    assert {match.id for match in base.retrieve(storm("new"), method="gc-equations").matches} == {"1", "3"}


def test_a_deleted_case_stays_out_while_its_source_is_unchanged(base_environment, cli, tmp_path):
    source = save(tmp_path / "in" / "storms.jsonl", storm(), storm("2"))
    cli("load", source.parent)
    assert cli("delete", "1", "missing").status == 1
    assert cli("delete", "1").status == 0
    again = cli("load", source.parent)
    assert "case 1: was removed on" in again.err and "1 kept" in again.out
    assert ids(base_environment) == ["2"]
    assert cli("restore", "1").status == 0
    assert "2 unchanged" in cli("load", source).out

    cli("delete", "1")
    assert "is back because the file has changed" in cli("load", save(source, storm(deaths=8))).err
    base_environment.cypher("MATCH (c:Case {id: '1'})-[:HAS_ATTRIBUTE|HAS_OUTCOME]->(a) DETACH DELETE c, a", write=True)
    assert base_environment.history("1")[-1].action == "deleted in Cypher"
    assert "deleted in Cypher and is back" in cli("load", source).err


def test_corrections_outlast_a_deletion_and_an_undone_return(base):
    base.load([storm()])
    base.correct("1", {"Deaths": 9})
    base.delete("1")
    operation = base.load([storm(wind_force=12)]).operation
    assert base.get("1") == storm(deaths=9, wind_force=12)
    base.undo(operation)
    assert base.restore("1") == storm(deaths=9)
    assert base.load([storm()]).unchanged == 1


def test_undoing_a_load_keeps_later_changes(base_environment, cli):
    base = base_environment
    base.load([storm(id_) for id_ in "123"])
    mistake = [storm(id_, deaths=1000) for id_ in "12345"]
    operation = base.load(mistake).operation
    set_in_cypher(base, "2", "Central pressure", 900)
    base.load([storm("3", deaths=1000, wind_force=12)])
    base.correct("5", {"lessons": "Leave early."})

    (report,) = cli("restore", operation, "--json").json
    assert (report["removed"], report["reverted"], report["kept"], len(report["notices"])) == (1, 2, 2, 3)
    assert list(base.cases())[:3] == [storm(), storm("2", central_pressure=900), storm("3", deaths=1000, wind_force=12)]
    assert ids(base) == ["1", "2", "3", "5"]
    assert base.undo(operation).operation is None
    assert base.load([storm("1"), storm("2")]).unchanged == 2
    reloaded = base.load([mistake[0], mistake[3]])
    assert (reloaded.new, reloaded.changed, reloaded.notices) == (1, 1, [])


def test_a_broken_case_can_be_restored_or_deleted(base):
    base.load([accident(), accident("B")])
    base.cypher("MATCH (c:Case) SET c.date = 'last spring'", write=True)
    assert "broken in Cypher" in base.history("A")[-1].action
    assert base.restore("A") == accident()
    base.delete("B")
    assert list(base.cases()) == [accident()]


def test_a_case_renamed_in_cypher_keeps_its_history(base):
    base.load([storm()])
    base.cypher("MATCH (c:Case) SET c.id = 'a/b'", write=True)
    base.correct("a/b", {"Deaths": 7})
    assert base.restore("a/b", 1) == storm().model_copy(update={"id": "a/b"})
    assert ids(base) == ["a/b"]


def test_a_stale_revision_is_refused(base):
    base.load([storm()])
    set_in_cypher(base, "1", "Deaths", 9)
    with pytest.raises(ChangedMeanwhileError):
        base.revise(storm(), storm(wind_force=12))
    assert base.get("1") == storm(deaths=9)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["restore"], 2, "give one of"),
        (["restore", "1"], 1, "--version"),
        (["restore", "1", "--version", 7], 1, "no version 7"),
        (["restore", "--operation", "x"], 1, "no operation has the id 'x'"),
        (["history", "nobody"], 1, "no stored case has the key, id or name 'nobody'"),
        (["review", "--confirm"], 2, "name the cases"),
        (["review", "1", "--reject"], 1, "confirmed already"),
        (["review", "1", "--set", "Deaths"], 2, "NAME=VALUE"),
        (["merge", "1", "1"], 2, "two different cases"),
    ],
)
def test_a_mistake_gets_a_message(base_environment, cli, arguments, status, message):
    base_environment.load([storm()])
    outcome = cli(*arguments)
    assert outcome.status == status and message in outcome.err
