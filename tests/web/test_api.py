import json
import tempfile

from casegraph.files import EXAMPLES, read

TARGET = {"id": "t", "kind": "typhoon", "attributes": {"Grade": "Super Typhoon", "Central pressure": 920}}


def test_openapi_describes_every_route_and_the_manual_names_each(client, pytestconfig):
    described = client.get("/openapi.json").json()
    manual = (pytestconfig.rootpath / "docs" / "http-api.md").read_text(encoding="utf-8")
    assert {"Case", "Result", "Failure"} <= described["components"]["schemas"].keys()
    assert "/api/retrieve" in described["paths"]
    for path, methods in described["paths"].items():
        for method in methods:
            assert f"`{method.upper()} {path}`" in manual


def test_retrieving_gives_what_python_gives_and_keeps_the_runs(client, stocked):
    (target,) = read(EXAMPLES / "ragasa.csv")
    options = {"top": 3, "where": ["Grade>=Typhoon"], "write": False}
    answer = client.post("/api/retrieve", json={"target": target.to_dict(), **options}).json()
    assert answer == stocked.retrieve(target, **options).to_dict()
    assert client.get("/api/targets").json() == []

    first, second = (
        client.post("/api/retrieve", json={"target": TARGET | {"attributes": {"Central pressure": hpa}}}).json()
        for hpa in (990, 920)
    )
    assert [run["result"] for run in client.get("/api/runs/t").json()] == [second, first]
    assert [run["id"] for run in client.get("/api/runs/t", params={"until": first["run"]}).json()] == [first["run"]]
    assert [run["id"] for run in client.get("/api/targets").json()] == [second["run"]]

    retained = client.post("/api/retain", json={"target": "t", "outcomes": {"Deaths": 4}}).json()
    assert retained["outcomes"] == {"Deaths": 4} == stocked.precedent("t").outcomes
    assert len(client.get("/api/runs/t").json()) == 2

    assert client.post("/api/retrieve", json={"text": "Tanker on fire"}).json()["known"] == {"Vessel Fire": True}
    for text in ("Tanker aground", "Now on fire"):
        known = client.post("/api/retrieve", json={"text": text, "id": "live"}).json()["known"]
    assert known == {"Grounding": True, "Vessel Fire": True}
    assert "74" not in [match["id"] for match in client.post("/api/retrieve", json={"stored": "74"}).json()["matches"]]
    compared = client.get("/api/compare", params={"first": "74", "second": "68"}).json()
    assert compared == stocked.compare("74", "68").to_dict()


def test_a_country_is_set_alike_by_the_command_and_over_http(client, stocked, base_environment, cli):
    forecast = "Typhoon 18N 125E 58 m/s 920 hPa; 22N 113E 45 m/s"
    (by_command,) = cli("retrieve", "--text", forecast, "--country", "Philippines", "--json").json
    over_http = client.post("/api/retrieve", json={"text": forecast, "country": "Philippines"}).json()
    assert by_command["outcomes"] == over_http["outcomes"]
    assert {stocked.target(r["target"]).attributes["Landfall country"] for r in (by_command, over_http)} == {"PHL"}


def test_searching(client, stocked, examples):
    def ids(**search):
        return [case["id"] for case in client.get("/api/cases", params=search).json()["cases"]]

    accidents = [case for case in examples if case.kind == "accident"]
    newest = [case.id for case in sorted(accidents, key=lambda case: case.date, reverse=True)]
    assert ids() == newest
    assert ids(size=5, page=2) == newest[5:10]
    assert ids(words="LANTERN coil capsizing") == ["INV-01"]  # Name, prose and scenario.
    assert ids(words="lantern zebra") == ids(words="') RETURN zebra //") == []
    assert set(ids(scenario="Grounding")) == {c.id for c in accidents if "Grounding" in {s.type for s in c.scenarios}}
    assert set(ids(since="2019", until="2021")) == {c.id for c in accidents if "2019" <= c.date < "2022"}
    assert ids(near="30,123,100") == ["INV-01"]
    assert ids(kind="typhoon", words="gaemi", where="Deaths>=89; Central pressure<930") == ["74"]
    problems = client.get("/api/cases", params={"near": "here", "since": "May"}).json()["problems"]
    assert {problem["field"] for problem in problems} == {"near", "since"}


