"""Radio calls, SITREPs, log lines and lay words. Every one is invented."""

import pytest

from casegraph.graph.errors import InputError
from casegraph.graph.model.facts import attribute_facts
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.reports import case_from_text
from casegraph.loaders.reports.positions import positions_in
from casegraph.loaders.reports.understood import read_typed

COLLISION, FIRE, SINKING, FLOODING = "Vessel Collision", "Vessel Fire", "Vessel Capsizing", "Hull Flooding"
HURT, SPILL, OVERBOARD = "General Personnel Casualties", "General Pollutant Leakage", "Person Overboard"
SITREP = """DISTRESS SITREP ONE
A. LPG CARRIER GAZ LINNET
B. N25°41.30' E057°02.75'
C. COLLIDED WITH GENERAL CARGO SHIP GREY TERN (4,100 GT, 14 CREW). GAZ LINNET HOLED AFT,
E/R TAKING WATER
D. 21
E. POLLUTION RESPONSE, TUGS
G. 18,400 GT
J. TANKER AMBER FINCH DIVERTED
N. DANGER OF EXPLOSION. NO FIRE AT PRESENT"""


def target(text):
    return case_from_text(text, ReadOptions())


def types(case):
    return [scenario.type for scenario in case.scenarios]


def values(case, of_other_ship=False):
    facts = attribute_facts(case)
    return {fact.attribute: fact.value for fact in facts if ("Other vessel" in fact.label) == of_other_ship}


@pytest.mark.parametrize(
    ("text", "happened", "facts"),
    [
        ("Tanker aground, leaking oil, 25 crew", ["Grounding", SPILL], {"Crew on board": 25}),
        ("FV Ocean Harvest MOB 0340 UTC", [OVERBOARD], {"Ship name": "Ocean Harvest", "Ship type": "Fishing vessel"}),
        ("Ferry reports yacht capsized", [SINKING], {"Ship type": "Recreational craft"}),
        ("Trawler is slowly sinking, still afloat", [FLOODING], {}),
        ("Bulk carrier flooding in hold 2 crew 21", [FLOODING], {"Crew on board": 21}),
        ("ropax fire pax 186 crew 9", [FIRE], {"Passengers on board": 186, "Crew on board": 9}),
        ("ropax fire 186 pax 9 crew", [FIRE], {"Passengers on board": 186, "Crew on board": 9}),
        ("1310 crew abandoned PCTC Wren", ["Abandon Ship"], {"Crew on board": None, "Ship type": "Vehicle carrier"}),
        ("M/T Wren M/E failure, NUC, two four POB", ["Machinery Failure"], {"People on board": 24}),
        ("Oil tanker, man overboard", [OVERBOARD], {}),
        ("Cargo ship crew member fell overboard", [OVERBOARD], {}),
        ("Ferry reports engine room fire from a fuel leak", [FIRE], {}),
        ("F/V Sea Blaze aground", ["Grounding"], {"Ship name": "Sea Blaze"}),
        ("Container ship ran down a small fishing boat", [COLLISION], {"Ship type": "Fishing vessel"}),
        ("fishng vessle capsised, 7 persns on bord", [SINKING], {"Ship type": "Fishing vessel", "People on board": 7}),
        ("The crew of the yacht are singing", [], {}),
        ("Our motor's died, there are five of us", ["Machinery Failure"], {"People on board": 5}),
        ("A seaman on the tug has a broken wrist", ["Occupational Accident", HURT], {}),
        (
            "MAYDAY RELAY, this is tanker Finch. Trawler Wren on fire, six POB. We have 22 crew.",
            [FIRE],
            {"Ship type": "Trawler", "People on board": 6, "Crew on board": None},
        ),
        ("漁船「青鷺8號」機艙失火，船上7人，已由附近貨輪救起", [FIRE], {"Ship name": "青鷺8號", "People on board": 7}),
        ("我们是渔船，有个伙计掉海里去了", [OVERBOARD], {"Ship type": "Fishing vessel"}),
    ],
)
def test_what_is_read(text, happened, facts):
    case = target(text)
    assert (types(case), {name: values(case).get(name) for name in facts}) == (happened, facts)


