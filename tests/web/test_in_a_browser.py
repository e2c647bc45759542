"""A duty officer's and an analyst's tasks, in Chromium. The reports and ships are invented."""

import re

from in_a_browser import expect, follow, press

from casegraph.files import EXAMPLES, read, read_text

REPORT = """Initial report: bulk carrier Tin Whistle (an invented exercise)

On 3 March 2026 the bulk carrier Tin Whistle, laden with coal, ran aground in a gale. The wind was force 9.
There are 21 crew on board. There is no fire.
"""


def chance_of(page, scenario):
    cell = page.locator(".chances tr", has_text=re.compile(rf"^\s*{scenario}")).first.locator("td").nth(1)
    return int(re.search(r"\d+", cell.text_content())[0])


def test_from_a_pasted_report_to_a_prediction_to_a_retained_case(page, site, stocked):
    stocked.load(read(EXAMPLES / "accidents.jsonl"))
    page.goto(site)
    page.get_by_label("Describe it, or paste a report").fill(REPORT)
    press(page, "Find precedents")

    expect(page.get_by_role("heading", level=1)).to_have_text("Tin Whistle")
    expect(page.locator(".verdict")).to_contain_text("Has happened: Grounding")
    expect(page.locator(".limits")).to_contain_text("does not replace a forecast")
    expect(page.locator(".precedent").first.locator(".mark")).to_have_text("invented")
    expect(page.locator(".precedent").first).to_contain_text("What was done")
    page.get_by_text("Why it matched").first.click()
    expect(page.locator(".precedent .sides").first).to_contain_text("Bulk carrier")
    before = chance_of(page, "Hull Flooding")

    page.get_by_text("Further events").click()
    page.get_by_label("Hull Rupture", exact=True).select_option("Happened")
    page.get_by_label("Crew on board").fill("19")
    press(page, "Update the answer")
    after = chance_of(page, "Hull Flooding")
    assert after > before
    expect(page.locator(".trends tr", has_text="Hull Flooding")).to_have_text(re.compile(rf"{before}%\s*{after}%"))
    expect(page.locator(".changes")).to_contain_text(re.compile(r"Crew on board:\s+21 → 19"))

    with page.expect_download() as briefing:
        page.get_by_role("link", name="Save a briefing").click()
    assert "Briefing: Tin Whistle" in briefing.value.path().read_text(encoding="utf-8")

    follow(page, "Retain as a precedent")
    page.get_by_label("What led to what").fill("Grounding > Hull Rupture > Hull Flooding")
    page.get_by_label("What was done").fill("Two tugs refloated her.")
    page.get_by_label("Real or invented").select_option("Invented")
    page.locator("#id").fill("2026-07")
    press(page, "Retain")
    expect(page.get_by_role("status")).to_contain_text("now a precedent")
    expect(page.locator(".layers")).to_contain_text("led to Hull Flooding")

    (retained,) = [case for case in stocked.cases("accident") if case.name == "Tin Whistle"]
    assert [scenario.type for scenario in retained.scenarios] == ["Grounding", "Hull Rupture", "Hull Flooding"]
    assert retained.invented
    expect(page.locator(".verdicts").first).to_contain_text("Hull Flooding")
    follow(page, "Advice given")
    expect(page.get_by_role("heading", name="How the advice changed")).to_be_visible()

    page.goto(site)
    follow(page, "Tin Whistle")  # Its links follow it to its new id.
    with page.expect_download() as briefing:
        page.get_by_role("link", name="Save a briefing").click()
    assert "Briefing: Tin Whistle" in briefing.value.path().read_text(encoding="utf-8")
    follow(page, "See the stored case")
    assert "2026-07" in page.url

    page.goto(site)
    page.get_by_label("Describe it").fill("Bulk carrier aground in a gale, wind force 9, 19 crew, laden with coal")
    press(page, "Find precedents")
    expect(page.locator(".precedent").first).to_contain_text("Two tugs refloated her.")


def test_a_typhoon_by_keyboard_with_a_slip_that_loses_nothing(page, site, stocked):
    def tab_to(label):
        for _ in range(20):
            page.keyboard.press("Tab")
            if page.get_by_label(label).evaluate("field => field === document.activeElement"):
                return
        raise AssertionError(f"{label} cannot be reached by keyboard")

    page.goto(site + "describe?kind=typhoon")
    for label, text in (("Grade", "super typhoon"), ("Central pressure", "very low"), ("Maximum wind", "55 to 60")):
        tab_to(label)
        page.keyboard.type(text)
    with page.expect_navigation():
        page.keyboard.press("Enter")

    pressure = page.get_by_label("Central pressure")
    expect(pressure).to_be_focused()
    expect(pressure).to_have_accessible_description("'very low' is not a number or a range")
    expect(page.get_by_label("Maximum wind")).to_have_value("55 to 60")
    page.keyboard.press("ControlOrMeta+A")
    page.keyboard.type("920")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.locator(".headline")).to_have_text(re.compile(r"Deaths: about \d+, and likely \d+ to \d+"))
    expect(page.get_by_role("img", name="Evacuated people")).to_be_visible()


