import json
import re

import networkx as nx
import pytest

import casegraph
from casegraph import CasegraphError

SAVED = casegraph.saved_queries()


@pytest.fixture
def ask(sample):
    """The chosen columns of a saved query's rows. `id` is the last part of `key`."""

    def run(query, columns, **parameters):
        rows = [row | {"id": (row.get("key") or "").rpartition("/")[2]} for row in sample.cypher(query, parameters)]
        picked = [tuple(row[name] for name in columns.split()) for row in rows]
        return picked if " " in columns else [value for (value,) in picked]

    return run


def test_overview_leaves_out_targets(ask):
    assert ask("overview", "kind collection cases first drafts invented") == [
        ("accident", "default", 9, "2018-09-16", 1, 1),
        ("accident", "north", 1, None, 0, 0),
        ("accident", "south", 1, None, 0, 0),
        ("typhoon", "default", 3, "2018-09-07", 0, 0),
    ]


def test_layers_are_the_whole_case(sample, ask):
    for name in ("A", "74"):
        drawn = {step["key"] for path in ask("layers", "path", case=name) for step in path[::2]}
        layers = casegraph.to_networkx(sample.get(name)).nodes(data="layer")
        assert drawn == {key for key, layer in layers if layer not in ("Finding", "Recommendation", "Factor")}
    assert ask("layers", "marks", case="bora")[0] == ["draft"]


def test_course(ask):
    steps = {(path[2]["type"], path[4]["type"]) for path in ask("course", "path", case="A") if len(path) == 5}
    assert steps == {("Vessel Collision", "Hull Flooding"), ("Hull Flooding", "Vessel Capsizing")}


def test_facts_give_a_shared_object_once(ask):
    assert ask("facts", "scenario object value", case="H") == [
        (None, "hazard/Other vessel", "Trawler"),
        (None, "vulnerable/Vessel", "Chemical tanker"),
    ]
    assert [
        row for row in ask("facts", "object attribute value", case="075") if row[1] in ("Central pressure", "Deaths")
    ] == [(None, "Central pressure", 950), ("outcome", "Deaths", {"low": 10, "high": 20})]


def test_precedents_and_advice_are_the_latest_runs(sample, ask):
    _, latest, storm = sample.answers
    assert ask("precedents", "id score", case="T") == [(match.id, match.score) for match in latest.matches]
    assert ask("precedents", "id", case=74) == ask("precedents", "id") == [match.id for match in storm.matches]
    ends = {path[2].get("id") or path[2]["name"] for path in ask("advice", "path", case="T")}
    assert ends == {match.id for match in latest.matches} | set(latest.predicted) - set(latest.known)


def test_runs(sample, ask):
    earlier, latest, storm = sample.answers
    assert ask("runs", "run") == [storm.run, latest.run, earlier.run]
    rows = ask("run", "part name value", run=latest.run)
    assert {name: value for part, name, value in rows if part == "probability"} == {
        name: chance for name, chance in latest.scenarios.items() if name not in latest.known
    }
    deaths = storm.outcomes["Deaths"]
    assert ask("run", "name value low high")[0] == ("Deaths", deaths.estimate, deaths.low, deaths.high)
    ((part, record),) = ask("run", "part value", run=earlier.run)
    assert (part, json.loads(record)) == ("record", earlier.to_dict())


def test_jaccard_agrees_with_compare(sample, ask):
    rows = ask("jaccard", "id scenarios objects", case="A", limit=2)
    assert rows == [("B", 2 / 3, 2 / 3), ("H", 1 / 2, 1 / 4)]
    assert rows[0][1] == pytest.approx(sample.compare("A", "B").jaccard)
    assert ask("jaccard", "id scenarios objects", case="T", limit=1) == [("C", 1, 1)]


@pytest.mark.parametrize(
    ("scenario", "ship_type"), [("flooding", "fishing vessels"), (" HULL FLOODING ", "渔船"), ("s3", "Fishing vessel")]
)
def test_what_follows_flooding_on_fishing_vessels(ask, scenario, ship_type):
    # Seven flooded. D and E cannot say whether they sank, nor D and F whether they burned. H only met a trawler.
    columns = "scenario cases unordered recorded share at_most drafts invented"
    assert ask("follows", columns, scenario=scenario, ship_type=ship_type) == [
        ("Vessel Capsizing", 2, 0, 5, 0.4, 0.4, 1, 1),
        ("Vessel Fire", 0, 1, 5, 0, 0.2, 1, 1),
    ]


def test_follows_and_precedes_reach_past_the_next_step(ask):
    assert ask("follows", "scenario share") == [("Hull Flooding", 1), ("Vessel Capsizing", 0.5), ("Vessel Fire", 0.5)]
    assert ask("precedes", "scenario share") == [("Hull Flooding", 1), ("Vessel Collision", 0.5)]


def test_scenario_shares(ask):
    assert ask("scenarios", "scenario cases recorded")[:3] == [
        ("Hull Flooding", 8, 10),
        ("Vessel Capsizing", 2, 8),
        ("Vessel Collision", 2, 8),
    ]
    assert ask("scenarios", "scenario", ship_type="ferries") == []
    assert ask("scenarios", "scenario share", ship_type="hover barge") == [("Cable Snag", 1)]


