"""The pages over HTTP. The cases made here are invented."""

import html
import re
from concurrent.futures import ThreadPoolExecutor

import requests

from casegraph.files import EXAMPLES, read, read_text
from casegraph.graph.model.case import Case
from casegraph.web.warming import warm_up

MARKUP = "\"'></textarea><marquee>{{ 7*7 }}"
WAVES = "fact:environment/Environment/Wave height"


def form_of(response):
    return {"original": html.unescape(re.search(r'name="original" value="([^"]*)"', response.text)[1])}


def error_beside(response, field):
    control = re.search(rf'name="{re.escape(field)}" aria-invalid="true" aria-describedby="([^"]+)"', response.text)
    return html.unescape(re.search(rf'<p class="error" id="{control[1]}">([^<]*)', response.text)[1])


def test_case_text_stays_text_on_every_page(client, stocked):
    member = {"role": "mitigation", "name": MARKUP, "attributes": {MARKUP: MARKUP}}
    case = Case.model_validate(
        dict.fromkeys(("id", "collection", "name", "place", "summary", "response", "lessons", "severity"), MARKUP)
        | {"kind": "accident", "status": "draft", "position": {"lat": 1, "lon": 2}, "source": {"url": MARKUP}}
        | {"scenarios": [{"type": MARKUP, "evidence": {"quote": MARKUP}, "objects": [member]}]}
        | {"factors": [{"type": MARKUP, "quote": MARKUP}], "findings": [{"quote": MARKUP, "read_by": MARKUP}]}
    )
    target = case.model_copy(update={"id": "other" + MARKUP})
    stocked.load([case])
    for method in ("cascade-paper", "cascade"):
        stocked.retrieve(target, method=method, top=20)
    pages = [
        *(client.get(path) for path in ("/", "/drafts", "/history", "/causes")),
        client.get("/operation", params={"id": stocked.operations()[0].id}),
        *(client.get(path, params={"key": case.key}) for path in ("/case", "/edit")),
        *(client.get(path, params={"key": target.key}) for path in ("/target", "/retain", "/briefing")),
        client.get("/cases", params={"words": MARKUP}),
        client.get("/compare", params={"first": case.key, "second": "target/" + target.key}),
        client.post("/upload", files={"files": ("cases.json", case.model_dump_json())}),
        client.post("/upload", files={"files": ("a.csv", f"ID,Event,{MARKUP[1:]}\n1,Fire,{MARKUP[1:]}\n")}),
        client.post("/delete", params={"key": case.key}),
        client.get("/deleted"),
    ]
    assert [response.status_code for response in pages] == [200] * len(pages)
    refusals = [client.get("/case", params={"key": MARKUP + "?"}), client.post("/ask/text", data={"text": MARKUP})]
    for response in pages + refusals:
        assert "<marquee" not in response.text and "&lt;marquee&gt;{{ 7*7 }}" in response.text, response.url


def test_neither_starting_nor_any_get_changes_the_base(client, stocked):
    target = read_text("Tanker on fire")
    stocked.retrieve(target)
    before, nodes = stocked.gateway.state(), stocked.cypher("MATCH (n) RETURN count(n)")
    warm_up(stocked)
    paths = [
        *("/", "/describe", "/cases?words=fog", "/compare?first=74&second=68", "/drafts", "/upload"),
        *("/history", "/deleted", "/record", "/check", "/causes", "/template?layout=accidents", "/api/check"),
        *(f"{path}?key={target.key}" for path in ("/target", "/retain", "/briefing")),
        *("/case?key=74", "/edit?key=74", "/api/cases/74", "/api/history/74", "/api/vocabulary"),
    ]
    assert {path: client.get(path).status_code for path in paths} == dict.fromkeys(paths, 200)
    assert client.get("/ask/stored?key=74").status_code == 405
    assert (stocked.gateway.state(), stocked.cypher("MATCH (n) RETURN count(n)")) == (before, nodes)


def test_an_empty_base_says_what_to_do(client, base):
    warm_up(base)
    assert "The base is empty" in client.get("/").text
    assert "holds no accidents" in client.get("/cases").text
    refused = client.post("/ask/text", data={"text": "Tanker on fire"})
    assert "holds no accidents" in error_beside(refused, "text") and "Tanker on fire</textarea>" in refused.text