def test_december_is_shown_as_near_january(page, site, base):
    def in_month(name, month):
        told = read_text(f"Tanker {name} ran aground on 15 {month} 2020", name)
        return told.model_copy(update={"summary": None})

    base.load([in_month("Aster", "July"), in_month("Bellis", "October"), in_month("Crocus", "January")])
    page.goto(site)
    page.get_by_label("Describe it").fill("Tanker ran aground on 20 December 2025")
    press(page, "Find precedents")
    expect(page.locator(".precedent h3")).to_contain_text(["Crocus", "Bellis", "Aster"])
    page.get_by_text("Why it matched").first.click()
    expect(page.locator(".precedent").first.get_by_role("row", name="Month")).to_contain_text("0.83")


def test_uploading_and_reviewing_a_report(page, site, stocked):
    page.goto(site + "upload")
    page.get_by_label("Files").set_input_files(EXAMPLES / "reports" / "tanker-collision.md")
    press(page, "Preview")
    expect(page.get_by_role("row", name="Amber Petrel")).to_contain_text("draft")
    assert stocked.drafts() == []
    press(page, "Store 1 case")
    follow(page, "Amber Petrel")

    crew = page.get_by_label("Crew on board")
    expect(page.locator(".field", has=crew)).to_contain_text("Persons on board: 22 crew")
    crew.fill("23")
    press(page, "Save and confirm")
    expect(page.get_by_text("No draft is waiting.")).to_be_visible()
    (case,) = [case for case in stocked.cases("accident") if case.name == "Amber Petrel"]
    (people,) = [part for part in case.objects if part.name == "Crew"]
    assert (case.status, people.attributes["Crew on board"]) == ("confirmed", 23)
    assert "Number of injuries" in people.evidence


def test_from_the_map_to_a_case_to_a_comparison(page, site, stocked):
    page.goto(site + "cases")
    page.get_by_label("Words").fill("steel coil")
    press(page, "Search")
    with page.expect_navigation():
        page.locator(".map circle").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Paper Lantern")
    follow(page, "Compare with…")
    page.get_by_label("Second case").fill("marzipan")
    press(page, "Compare")
    follow(page, "Marzipan Trader")
    expect(page.get_by_role("row", name="Event kind").first).to_contain_text("1.00")


def test_every_page_fits_a_phone_and_labels_its_fields(page, site, stocked):
    for name in ("INV-02", "74"):
        stocked.retrieve(name)
    page.set_viewport_size({"width": 360, "height": 700})
    for path in (
        *("", "describe", "cases", "cases?kind=typhoon", "case?key=INV-01", "edit?key=INV-01", "drafts", "upload"),
        *("compare?first=INV-01&second=INV-02", "target?key=accident/default/INV-02", "sign-in"),
        *("target?key=typhoon/default/74", "retain?key=typhoon/default/74", "describe?kind=typhoon"),
        *("history", f"operation?id={stocked.operations()[0].id}", "deleted", "record", "check", "causes"),
    ):
        assert page.goto(site + path).ok, path
        page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        cut_off = "all => all.filter(part => part.scrollWidth > part.clientWidth).length"
        assert page.locator(".precedent .scrolls").evaluate_all(cut_off) == 0, path
        fields = page.locator("input:not([type=hidden]), select, textarea")
        assert fields.evaluate_all("all => all.filter(field => !field.labels.length).length") == 0, path


def test_a_briefing_is_one_file_that_prints(page, cli, tmp_path):
    file, typhoons = tmp_path / "briefing.html", EXAMPLES / "typhoons-2014-2024.csv"
    assert cli("retrieve", EXAMPLES / "ragasa.csv", "--cases", typhoons, "--report", file).status == 0
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(file.as_uri())
    page.emulate_media(media="print")
    for text in ("The band is the 80% range", "920 hPa", "does not replace a forecast", "typhoons-2014-2024.csv"):
        expect(page.get_by_text(text).first).to_be_visible()
    assert requests == [file.as_uri()]

    cli("retrieve", "--text", "Tanker on fire", "--cases", EXAMPLES / "accidents.jsonl", "--report", file)
    page.reload()
    unlikely = page.locator(".chances tr:visible", has_text="Occupational Accident")
    expect(unlikely).to_have_count(1)