def test_chains(ask):
    assert ask("chains", "chain cases", scenario="flooding", ship_type="Tanker") == [
        ("Vessel Collision > Vessel Fire > Hull Flooding", 1)
    ]


def test_causes_and_responses_count_a_case_once(ask):
    assert ask("causes", "ship_type cause cases recorded") == [
        ("Trawler", "Poor lookout", 2, 2),
        ("Trawler", "Fatigue", 1, 2),
    ]
    assert ask("responses", "response cases share drafts", scenario="flooding") == [
        ("Towing", 2, 1, 1),
        ("Pumping", 1, 0.5, 0),
    ]


def test_ship_types_add_up_the_hierarchy(ask):
    counts = dict(ask("ship-types", "ship_type cases"))
    assert [counts[name] for name in ("Fishing vessel", "Trawler", "Tanker", "Tug", "Hover barge")] == [7, 5, 1, 2, 1]


def test_lists_of_accidents(ask):
    assert ask("accidents", "id lessons marks", scenario="flooding", limit=3) == [
        ("B", None, ["draft"]),
        ("C", None, ["invented"]),
        ("A", "Close the doors.", []),
    ]
    assert ask("drafts", "id") == ["B"]


def test_by_year_gives_each_share_with_its_denominator(ask):
    # Of the eight without a date, D, E and I cannot say whether they sank.
    assert ask("by-year", "year cases recorded share accidents", scenario="capsizing") == [
        (2018, 1, 1, 1, 1),
        (2020, 1, 2, 0.5, 2),
        (None, 0, 5, 0, 8),
    ]


def test_factors_are_shares_of_the_accidents_that_name_any(ask):
    columns = "factor cases recorded share accidents by_machine"
    assert ask("factors", columns) == [("Lookout", 2, 2, 1, 11, 1), ("Fatigue", 1, 2, 0.5, 11, 0)]
    assert ask("factors", "factor recorded accidents", scenario="collision")[0] == ("Fatigue", 1, 2)
    assert ask("factors-by-scenario", "scenario factor share accidents", scenario="flooding") == [
        ("Hull Flooding", "Lookout", 1, 8),
        ("Hull Flooding", "Fatigue", 0.5, 8),
    ]
    assert ask("factors-by-year", "year factor accidents") == [
        (2018, "Fatigue", 1),
        (2018, "Lookout", 1),
        (2020, "Lookout", 2),
    ]
    by_type = ask("factors-by-ship-type", "ship_type factor cases recorded")
    assert {("Fishing vessel", "Lookout", 2, 2), ("Trawler", "Lookout", 1, 1)} <= set(by_type)


def test_findings_and_recommendations_are_searched(ask):
    assert ask("findings", "id item page") == [("A", "finding", 7), ("A", "recommendation", None)]
    assert sorted(ask("findings", "item", words="alarm")) == ["finding", "recommendation"]
    assert ask("findings", "item", words="alarm", item="recommendations") == ["recommendation"]
    assert ask("findings", "item", words='"not working"') == ["finding"]
    assert (
        ask("findings", "item", words='"are working"') == ask("findings", "item", words="alarm", ship_type="Tug") == []
    )


def test_storms_that_passed_a_place_or_struck_a_country(ask):
    # No fix of 74 is within 200 km, but its path is. The long leg of 76 is a gap.
    ((storm, km, wind, deaths),) = ask("passed", "id km wind deaths", latitude=21, longitude=114, km=50)
    assert (storm, wind, deaths) == ("74", 45, 6) and km < 1
    assert ask("passed", "id", place="Hong Kong", km=200) == ["74"]
    assert ask("passed", "id km", latitude=1, longitude=-179.9) == [("075", 111.2)]
    assert (
        ask("struck", "id deaths_in", country="china")
        == ask("struck", "id deaths_in", country="CHN")
        == [("74", "CHN")]
    )


def test_neighbours_are_drawn_from_either_end(sample, ask):
    closest = [match.id for match in sample.answers[1].matches]
    assert {node["id"] for path in ask("neighbours", "path", case="T") for node in path[::2]} == {"T", *closest}
    assert {node["id"] for path in ask("neighbours", "path", case=closest[0]) for node in path[::2]} == {
        "T",
        closest[0],
    }


def test_during_typhoons(ask):
    assert ask("during-typhoons", "id storm") == [("A", "typhoon/default/74"), ("H", None)]
    assert ask("during-typhoons", "id", typhoon=1822) == ask("during-typhoons", "id", typhoon="MANGKHUT") == ["A"]


def test_near(ask):
    assert ask("near", "id km", latitude=22, longitude=114) == [("A", 0), ("B", 111.2)]
    assert ask("near", "id", latitude=22, longitude=114, km=111) == ["A"]
    assert ask("near", "id km", latitude=0, longitude=-179.9) == [("I", 22.2)]


