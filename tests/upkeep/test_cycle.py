"""Review, retain and show, on the invented example reports and on samples."""

import io

import pytest
from upkeep.samples import HOSTILE, accident, ids, save, storm

from casegraph import Case, CasegraphError
from casegraph.files import EXAMPLES
from casegraph.graph.store.runs.reading import runs_of

REPORTS = EXAMPLES / "reports"


def test_review_walks_through_drafts_and_its_decisions_outlast_a_reload(base_environment, cli, monkeypatch):
    base = base_environment
    cli("load", REPORTS)
    cargo, ferry, tanker, trawler = base.drafts()
    assert base.drafts(1, 2) == [tanker]
    answers = ["r", "e", "Wave height=rough", "e", "2=3 Nov 2019", "what?", "c", "s"]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(answers)))
    session = cli("review")
    assert session.status == 0 and "“On 2 November 2019" in session.out
    assert "Wave height: 'rough'" in session.err and "still to review: 2" in session.err

    again = cli("load", REPORTS)
    assert f"case {cargo.id}: was removed" in again.err and "(rejected)" in again.err
    assert ids(base) == [ferry.id, tanker.id, trawler.id]
    checked = base.get(ferry.id)
    assert (checked.status, checked.date, "date" in checked.evidence) == ("confirmed", "2019-11-03", False)


def test_review_can_be_scripted(base_environment, cli):
    evidence = {"date": {"quote": "On 4 March", "page": 2}}
    base_environment.load([accident(status="draft", evidence=evidence), accident("B", status="draft")])
    first, _ = cli("review", "--json").json
    assert {"fact": "date", "value": "2021-03-04", "quote": "On 4 March", "page": 2}.items() <= first["facts"][
        1
    ].items()
    assert cli("review", "A", "--set", "Wave height=3", "--confirm").status == 0
    assert cli("review", "B", "--reject", "--json").json == [{"key": "accident/default/B", "action": "rejected"}]
    assert list(base_environment.cases()) == [accident(waves=3, evidence=evidence)]


def test_a_confirmed_draft_that_gains_unchecked_facts_is_a_draft_again(base):
    base.load([accident(status="draft")])
    base.confirm("A")
    (notice,) = base.load([accident(status="draft", waves=9)]).notices
    assert "a draft again" in notice.message and base.get("A").status == "draft"


def test_retain_makes_a_precedent_and_scores_each_run(base_environment, cli):
    base = base_environment
    base.load([accident(id_, ["Grounding", "Vessel Fire"], waves=waves) for waves, id_ in enumerate("ABC")])
    target = accident("T", scenarios=[])
    result = base.retrieve(target, method="base-rates")
    assert "--scenario" in cli("retain", "T").err

    arguments = "--scenario", "Grounding > S3", "--outcome", "Deaths=0", "--response", "Towed.", "--lessons", "Slow."
    (retained,) = cli("retain", "T", *arguments, "--json").json
    (run,) = retained["runs"]
    assert (run["hits"], run["misses"], run["false_alarms"]) == (["Grounding"], ["Hull Flooding"], ["Vessel Fire"])
    case = base.get("T")
    assert (case.scenarios, case.response, case.lessons) == (accident().scenarios, "Towed.", "Slow.")
    assert case.objects[-1].attributes == {"Number of deaths": 0}
    stored = base.cypher("MATCH (r:Run)-[:FOR]->(c) RETURN r.misses AS misses, c:Accident AS kept, c:Target AS target")
    assert stored == [{"misses": ["Hull Flooding"], "kept": True, "target": False}]
    assert "T" in [match.id for match in base.retrieve(accident("U", scenarios=[]), method="cascade-mean").matches]
    assert base.check().findings == []

    base.delete("T")
    base.restore("T")
    (record,) = runs_of(base.gateway, target.key, 10)
    assert (record.target, record.result) == (target, result)


def test_retain_adds_later_figures_and_never_displaces_another_case(base):
    base.load([storm(str(number), deaths=number, central_pressure=940 + number) for number in range(1, 5)])
    target = storm().model_copy(update={"name": "Other storm", "date": "2024-09-01", "outcomes": {}})
    base.retrieve(target, method="gc-equations")
    with pytest.raises(CasegraphError, match="a different precedent has the id '1'"):
        base.retain("1", outcomes={"Deaths": 100})
    (assessment,) = base.retain("1", outcomes={"Deaths": "100"}, id="2024-other").assessments
    assert assessment.outside_range == ["Deaths"]
    later = base.retain("2024-other", outcomes={"Deaths": "1,200.0", "Boats lost": "4"}, lessons="Warn sooner.")
    assert later.case.outcomes == base.get("2024-other").outcomes == {"Deaths": 1200, "Boats lost": 4}
    assert base.get("1").outcomes == {"Deaths": 1}


def test_a_target_file_can_be_retained_and_loading_it_later_changes_nothing(base_environment, cli, tmp_path):
    file = save(tmp_path / "target.json", accident("T", scenarios=[]))
    slip = cli("retain", file, "--scenario", "Groundin")
    assert slip.status == 1 and "is it 'Grounding'?" in slip.err and ids(base_environment) == []
    cli("retain", file, "--scenario", "Grounding")
    assert "1 kept" in cli("load", file).out
    assert [scenario.type for scenario in base_environment.get("T").scenarios] == ["Grounding"]


def test_a_retained_toll_brings_its_scenarios(base):
    def happened(retention):
        return [scenario.type for scenario in retention.case.scenarios]

    first = base.retain(accident("T", ["Vessel Fire"]), outcomes={"Deaths": 2})
    assert happened(first) == ["Vessel Fire", "General Personnel Casualties"]
    later = base.retain("T", outcomes={"Number of missing": 3})
    assert happened(later) == ["Vessel Fire", "Major Personnel Casualties", "Personnel Missing"]


def test_a_case_can_be_shown_and_reviewed_by_its_name(base_environment, cli):
    base_environment.load([accident(status="draft")])
    assert cli("show", "invented a", "--json").json[0]["id"] == "A"
    assert cli("review", "Invented A", "--confirm").out == "Confirmed accident/default/A.\n"
    assert "confirmed" in cli("history", "Invented A").out


def test_hostile_text_stays_text_through_the_whole_cycle(base_environment, cli):
    base = base_environment
    member = {"role": "hazard", "name": HOSTILE, "attributes": {HOSTILE: HOSTILE}}
    scenarios = [{"type": HOSTILE, "objects": [member]}]
    case = Case(id=HOSTILE, kind="accident", collection=HOSTILE, name=HOSTILE, status="draft", scenarios=scenarios)
    base.load([case, accident()])
    assert cli("show", HOSTILE).out.count(HOSTILE) == 5
    assert cli("show", HOSTILE, "--json").json == [case.to_dict()]
    assert cli("review", HOSTILE, "--set", f"{HOSTILE}/hazard/{HOSTILE}/{HOSTILE}=MATCH", "--confirm").status == 0
    assert f"{HOSTILE} → MATCH" in cli("history", HOSTILE).out
    assert cli("delete", HOSTILE).status == cli("restore", HOSTILE, "--version", 1).status == 0
    assert HOSTILE in cli("check").out
    assert list(base.cases()) == [accident(), case]


def test_show_prints_the_layers(base_environment, cli):
    base_environment.load([accident(ruled_out=["Vessel Fire"], status="draft")])
    lines = [line.strip(" │├└─") for line in cli("show", "A").out.splitlines()]
    assert lines[0] == "Invented A, accident/default/A (draft)"
    assert {"Wave height: 2 m", "Grounding → Hull Flooding", "Ruled out: Vessel Fire"} <= set(lines)
