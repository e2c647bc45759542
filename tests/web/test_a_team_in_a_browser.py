"""What a team meets in Chromium: each other's edits, slips and their way back, and searches. The cases are invented."""

import re
import socket
import threading
from urllib.parse import urlencode

import neo4j
from in_a_browser import expect, follow, press

from casegraph.base import Base
from casegraph.graph.model.case import Case
from casegraph.graph.store import gateway
from casegraph.web import tasks
from casegraph.web.accounts import Accounts

PASSWORD = "an invented password"


def accident(id, ship_type="Tanker", crew=None, other=None, flag=None, **fields):
    objects = [{"role": "vulnerable", "name": "Vessel", "attributes": {"Ship type": ship_type, "Flag": flag}}]
    objects += [{"role": "vulnerable", "name": "Crew", "attributes": crew}] if crew else []
    objects += [{"role": "hazard", "name": "Other vessel", "attributes": {"Ship type": other}}] if other else []
    fields = {"name": id, "scenarios": [{"type": "Grounding"}], "invented": True} | fields
    return Case(id=id, kind="accident", objects=objects, **fields)


def test_two_people_change_one_case_and_neither_loses_work(page, site, base):
    base.load([accident("Heron", lessons="Post a lookout.")])
    page.goto(site + "edit?key=Heron")
    base.by("Ann").correct("Heron", {"lessons": "Post two lookouts.", "Grounding > Listing": "yes", "place": "Dover"})
    page.get_by_label("Lessons").fill("Slow down in fog.")
    page.get_by_label("What led to what").fill("Grounding > Hull Flooding")
    press(page, "Save")

    expect(page.get_by_role("alert")).to_contain_text("Ann changed this")
    expect(page.get_by_role("group", name="Lessons")).to_contain_text(re.compile("Post two lookouts.*Slow down", re.S))
    expect(page.get_by_label("What led to what")).to_have_value("Grounding > Listing\nGrounding > Hull Flooding")
    page.locator("form[action='/edit']").evaluate("form => form.noValidate = true")
    press(page, "Save")
    assert base.get("Heron").lessons == "Post two lookouts."  # Saving again, without choosing, erases nothing.

    page.get_by_label("Keep mine").check()
    page.get_by_role("textbox", name="Lessons").fill("Post two lookouts. Slow down in fog.")
    press(page, "Save")
    case = base.get("Heron")
    assert (case.lessons, case.place) == ("Post two lookouts. Slow down in fog.", "Dover")
    assert case.scenarios[0].leads_to == ["Listing", "Hull Flooding"]


def test_retaining_a_target_that_was_updated_elsewhere_is_a_conflict(page, site, stocked):
    stocked.retrieve(target := accident("Egret"))
    page.goto(site + f"retain?key={target.key}")
    stocked.retrieve(accident("Egret", scenarios=[{"type": "Grounding"}, {"type": "Vessel Fire"}]), update=True)
    press(page, "Retain")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("changed this.*Vessel Fire", re.S))
    assert stocked.resolve("Egret").is_target

    page.get_by_label("Vessel Fire", exact=True).select_option("Did not happen")
    press(page, "Retain")
    assert [scenario.type for scenario in stocked.precedent("Egret").scenarios] == ["Grounding"]