def test_keeping_the_base(client, base):
    reports = [("files", (path.name, path.read_bytes())) for path in sorted((EXAMPLES / "reports").glob("*.txt"))]
    assert len(client.post("/api/read", files=reports).json()["cases"]) == 2
    assert client.post("/api/load?dry_run=true", files=reports).json()["new"] == 2
    assert list(base.cases()) == []
    assert client.post("/api/load", files=reports, data={"collection": "a/b"}).json()["new"] == 2

    kept, dropped = (draft["id"] for draft in client.get("/api/drafts").json())
    client.patch(f"/api/cases/{kept}", json={"place": "Off Marram Point"}).raise_for_status()
    client.post("/api/confirm", json={"case": kept}).raise_for_status()
    exported = [json.loads(line) for line in base.export()]
    client.post("/api/cases", json=exported).raise_for_status()
    assert client.post("/api/load", files=reports, data={"collection": "a/b"}).json()["changed"] == 0
    client.post("/api/reject", json={"case": dropped}).raise_for_status()
    (case,) = base.cases()
    assert (case.place, case.status, case.collection) == ("Off Marram Point", "confirmed", "a/b")
    assert client.get(f"/api/cases/{kept}").json() == case.to_dict()
    assert client.get(f"/api/history/{kept}").json()[0]["at"].endswith("Z")
    assert [entry["action"] for entry in client.get(f"/api/history/{kept}").json()] == [
        "loaded",
        "corrected",
        "confirmed",
    ]
    assert client.get(f"/api/cases/{dropped}").status_code == 404


def test_going_back_and_the_track_record(client, stocked):
    def post(path, **body):
        return client.post(f"/api/{path}", json=body).raise_for_status().json()

    client.patch("/api/cases/74", json={"Deaths": 1}).raise_for_status()
    (latest,) = client.get("/api/operations?limit=1").json()
    (change,) = client.get(f"/api/operations/{latest['id']}").json()["changes"]
    assert change["differences"] == [{"path": "outcomes › Deaths", "before": 89, "after": 1}]
    assert post("undo", operation=latest["id"])["reverted"] == 1 and stocked.get("74").outcomes["Deaths"] == 89
    assert post("restore", case="74", version=2)["outcomes"]["Deaths"] == 1

    client.delete("/api/cases/Gaemi").raise_for_status()
    assert [gone["case"]["name"] for gone in client.get("/api/deleted").json()] == ["Gaemi"]
    assert post("restore", case="74")["name"] == "Gaemi" and client.get("/api/deleted").json() == []

    estimate = post("retrieve", target=TARGET)["outcomes"]["Deaths"]
    post("retrieve", target=TARGET)
    post("retain", target="t", outcomes={"Deaths": round(estimate["estimate"]), "Collapsed houses": 9e6})
    record = client.get("/api/track-record").json()
    assert len(record["cases"][0]["runs"]) == 2
    assert [record["last"]["typhoon"][name] for name in ("cases", "within_range", "outside_range")] == [1, 1, 1]
    assert "50% (1 of 2)" in client.get("/record").text


def test_mistakes_are_named(client, stocked):
    def refusal(body):
        response = client.post("/api/retrieve", content=body, headers={"Content-Type": "application/json"})
        assert response.status_code == 422
        return response.json()["error"]

    assert "one of target, stored and text" in refusal("{}")
    assert "JSON" in refusal('{"text": ')
    assert "target.kind" in refusal(json.dumps({"target": TARGET | {"kind": "flood"}}))
    assert "finite" in refusal(json.dumps({"target": TARGET | {"attributes": {"Grade": float("nan")}}}))
    assert "not a method" in refusal(json.dumps({"target": TARGET, "method": "cascade"}))
    assert "country" in refusal(json.dumps({"target": TARGET, "country": "Atlantis"}))


def test_a_client_cannot_name_a_file_on_the_server(client, stocked, tmp_path):
    private = tmp_path / "private.json"
    private.write_text(json.dumps(TARGET))
    assert client.post("/api/retrieve", json={"stored": str(private)}).status_code == 404
    for address in (str(private), "http://127.0.0.1:8000/api/cases"):  # Nor an address to fetch.
        assert client.post("/api/load", data={"files": address}).status_code == 422
    for option in ("mapping", "lexicon"):
        assert client.post("/api/retrieve", json={"text": "fire", option: str(private)}).status_code == 422
        upload = client.post("/api/read", files={"files": ("a.json", b"[]")}, data={option: str(private)})
        assert upload.json()["problems"][0]["field"] == option

    for name in (str(private), "../../private.json", "C:\\cases\\private.json"):
        (case,) = client.post("/api/read", files={"files": (name, '{"id": "u", "kind": "typhoon"}')}).json()["cases"]
        assert (case["id"], case["source"]["file"]) == ("u", "private.json")
    assert json.loads(private.read_text()) == TARGET
    for name in ("broken.json", "..", "台" * 300 + ".json"):
        refused = client.post("/api/read", files={"files": (name, b"{")})
        assert refused.status_code == 422 and tempfile.gettempdir() not in refused.text