@pytest.mark.parametrize("ship", ["alba", "BORA", 9074729, "IMO 9074729"])
def test_a_ships_history_survives_renaming(ask, ship):
    assert ask("ship", "id imo", ship=ship) == [("A", ["9074729"]), ("B", ["9074729"])]


def test_worst_typhoons(ask):
    assert ask("worst-typhoons", "id") == ask("worst-typhoons", "id", by="死亡人数") == ["075", "74", "76"]


@pytest.mark.parametrize(
    ("words", "found"),
    [
        *[("FLOODING", "A"), ("engine room", "A C"), ('"engine room"', "A"), ("the doors", "A"), ("engine whale", "")],
        *[("进水", "B"), ("雾", "B"), ("机舱，沉没", "B"), ("水进", ""), ("山竹", "74"), ("mangkhut", "74")],
        *[("fog AND (collision", "A"), ('"fog', "A"), ("fog~ -engine^ \\", "A"), ("*:*", ""), ('"', ""), ("the", "")],
        *[('"no pollution"', "A"), ('"was pollution"', "C"), ("pollution", "A C"), ('"Room by the engine"', "C")],
        *[("IMO 9074729", "A B"), ("imo9074729 fog", "A"), ("engines rooms", "A C"), ("bilge collision", "A")],
        pytest.param(" ".join("b" * 125), "B E", id="longest"),
    ],
)
def test_search(ask, words, found):
    assert sorted(ask("search", "id", words=words)) == found.split()


@pytest.mark.parametrize("name", SAVED)
def test_browsers_form_gives_the_same_rows_and_is_documented(sample, name):
    saved = SAVED[name]
    assert sample.cypher(saved.filled_in()) == sample.cypher(name)
    uses = re.findall(r"\$(\w+)", re.sub("//.*", "", saved.text))
    assert sorted(uses) == sorted(saved.parameters), "in Browser, each value is to be changed in one place"
    first_lines = saved.filled_in().split("\n")[2 : 2 + len(saved.parameters)]
    assert all(any(f" AS given_{name}" in line for line in first_lines) for name in saved.parameters.keys() - {"limit"})


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("folows", {}, "did you mean 'follows'"),
        ("follows", {"scenario": "hull floding"}, "did you mean 'Hull Flooding'"),
        ("follows", {"ship_type": "trawlr"}, "did you mean 'Trawler'"),
        ("follows", {"ship": "Tug"}, "it takes scenario, ship_type"),
        ("worst-typhoons", {"by": "Deths"}, "did you mean 'Deaths'"),
        ("struck", {"country": "Chyna"}, "did you mean 'China'"),
        ("run", {"run": "x"}, "knows no 'x'"),
        ("facts", {"case": "nobody"}, "no stored case"),
        ("facts", {"case": "twin"}, "accident/north/twin, accident/south/twin"),
        ("near", {"latitude": 91}, "latitude must be"),
        ("near", {"km": "nan"}, "km must be"),
        ("runs", {"limit": "2.5"}, "limit must be"),
        ("search", {"words": " "}, "words is empty"),
        ("search", {"words": "a " * 200}, "limit of 250"),
    ],
)
def test_mistakes_are_named(sample, name, parameters, message):
    with pytest.raises(CasegraphError, match=message):
        sample.cypher(name, parameters)


def test_the_command_keeps_ids_as_text(command):
    for id in ("74", "075"):
        assert command("cypher", "facts", "--param", f"case={id}", "--json").json[0]["key"] == f"typhoon/default/{id}"
    assert command("cypher", "RETURN $n AS n", "--param", "n=74", "--json").json == [{"n": 74}]
    assert "(Alba) -HAS_SCENARIO- (Hull Flooding)" in command("cypher", "course", "--param", "case=A").out


def test_the_command_lists_and_explains(cli):
    assert [row["name"] for row in cli("cypher", "--list", "--json").json] == list(SAVED)
    assert "Degrees north" in cli("cypher", "near", "--list").out
    assert [cli("cypher").status, cli("cypher", "nothing").status] == [2, 2]


def test_with_another_server_browse_prints_a_query_in_which_text_stays_text(sample, command):
    name = sample.get("E").name
    printed = command("browse", "--query", "ship", "--param", f"ship={name}")
    assert [row["name"] for row in sample.cypher(printed.out)] == [name]
    assert command("browse").out.startswith("// advice")
    assert command("browse", "nobody").status == 1


def test_similarity_graph(sample, command, tmp_path):
    latest = sample.answers[1]
    graph = sample.similarity_graph("cascade")
    edges = sorted(graph.edges(data=True), key=lambda edge: edge[2]["rank"])
    assert [(end, link["weight"]) for _, end, link in edges] == [(match.key, match.score) for match in latest.matches]
    assert graph.nodes["target/accident/default/T"]["target"]
    assert nx.parse_graphml(command("graphml").out).number_of_edges() == 4
    assert "no similarity" in command("graphml", "--method", "knn").err

    file = tmp_path / "cases.graphml"
    assert [command("graphml", "B", "74", "-o", file).status for _ in range(2)] == [0, 1]
    assert {"渔船", "山竹"} <= set(nx.get_node_attributes(nx.read_graphml(file), "value").values())