def test_a_double_click_acts_once_and_a_long_load_shows_its_progress(page, site, base, monkeypatch):
    def twice(name):
        """The second click comes while the first is being answered, as a person's does."""
        with page.expect_request(lambda request: request.method == "POST"):
            page.get_by_role("button", name=name).evaluate("b => { b.click(); setTimeout(() => b.click(), 25) }")

    table = b"ID,Name,Date,Grade,Deaths\n1,Invented,2024-02-01,Typhoon,3\n"
    page.goto(site + "upload")
    page.get_by_label("Files").set_input_files({"name": "storms.csv", "mimeType": "text/csv", "buffer": table})
    press(page, "Preview")
    twice("Store 1 case")
    expect(page.locator(".news")).to_contain_text("Stored: 1 new")
    page.goto(site + "edit?key=1")
    page.get_by_label("Deaths").fill("4")
    twice("Save")
    expect(page.locator(".news")).to_contain_text("Your changes are saved")
    assert [past.action for past in base.operations()] == ["corrected", "loaded"]

    page.goto(site + "upload")
    later = {"name": "storms.csv", "mimeType": "text/csv", "buffer": table.replace(b"Typhoon", b"Super Typhoon")}
    page.get_by_label("Files").set_input_files(later)
    press(page, "Preview")
    expect(page.locator(".changing tr")).to_have_text(re.compile(r"Invented\s+Grade:\s+Typhoon → Super Typhoon"))
    seen, load = threading.Event(), Base.load
    monkeypatch.setattr(tasks, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(Base, "load", lambda *given, **options: seen.wait(30) and load(*given, **options))
    press(page, "Store 1 case")
    expect(page.get_by_role("progressbar")).to_be_visible()
    seen.set()
    expect(page.locator(".news")).to_contain_text("1 changed")


def test_every_slip_has_a_way_back_that_names_who_made_it(page, site, base):
    account = "The ship lay at anchor. " * 20
    draft = accident("Tern", status="draft", during="Haiyan", ruled_out=["Vessel Fire"], summary=account + "Two tugs.")
    quoted = {"Vessel Fire": {"quote": "There was no fire."}, "during": {"quote": "As Typhoon Haiyan passed"}}
    base.load([Case(**dict(draft) | {"evidence": quoted})])
    Accounts(base.home).add("Ann", PASSWORD, "edit")
    page.goto(site + "edit?key=Tern")
    page.get_by_label("Name").fill("ann")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")

    for words in ("There was no fire.", "As Typhoon Haiyan passed"):
        expect(page.get_by_text(words)).to_be_visible()
    press(page, "Reject")
    assert base.drafts() == []
    press(page, "Undo")
    expect(page.get_by_role("row", name="Rejected")).to_contain_text(re.compile("Ann.*undone", re.S))

    page.goto(site + "edit?key=Tern")
    page.get_by_label("Summary").fill(account + "Three tugs.")
    press(page, "Save as a draft")
    expect(page.locator(".changes del")).to_have_text("Two")
    expect(page.locator(".changes ins")).to_have_text("Three")
    press(page, "Restore version 1")
    assert base.get("Tern").summary.endswith("Two tugs.")

    press(page, "Delete")
    expect(page.get_by_role("heading", level=1)).to_have_text("Tern deleted")
    follow(page, "History")
    follow(page, "Deleted cases")
    press(page, "Bring back")
    assert {entry.by for entry in base.history("Tern")[1:]} == {"Ann"} and len(base.drafts()) == 1
    press(page, "Sign out")
    assert page.goto(site).status == 401


def test_values_are_taken_as_the_pages_print_them(page, site, stocked):
    page.goto(site + "describe")
    page.get_by_label("Wind strength").fill("45 kn")
    page.get_by_label("Gross tonnage").fill("35,000")
    page.get_by_text("Name, time and place").click()
    page.get_by_label("Position").fill("22.3N 114.2E")
    press(page, "Find precedents")
    expect(page.get_by_label("Gross tonnage")).to_have_value("35000")
    expect(page.get_by_label("Wind strength")).to_have_value("9")
    expect(page.get_by_label("Position")).to_have_value("22.3, 114.2")

    page.goto(site + "describe?kind=typhoon")
    page.get_by_label("Forecast track").fill("20.5N 117.0E 50 m/s 930 hPa\n22.4N 112.0E 45 m/s")
    page.get_by_label("Country", exact=False).first.fill("China")
    press(page, "Find precedents")
    target = stocked.targets(1)[0].target
    assert (len(target.track), target.country) == (2, "CHN")


def test_searches_filters_and_the_map_find_what_they_say(page, site, base):
    def found(**search):
        page.goto(f"{site}cases?{urlencode(search)}")
        return sorted(page.locator(".listing td:first-child a").all_text_contents())

    capsized, here = [{"type": "Vessel Capsizing"}], {"lat": 22.0, "lon": 114.0}
    deadly = [{"type": "Major Personnel Casualties"}]
    base.load(
        [
            accident("Auk", "Fishing vessel", scenarios=capsized, position=here),
            accident("Brant", "Fishing vessel", other="Tanker", summary="Her IMO number was 8913253.", position=here),
            accident("Coot", crew={"Number of deaths": 4}, scenarios=deadly, position=here),
            accident(
                "Dunlin", crew={"Number of dead or missing": 30}, scenarios=deadly, position={"lat": 22.9, "lon": 114}
            ),
            accident("Eider", flag="PAN", scenarios=[{"type": "Hull Flooding"}], position={"lat": 35, "lon": 140}),
        ]
    )
    assert found(words="fishing vessels capsized") == ["Auk"]
    expect(page.get_by_role("row", name="Auk")).to_contain_text("includes sinking")
    assert found(words="IMO 8913253") == ["Brant"]
    assert found(where="Deaths>=3") == ["Coot"]
    expect(page.locator(".notice")).to_contain_text("Number of dead or missing")
    assert found(where=re.search(r"such as (.*)", page.locator("[for=where]").text_content())[1]) == ["Coot", "Dunlin"]
    assert found(where="Ship type=Tankr") == []
    expect(page.get_by_label("Where")).to_have_accessible_description(re.compile("Tanker"))
    assert found(where="Ship type=Tanker") == ["Coot", "Dunlin", "Eider"]
    assert [row["cases"] for row in base.cypher("ship-types") if row["ship_type"] == "Tanker"] == [3]
    assert found(where="Flag=Panama; scenario=flooding") == ["Eider"]

    found(where="Ship type=Fishing vessel", near="22,114,5000")
    with page.expect_navigation():
        page.locator(".map a circle").click()
    expect(page.get_by_role("status")).to_contain_text("2 accidents")
    expect(page.get_by_label("Near")).to_have_value("22,114,5000")

    base.cypher("MATCH (c:Accident {id: 'Eider'}) SET c.date = 'some day'", write=True)
    assert "Eider" not in found(words="eider")
    expect(page.get_by_role("note")).to_contain_text(re.compile("1 case cannot be searched.*Eider", re.S))
    page.goto(site + "case?key=Eider")
    press(page, "Restore its last whole version")
    assert found(words="eider") == ["Eider"]


def test_a_comparison_gives_retrievals_score_in_parts_that_add_up(page, site, stocked):
    match = stocked.retrieve("INV-01", write=False).matches[0]
    page.goto(site + f"compare?first=INV-01&second={match.id}")
    expect(page.locator(".headline b")).to_have_text(f"{match.score:.2f}")
    parts = list(map(float, page.locator(".parts td:last-child").all_text_contents()))
    assert abs(sum(parts) - match.score) <= 0.005 * len(parts)


def test_duplicates_are_merged_or_marked_on_screen(page, site, base):
    twins = [accident(f"{name}-{n}", name=name, date="2020-05-01") for name in ("Gannet", "Ibis") for n in (1, 2)]
    base.load(twins)
    page.goto(site + "check")
    press(page, "Merge into this one", page.locator(".pair", has_text="Gannet"))
    press(page, "They are different events")
    expect(page.get_by_text("No likely duplicate is waiting")).to_be_visible()
    assert sorted(case.name for case in base.cases()) == ["Gannet", "Ibis", "Ibis"] and not base.check().duplicates
    page.get_by_text("1 pair marked as different").click()
    press(page, "Remove the mark")
    expect(page.locator(".pair")).to_contain_text("Ibis")


def test_a_database_that_is_down_is_named_in_plain_words(page, site, base, monkeypatch):
    with socket.socket() as own:  # Bound, so that it stays ours, but not listening.
        own.bind(("127.0.0.1", 0))
        with neo4j.GraphDatabase.driver(f"bolt://127.0.0.1:{own.getsockname()[1]}") as driver:
            monkeypatch.setattr(base.gateway, "_driver", driver)
            monkeypatch.setattr(gateway, "_RETRY_SECONDS", 0)
            monkeypatch.setattr(gateway, "_MANAGED_RETRY_SECONDS", 0)
            assert page.goto(site).status == 503
    expect(page.get_by_role("alert")).to_contain_text(re.compile("has stopped or cannot be reached.*server start"))
    expect(page.get_by_role("alert")).not_to_contain_text("Errno")
    monkeypatch.undo()
    assert page.reload().ok