def test_each_mistake_stands_beside_its_field(client, stocked):
    blank = form_of(client.get("/describe"))
    assert "at least one thing" in client.post("/ask", data=blank).text
    typed = {WAVES: "high", "fact:date": "01/02/2024", "fact:position": "95, 0", "near": "Dover", "other-name": "Tide"}
    refused = client.post("/ask", data=blank | typed | {"where": "Ship type=Barge", "fact:name": "Tin Whistle"})
    assert "not a number" in error_beside(refused, WAVES)
    assert "year first" in error_beside(refused, "fact:date")
    assert "not a position" in error_beside(refused, "fact:position")
    assert "latitude" in error_beside(refused, "near")
    assert "no stored accident meets" in error_beside(refused, "where")
    assert "both" in error_beside(refused, "other-value")
    assert all(f'value="{text}"' in refused.text for text in (*typed.values(), "Tin Whistle"))
    assert client.get("/api/targets").json() == []


def test_a_stale_page_does_not_drop_what_a_colleague_added_to_a_target(client, stocked):
    stale = form_of(client.post("/ask/text", data={"text": "Tanker on fire"}))
    client.post("/ask?update=true", data=stale | {WAVES: "4"})
    refused = client.post("/ask?update=true", data=stale | {"fact:name": "Tin Whistle", "before": "2022"})
    assert "changed this while you had it open" in refused.text and 'value="Tin Whistle"' in refused.text
    answer = client.post("/ask?update=true", data=form_of(refused) | {"fact:name": "Tin Whistle", "before": "2022"})
    assert all(f'value="{text}"' in answer.text for text in ("4", "Tin Whistle", "2022"))
    first = client.get("/api/runs/" + answer.url.params["key"]).json()[-1]
    assert "followed by 2 later runs" in client.get(f"{answer.url}&run={first['id']}").text


def test_an_edit_does_not_overwrite_a_colleagues(client, stocked):
    stale = form_of(client.get("/edit?key=INV-01"))
    stocked.correct("INV-01", {"place": "Off Ningbo"})
    refused = client.post("/edit", data=stale | {"fact:place": "East China Sea, off Zhoushan", WAVES: "2.5"})
    assert refused.status_code == 409 and 'value="Off Ningbo"' in refused.text
    assert 'value="2.5"' in refused.text
    saved = client.post("/edit", data=form_of(refused) | {WAVES: "2.5"})
    assert "Off Ningbo" in saved.text and "<del>1</del> → <ins>2.5</ins>" in saved.text


def test_an_uploaded_report_is_answered_and_a_draft_is_marked_until_it_is_rejected(client, stocked):
    report = EXAMPLES / "reports" / "tanker-collision.md"
    assert "Amber Petrel" in client.post("/ask/file", files={"files": (report.name, report.read_bytes())}).text
    assert "no accident" in error_beside(client.post("/ask/file", files={"files": ("a.md", b"A memo.")}), "files")
    sitrep = client.post("/ask/file", files={"files": ("a.txt", b"Tanker aground. No pollution so far.")})
    assert "Ruled out:" not in sitrep.text and '<mark class="open">' in sitrep.text
    edited = client.post("/ask?update=true", data=form_of(sitrep) | {WAVES: "3"})
    later = client.post(edited.url.copy_with(path="/ask/later"), data={"later": "Now on fire"})
    assert all(f">{words}<small>" in later.text for words in ("aground", "on fire"))
    (draft,) = read(report)
    stocked.load([draft])
    answer = client.post("/ask/text", data={"text": "Chemical tanker on fire after a collision in fog, 22 crew"})
    assert "unchecked drafts: 1 of 10" in answer.text
    for response in (answer, client.get("/cases?words=petrel"), client.get("/drafts")):
        assert re.search(r'Amber Petrel</a> <span class="mark"[^>]*>draft<', response.text)
    client.post("/edit", data=form_of(client.get("/edit", params={"key": draft.key})) | {"action": "reject"})
    assert stocked.drafts() == []