@pytest.mark.parametrize("text", [SITREP, " ".join(SITREP.split()), SITREP.replace("\n", "\r\n").replace(" ", "\xa0 ")])
def test_a_sitrep(text):
    case = target(text)
    assert (types(case), case.ruled_out, case.summary) == ([COLLISION, "Hull Rupture", FLOODING], [], text)
    assert (case.name, round(case.position.latitude, 3)) == ("GAZ LINNET", 25.688)
    assert values(case).items() >= {"Ship type": "LPG carrier", "People on board": 21, "Gross tonnage": 18_400}.items()
    assert values(case, of_other_ship=True) == {
        "Ship type": "General cargo ship",
        "Ship name": "GREY TERN",
        "Crew on board": 14,
        "Gross tonnage": 4_100,
    }


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Anchor not holding, ship blown towards the shore", "Dragging anchor"),
        ("Dragged anchor, now aground", "Dragging anchor"),
        ("Barge adrift in the fairway", "Drifting"),
        ("Drifting after an engine failure", "Machinery failure"),
        ("A stack of boxes has gone over the side", "Cargo shift or loss"),
        ("Two men collapsed in a ballast tank", "Enclosed-space accident"),
        ("Rope snapped back while berthing and hit an AB", "Mooring accident"),
        ("Lifeboat dropped into the sea during a drill", "Life-saving appliance accident"),
    ],
)
def test_kinds_of_event(text, kind):
    assert values(target(text))["Event kind"] == kind


@pytest.mark.parametrize(
    ("text", "ruled_out"),
    [
        ("Dragging anchor in force 9, not aground", []),
        ("Ferry sinking, no casualties so far", []),
        ("Engine failure. Did not go aground, now safely berthed.", ["Grounding"]),
        ("Not aground. No fire so far. Case closed.", ["Grounding"]),
        ("Not aground, being towed into harbour", []),
        ("DSC alert, nature: fire. Master says it was sent in error.", [FIRE]),
        ("油轮舵机失灵，未发生搁浅，险情解除", ["Grounding"]),
    ],
)
def test_a_denial_rules_out_only_when_the_emergency_is_over(text, ruled_out):
    case = target(text)
    assert case.ruled_out == ruled_out
    assert 0 not in values(case).values()
    assert all(case.evidence[name].quote in text for name in ruled_out)


@pytest.mark.parametrize(
    "written",
    [
        "49°36.0'n 006°48.0'w",
        "49 36 n 006 48 w",
        "49-36.0n 006-48.0w",
        "4936n 00648w",
        "493600n0064800w",
        "49°36'00\"n, 6°48'00\"w",
        "49°36'.0n/006°48'.0w",
        "lat. 49 36,0n., long. 006 48,0w.",
        "0715 n 49 36 w 006 48",
        "n49°36' w006°48' 21 pob",
        "channel 16 49 36 n 006 48 w 8 crew",
        "49.6n 6.8w",
        "49.6000, -6.8000",
        "lat 49.6 lon -6.8",
        "49 degrees 36 decimal 0 minutes north, 006 degrees 48 minutes west",
        "西经6度48分,北纬49度36分",
    ],
)
def test_positions(written):
    assert [(at.latitude, at.longitude) for *_, at in positions_in(written)] == [(49.6, -6.8)]


@pytest.mark.parametrize("written", ["draught 5.20, 5.60", "95 00 n 006 48 w", "49 75 n 006 48 w"])
def test_what_is_no_position(written):
    assert positions_in(written) == []


def test_spoken_digits():
    case = target("Mayday, four nine degrees three six minutes north, zero zero\nsix degrees forty-eight minutes west")
    assert (case.position.latitude, case.position.longitude) == (49.6, -6.8)


def test_quotations_and_marks_are_of_the_words_as_typed():
    text = "Vsl agrd, two one POB. No poln yet, tug Wren standing by, hatch leaking"
    assert target(text).scenarios[0].evidence.quote == "Vsl agrd, two one POB."
    assert [(text[m.start : m.end], m.fact, m.stance) for m in read_typed(text, ReadOptions())[1]] == [
        ("agrd", "Grounding", "stated"),
        ("two one POB", "People on board", "stated"),
        ("poln", SPILL, "open"),
        ("tug Wren", "Ship type", "other ship"),
    ]


@pytest.mark.parametrize("text", ["Coal in number 3 hold is heating up", "Tanker of 2.645 GT, 03/04/2020", "Hello"])
def test_no_description_is_refused(text):
    case = target(text)
    assert (case.kind, case.summary, case.scenarios) == ("accident", text, [])
    assert "Gross tonnage" not in values(case)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Super typhoon, 905 hPa, severe flooding expected", "typhoon"),
        ("Typhoon Ilka, 940 hPa, 12 dead, ferries suspended", "typhoon"),
        ("landfall near Zhuhai tomorrow at 45 m/s", "typhoon"),
        ("Tanker in a typhoon of 950 hPa", "accident"),
        ("The vessel was damaged during STS operations", "accident"),
        ("Drifting from 50 10N 004 20W to 50 15N 004 10W", "accident"),
    ],
)
def test_storm_or_accident(text, kind):
    assert target(text).kind == kind


