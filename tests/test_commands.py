import json
import subprocess
import sys
from importlib.metadata import version

import pytest

from casegraph.files import EXAMPLES

TYPHOONS, RAGASA = EXAMPLES / "typhoons-2014-2024.csv", EXAMPLES / "ragasa.csv"
ORKO, MARIANO = EXAMPLES / "orko.json", EXAMPLES / "mariano-perez-ix.json"


@pytest.mark.slow
def test_the_demo_sets_itself_up_apart_from_the_users_base(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("CASEGRAPH_HOME", str(tmp_path))
    monkeypatch.setenv("NEO4J_URI", "not even an address")
    try:
        shown = cli("demo")
        assert shown.status == 0 and "implausible" not in shown.err, shown.err
        places = [shown.out.index(name) for name in ("Gaemi", "Doksuri", "Koinu", "Saola", "Talim", "Mariano Perez IX")]
        assert places == sorted(places)
        assert all(
            words in shown.out
            for words in (
                "Landfall near",
                "[Ferry = Ship type",
                "Predicted: ",
                "(invented)",
                "/browser/",
                "casegraph server stop",
            )
        )
        assert [path.name for path in tmp_path.iterdir()] == ["demo"]
        assert cli("server", "status", "--json").json == [{"running": False}]
        (status,) = cli("server", "status", "--demo", "--json").json
        assert status["running"] and status["browser_url"] in shown.out
        query = "MATCH (:Typhoon {id: '19'})-[:HAS_OUTCOME]->(a {name: 'Affected people'}) RETURN a"
        assert cli("cypher", query, "--demo", "--json").json == []
    finally:
        stopped = cli("server", "stop")
    assert "Stopped the demo's Neo4j" in stopped.err


def test_load_retrieve_export_and_query(cli, base_environment):
    assert cli("load", TYPHOONS, ORKO).out == "81 new, 0 changed, 0 unchanged.\n"
    assert cli("load", TYPHOONS, "--json").json[0]["unchanged"] == 80
    (result,) = cli("retrieve", RAGASA, "--method", "gc-paper", "--top", 2, "--json").json
    assert (result["target"], [match["id"] for match in result["matches"]]) == ("Ragasa", ["74", "68"])
    query = "MATCH (:Target {id: $id})-[r:SIMILAR_TO]->(c) RETURN c.name AS name ORDER BY r.rank"
    assert cli("cypher", query, "--param", "id=Ragasa", "--json").json == [{"name": "Gaemi"}, {"name": "Doksuri"}]
    assert "Doksuri" in cli("retrieve", "74", "--method", "gc-paper", "--no-write").out
    assert cli("cypher", "MATCH (r:Run) RETURN count(r) AS runs", "--json").json == [{"runs": 1}]
    assert cli("compare", "74", RAGASA, "--json").json[0]["attributes"][1]["value"] == 920
    assert len(cli("export").json) == 81


def test_a_later_report_adds_to_its_incident(cli, base_environment):
    cli("load", ORKO)
    cli("retrieve", "--text", "Tanker Vega aground in fog", "--id", "vega")
    (later,) = cli("retrieve", "--text", "Now flooding", "--id", "vega", "--json").json
    assert (later["target"], later["known"]) == ("vega", {"Grounding": True, "Hull Flooding": True})
    assert "".join(part["text"] for part in later["understood"]) == "Tanker Vega aground in fog\n\nNow flooding"
    assert {"Grounding", "Hull Flooding"} <= {part.get("meaning") for part in later["understood"]}
    (other,) = cli("retrieve", "--text", "Tanker flooding", "--json").json
    assert other["known"] == {"Hull Flooding": True}


def test_a_dry_run_and_an_invalid_file_store_nothing(cli, base_environment, tmp_path):
    assert "80 new" in cli("load", TYPHOONS, "--dry-run").out
    bad = tmp_path / "bad.jsonl"
    bad.write_text('{"id": "1", "kind": "typhoon"}\n{"id": "2", "kind": "typhoon", "date": "soon"}\n')
    refused = cli("load", TYPHOONS, bad)
    assert refused.status == 1 and all(part in refused.err for part in ("bad.jsonl", "line 2", "date"))
    assert cli("export").json == []


def test_a_table_is_joined_to_stored_storms_and_survives_their_reload(cli, base_environment, tmp_path):
    storms, losses = tmp_path / "storms.jsonl", tmp_path / "losses.csv"
    storm = {"id": "s", "kind": "typhoon", "name": "Gaemi", "number": "2403", "attributes": {"Central pressure": 930}}
    storms.write_text(json.dumps(storm))
    losses.write_text("Typhoon Number,Name,Deaths\n2403,Gaemi,89\n2403,Yagi,4\n")
    assert "load the best tracks first" in cli("load", losses, "--join").err
    cli("load", storms)
    joined = cli("load", losses, "--join")
    assert "1 storm changed, 1 row not joined" in joined.out and "row 3" in joined.err
    storms.write_text(json.dumps(storm | {"attributes": {"Central pressure": 925}}))
    cli("load", storms)
    (stored,) = cli("export").json
    assert (stored["attributes"], stored["outcomes"]) == ({"Central pressure": 925}, {"Deaths": 89})


def test_cypher_is_read_only_unless_asked(cli, base_environment):
    refused = cli("cypher", "CREATE (:Note)")
    assert refused.status == 1 and "--write" in refused.err
    made = "CREATE (n:Note {at: date('2020-01-02'), p: point({latitude: 1, longitude: 2})}) RETURN n"
    assert cli("cypher", made, "--write", "--json").json == [
        {"n": {"_labels": ["Note"], "at": "2020-01-02", "p": {"longitude": 2, "latitude": 1}}}
    ]
    assert "Invalid input" in cli("cypher", "MACTH (n)").err


def test_files_serve_as_the_base(cli):
    shown = cli("retrieve", MARIANO, "--cases", ORKO, "--method", "cascade-mean").out
    assert all(part in shown for part in ("ORKO", "0.5024", "Adjacency", "passes", "fails", "Extent of damage"))
    assert cli("compare", ORKO, MARIANO, "--method", "cascade-mean", "--json").json[0]["score"] == pytest.approx(
        0.50242063
    )
    assert "Force 7 radius (km)" in cli("compare", "74", "68", "--cases", TYPHOONS).out


def test_a_typed_report_is_a_target(cli):
    asked = cli(
        "retrieve", "--text", "Tanker on fire in fog, 22 crew", "--cases", EXAMPLES / "accidents.jsonl", "--json"
    )
    assert asked.json[0]["matches"] and "Vessel Fire" in asked.err


def test_marks_come_from_the_reading_that_made_the_target(cli, tmp_path):
    lexicon, briefing = tmp_path / "words.toml", tmp_path / "briefing.html"
    lexicon.write_text('[event.grounding]\nphrases = ["kissed the bottom"]')
    text = "Tug kissed the bottom"
    asked = cli("retrieve", "--text", text, "--cases", ORKO, "--lexicon", lexicon, "--report", briefing)
    assert "[kissed the bottom = Grounding]" in asked.err
    assert ">kissed the bottom<small> Grounding" in briefing.read_text(encoding="utf-8")
    asked = cli("retrieve", "--text", "Super typhoon, 920 hPa", "--cases", ORKO, "--kind", "accident")
    assert "Understood" in asked.err and "Central pressure" not in asked.err


def test_a_short_text_file_is_asked_about_as_if_it_were_typed(cli, tmp_path):
    text = "The tanker Vega ran aground on 3 May 2026. No pollution seen so far."
    (sitrep := tmp_path / "sitrep.txt").write_text(text)
    (typed,), (filed,) = (cli("retrieve", *it, "--cases", ORKO, "--json").json for it in (["--text", text], [sitrep]))
    assert filed["known"] == {"Grounding": True} and filed["target"] == cli("read", sitrep).json[0]["id"]
    assert (filed["scenarios"], filed["understood"]) == (typed["scenarios"], typed["understood"])


def test_one_target_that_cannot_be_answered_does_not_stop_the_others(cli, tmp_path):
    targets = tmp_path / "targets.jsonl"
    targets.write_text(
        '{"id": "empty", "kind": "typhoon"}\n{"id": "x", "kind": "typhoon", "attributes": {"Wind force": 9}}'
    )
    asked = cli("retrieve", targets, "--cases", TYPHOONS, "--method", "gc-paper", "--json")
    assert (asked.status, json.loads(asked.out)["target"]) == (1, "x")
    assert "target empty: nothing to compare" in asked.err


def test_names_are_printed_as_text(cli, tmp_path):
    cases = tmp_path / "cases.jsonl"
    cases.write_text(
        json.dumps({"id": "1", "kind": "typhoon", "name": "[/b]:ship:\x1b[2J", "attributes": {"Wind force": 9}})
    )
    shown = cli("retrieve", RAGASA, "--cases", cases, "--method", "gc-paper").out
    assert "[/b]:ship:" in shown and "\x1b" not in shown


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["retrieve"], 2, "TARGET or --text"),
        (["retrieve", "ragsa.csv"], 1, "ragsa.csv: no such file"),
        (["retrieve", RAGASA, "--cases", TYPHOONS, "--top", 0], 2, "--top"),
        (["retrieve", RAGASA, "--cases", TYPHOONS, "--method", "best"], 2, "gc-paper"),
        (["retrieve", "99", "--cases", TYPHOONS], 1, "neither a file nor the id"),
        (["retrieve", "tanker on fire", "--cases", TYPHOONS], 1, "pass --text"),
        (["compare", RAGASA, ORKO], 2, "cannot compare the typhoon"),
        (["load", "nowhere"], 1, "nowhere: no such file"),
    ],
)
def test_a_mistake_gets_a_message(cli, arguments, status, message):
    outcome = cli(*arguments)
    assert (outcome.status, outcome.out) == (status, "") and message in outcome.err


def test_the_version_is_the_installed_one(cli):
    assert cli("--version").out == f"casegraph {version('casegraph')}\n"


def test_help_loads_no_heavy_library():
    loaded = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "casegraph", "--help"], capture_output=True, text=True
    )
    assert "retrieve" in loaded.stdout
    assert not {line.split()[-1] for line in loaded.stderr.splitlines()} & {"numpy", "neo4j", "pydantic", "rich"}