def test_an_upload_is_kept_while_its_options_are_corrected_and_stored_only_as_previewed(client, base):
    table = b"ID,Name,Date,Grade,Deaths\n1,Invented,01/02/2024,Typhoon,3\n"
    refused = client.post("/upload", files={"files": ("storms.csv", table)})
    assert refused.status_code == 422 and "storms.csv, row 2" in refused.text
    again = {"ticket": re.search(r'name="ticket" value="([^"]+)"', refused.text)[1], "action": "store"}
    assert "2024-02-01" in client.post("/upload", data=again | {"date_order": "dmy"}).text
    assert list(base.cases()) == []
    assert "Stored: 1 new" in client.post("/upload", data=again | {"date_order": "dmy"}).text
    assert base.get("1").date == "2024-02-01"
    assert "choose them again" in error_beside(client.post("/upload", data={"ticket": "gone"}), "files")


def test_a_table_of_losses_is_joined_to_stored_storms(client, base):
    base.load([Case(id="s", kind="typhoon", name="Gaemi", number="2403", attributes={"Central pressure": 930})])
    table = {"files": ("losses.csv", "Typhoon Number,Name,Deaths\n2403,Gaemi,89\n2403,Yagi,4\n")}
    assert client.post("/api/load?join=true&dry_run=true", files=table).json()["changed"] == 1
    shown = client.post("/upload", files=table, data={"join": "true"}).text
    assert "1 storm changed, 1 row not joined" in shown and "row 3" in shown and not base.get("s").outcomes
    form = {"ticket": re.search(r'name="ticket" value="([^"]+)"', shown)[1], "action": "store", "join": "true"}
    assert "Stored: 1 storm changed" in client.post("/upload", data=form).text
    assert [(case.id, case.outcomes) for case in base.cases()] == [("s", {"Deaths": 89})]


def test_unfamiliar_columns_are_explained_on_screen_and_remembered(client, base):
    def table(*row):
        return {"files": ("ulykker.csv", "Nr,Farkost,Dag,Hending,Tal\n" + ",".join(row) + "\n")}

    shown = client.post("/upload", files=table("1", "Tjeld", "2021-03-04", "Grounding", "2"))
    assert "unfamiliar" in shown.text and "<div>Tjeld</div>" in shown.text
    meanings = ["Id", "Name", "Date", "Event kind", "Number of deaths"]
    form = {"ticket": re.search(r'name="ticket" value="([^"]+)"', shown.text)[1], "action": "store"}
    form |= {f"meanings-{place}": meaning for place, meaning in enumerate(meanings)}
    assert "nothing is stored yet" in client.post("/upload", data=form).text and list(base.cases()) == []
    assert "Stored: 1 new" in client.post("/upload", data=form).text

    later = table("2", "Skarv", "2022-05-06", "Fire", "1")
    assert [column["meaning"] for column in client.post("/api/columns", files=later).json()["columns"]] == meanings
    assert client.post("/api/load", files=later).json()["new"] == 1
    assert [(case.name, case.scenarios[-1].type) for case in base.cases()] == [
        ("Tjeld", "General Personnel Casualties"),
        ("Skarv", "General Personnel Casualties"),
    ]