def test_a_pasted_warning():
    case = target(
        "TYPHOON 41W (QUILL) WARNING NR 009\nWARNING POSITION:\n190600Z --- NEAR 18.2N 131.4E\n"
        "MAX SUSTAINED WINDS - 090 KT, GUSTS 110 KT\nFORECASTS:\n24 HRS, VALID AT:\n200600Z --- 19.5N 128.0E\n"
        "MAX SUSTAINED WINDS - 125 KT, GUSTS 150 KT\nMINIMUM CENTRAL PRESSURE AT 190600Z IS 958 MB."
    )
    assert (case.attributes["Central pressure"], [fix.wind for fix in case.track]) == (958, [46.3, 64.3])


def test_help_that_is_asked_for_has_not_been_given():
    case = target("A. MT WREN, PRODUCT TANKER, LIBERIAN FLAG\nB. OFF DOVER\nC. FIRE\nE. FIREFIGHTING, MEDEVAC")
    assert values(case) == {"Ship type": "Product tanker", "Ship name": "WREN", "Flag": "LBR", "Event kind": "Fire"}


@pytest.mark.parametrize(
    "text",
    [
        "Ship not yet aground",
        "Capsize cannot be excluded. Fire not reported",
        "Grounding poss in 3h",
        "Smoke in the galley. There is no fire.",
        "暂未发现船体破损进水",
    ],
)
def test_what_is_feared_or_denied_has_not_happened(text):
    assert (target(text).scenarios, target(text).ruled_out) == ([], [])


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("mayday this is fishing vessel silver darling we are taking water", "silver darling"),
        ("tug hector lost both engines", "hector"),
        ("Engine failure on mv ocean prize, 21 crew", "ocean prize"),
        ("GREY LINNET, product tanker, went aground", "GREY LINNET"),
        ("MAYDAY ANNA K GENERAL CARGO SHIP HATCH COVERS GONE", "ANNA K"),
        ("tanker somewhere off dover on fire", None),
        ("yacht dismasted off portland", None),
        ("trawler winch accident", None),
        ("Dover Strait, tanker on fire", None),
        ("Large Chinese trawler aground", None),
    ],
)
def test_a_name_without_capitals_or_before_the_type(text, name):
    assert target(text).name == name


def test_the_type_after_a_name_and_its_brackets_is_that_ships():
    case = target("MV Tin Whistle (IMO 9412345, Liberia): bulk carrier, 22 crew, aground")
    assert values(case).items() >= {"Ship name": "Tin Whistle", "Ship type": "Bulk carrier", "Flag": "LBR"}.items()
    assert not values(case, of_other_ship=True)


def test_the_help_that_a_sitrep_asks_for_is_not_the_casualty():
    case = target(
        "041820Z JAN 27\nA. MV GREY WREN / 9HA0000 / MALTA\nC. AGROUND. 041745Z\nD. 14\n"
        "E. HELICOPTER EVACUATION, PUMPS AND TUG\nG. GENERAL CARGO, 2,900 GT, 89 M\nH. WIND SW 8, SEA 5 M"
    )
    expected = {"Ship type": "General cargo ship", "Flag": "MLT", "Gross tonnage": 2900, "Length": 89, "Wave height": 5}
    assert values(case).items() >= expected.items()
    assert (case.date, values(case, of_other_ship=True)) == ("2027-01-04", {})


@pytest.mark.parametrize(
    ("text", "happened"),
    [
        ("we are shipping a lot of water and going over to port", {FLOODING, "Listing"}),
        ("cctv shows a passenger went over the balcony rail", {OVERBOARD}),
        ("A few people were thrown out of their seats when the ferry ran onto a sandbank", {"Grounding"}),
        ("sightseeing boat rear ended by a barge", {COLLISION}),
        ("her stern took out a mooring dolphin", {"Contact"}),
        ("engine will not fire, 2 pob", {"Machinery Failure"}),
        ("No engine trouble, no water in the engine room", set()),
        ("trawler may end up on the rocks if the tow parts", set()),
        ("ferry nearly hit a moored yacht, crew preparing to get into the raft", set()),
        ("bulk carrier lost her rudder", {"Machinery Failure"}),
        ("Third engineer scalded when he opened up a steam valve", {"Occupational Accident", HURT}),
        ("Our masts hit the road bridge going under it", {"Contact"}),
        ("Ship at anchor was hit by another", {COLLISION}),
        ("main engine stopped due to fuel contamination", {"Machinery Failure"}),
        ("a coaster has just gone down his port side", {COLLISION}),
        ("渔船螺旋桨被渔网缠住，动不了", {"Machinery Failure"}),
        ("鱼舱漏了，水越来越多，船已经斜了", {FLOODING, "Listing"}),
        ("散货船在航道外侧坐浅", {"Grounding"}),
    ],
)
def test_events_in_everyday_words(text, happened):
    assert set(types(target(text))) == happened


@pytest.mark.parametrize("text", ["landfall near Zhuhai tomorrow at 45", "Typhoon with winds of 120, 930 hPa"])
def test_a_storms_wind_needs_a_unit(text):
    with pytest.raises(InputError, match="has no unit"):
        target(text)