def test_causes_are_edited_counted_and_searched(client, base):
    read = {"read_by": "rules", "page": 7}
    findings = [{"quote": text, **read} for text in ("The mate slept.", "No alarm was fitted.", "The chart was old.")]
    fields = {"kind": "accident", "date": "2020", "scenarios": [{"type": "Grounding"}]}
    told = Case(id="1", factors=[{"type": "Fatigue", "quote": "He was tired.", **read}], findings=findings, **fields)
    base.load([told, Case(id="2", **fields)])
    stale = client.get("/edit?key=1")
    assert "He was tired." in stale.text and "page 7, read by machine" in stale.text
    base.correct("1", {"finding/1": ""})
    mine = {
        "fact:finding/3": "The chart was ten years old.",
        "factor-name": "Lookout",
        "factor-quote": "Nobody looked.",
    }
    redrawn = client.post("/edit", data=form_of(stale) | mine)
    assert re.search(r'name="fact:finding/2"[^>]*>\s*The chart was ten', redrawn.text)  # It follows its finding.
    mine["fact:finding/2"] = mine.pop("fact:finding/3")
    client.post("/edit", data=form_of(redrawn) | mine | {"fact:recommendation/new": "Fit alarms."}).raise_for_status()
    case = base.get("1")
    assert [(item.quote, item.read_by) for item in case.findings + case.recommendations] == [
        ("No alarm was fitted.", "rules"),
        ("The chart was ten years old.", None),
        ("Fit alarms.", None),
    ]

    rows = client.get("/api/factors?by=year").json()
    assert [(r["year"], r["factor"], r["cases"], r["recorded"], r["accidents"]) for r in rows] == [
        (2020, "Fatigue", 1, 1, 2),
        (2020, "Lookout", 1, 1, 2),
    ]
    assert [row["quote"] for row in client.get("/api/findings?words=alarm&item=recommendations").json()] == [
        "Fit alarms."
    ]
    page = client.get("/causes?words=charts&by=ship_type").text
    assert "1 of 2 accidents name a factor" in page and "ten years old" in page and "Fit alarms" not in page
    assert "Grounding" in client.get("/causes?scenario=Groundng").text.partition('role="alert"')[2]


def test_the_same_words_or_id_from_two_officers_are_two_incidents(client, stocked):
    words = [client.post("/ask/text", data={"text": "Tanker on fire", "drawn": officer}).url for officer in "ab"]
    target = Case(id="1", kind="typhoon", attributes={"Central pressure": 950}).model_dump_json()
    files = [client.post("/ask/file", files={"files": ("target.json", target)}).url for _ in "ab"]
    assert len({*words, *files}) == len(stocked.targets()) == 4
    later = client.post("/ask/later", params=words[0].params, data={"later": "Crew abandoning ship, 22 crew"})
    assert later.url == words[0] and len(stocked.targets()) == 4
    assert stocked.targets(1)[0].result.known == {"Vessel Fire": True, "Abandon Ship": True}


def test_a_later_report_on_a_retained_incident_is_refused_and_kept(client, stocked):
    key = stocked.retain(stocked.retrieve(read_text("Tanker aground")).target, ["Grounding"]).case.key
    assert "/ask/later" not in client.get("/target", params={"key": key}).text
    refused = client.post("/ask/later", params={"key": key}, data={"later": "Now on fire"})
    assert "has been retained" in error_beside(refused, "later") and "Now on fire</textarea>" in refused.text


def test_retaining_needs_an_outcome_and_an_id_of_its_own(client, stocked):
    stocked.retrieve(Case(id="74", kind="typhoon", name="Invented", attributes={"Central pressure": 950}))
    form = form_of(client.get("/retain?key=typhoon/default/74"))
    assert "Say what happened" in client.post("/retain", data=form).text
    assert "a different precedent" in error_beside(client.post("/retain", data=form | {"fact:Deaths": "2"}), "id")
    assert "now a precedent" in client.post("/retain", data=form | {"fact:Deaths": "2", "id": "new"}).text
    assert (stocked.get("new").outcomes, stocked.get("74").name) == ({"Deaths": 2}, "Gaemi")


def test_ten_clients_at_once_get_no_error(site, stocked):
    def officer(number):
        with requests.Session() as session:
            session.trust_env = False
            answer = session.post(site + "ask/text", data={"text": f"Tanker aground, {number + 5} crew"})
            case = {"id": f"storm-{number}", "kind": "typhoon", "attributes": {"Central pressure": 900 + number}}
            others = [
                session.post(site + "ask?update=true", data=form_of(answer) | {WAVES: str(number)}),
                session.post(site + "api/cases", json=[case] if number % 5 == 0 else []),
                session.post(site + "api/retrieve", json={"stored": "74"}),
                *(session.get(site + path) for path in ("", "cases?words=fog", "case?key=INV-01")),
            ]
        assert f'value="{number + 5}"' in others[0].text
        return {response.status_code for response in (answer, *others)}

    with ThreadPoolExecutor(10) as pool:
        assert list(pool.map(officer, range(10))) == [{200}] * 10
    assert stocked.cypher("MATCH (run:Run) RETURN count(run) AS runs") == [{"runs": 30}]
    assert len(list(stocked.cases("typhoon"))) == 22
