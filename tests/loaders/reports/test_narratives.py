"""Every sentence here is invented."""

import pytest

from casegraph.graph.model.severity import Thresholds
from casegraph.graph.model.values import Interval
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.reports import read_narrative

COLLISION, FIRE, SINKING, FLOODING = "Vessel Collision", "Vessel Fire", "Vessel Capsizing", "Hull Flooding"
HURT, MANY_HURT, MISSING = "General Personnel Casualties", "Major Personnel Casualties", "Personnel Missing"
SPILL, LARGE_SPILL = "General Pollutant Leakage", "Major Pollutant Leakage"


def read(text, **options):
    return read_narrative(text, ReadOptions(**options))


def types(text, **options):
    return [scenario.type for scenario in read(text, **options).scenarios]


def values(text, **options):
    narrative = read(text, **options)
    objects = narrative.objects + [own for scenario in narrative.scenarios for own in scenario.objects]
    return {
        name: value for member in objects if member.name != "Other vessel" for name, value in member.attributes.items()
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The ferry sank after flooding caused by a collision.", [COLLISION, FLOODING, SINKING]),
        ("After grounding, the tanker caught fire.", ["Grounding", FIRE]),
        ("The tug sank at noon. She had taken on water all morning.", [FLOODING, SINKING]),
        ("The ferry collided with the pier.", ["Contact"]),
        ("The launch struck a rock. Her bow was dented in the collision.", ["Grounding"]),
        ("The tanker failed to avoid a collision with the tug.", [COLLISION]),
        ("The vessel was not under command and ran aground.", ["Grounding"]),
        ("The crew could not put out the fire.", [FIRE]),
        ("No. 2 hold flooded.", [FLOODING]),
        ("No injuries, fire spreading", [FIRE]),
        ("The master tried to prevent flooding and the trawler sank.", [SINKING]),
        ("The barge sank and was refloated in May.", [SINKING]),
        ("The bosun fell from a ladder and broke his leg.", ["Occupational Accident", HURT]),
        ("The tug grounded. There were no injuries and pollution was observed.", ["Grounding", SPILL]),
        ("客船因碰撞而起火，随后沉没。", [COLLISION, FIRE, SINKING]),
        ("货船为避免碰撞而搁浅。", ["Grounding"]),
    ],
)
def test_events_come_in_the_order_in_which_they_happened(text, expected):
    assert types(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "There was a risk of fire, and the crew held a fire drill.",
        "The pilot went astern to avoid a collision.",
        "The tanker was at risk of capsizing and sinking.",
        "Had the mate not turned, the ferry would have collided with the barge and sunk.",
        "The loose hose was a fire or explosion hazard.",
        "The trawler nearly capsized.",
        "The engine was put to dead slow ahead as the tide was flooding.",
        "In a similar accident a coaster capsized.",
        "The board recommends a second alarm for flooding.",
        "There were no serious injuries.",
        "There is no information about pollution.",
        "该轮有沉没的危险，船员进行了弃船演习。",
    ],
)
def test_what_did_not_happen_is_neither_listed_nor_ruled_out(text):
    narrative = read(text)
    assert (narrative.scenarios, narrative.ruled_out) == ([], [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "No water ingress, oil spill or personal injury was reported.",
            {FLOODING, SPILL, LARGE_SPILL, HURT, MANY_HURT},
        ),
        ("NONE OF THE CREW MEMBERS WERE INJURED.", {HURT, MANY_HURT}),
        ("The ship did not sink, and fire did not break out.", {SINKING, FIRE}),
        ("Pollution: none", {SPILL, LARGE_SPILL}),
        ("There was no loss of life.", set()),
        ("未造成人员伤亡和水域污染。", {HURT, MANY_HURT, MISSING, SPILL, LARGE_SPILL}),
    ],
)
def test_denials_rule_scenarios_out(text, expected):
    narrative = read(text)
    assert (narrative.scenarios, set(narrative.ruled_out)) == ([], expected)


def test_an_earlier_accident_is_not_this_one():
    assert types("On 3 May 2020 the coaster grounded. In 2009 she suffered a fire.") == ["Grounding"]


@pytest.mark.parametrize(
    ("text", "deaths", "missing", "injuries"),
    [
        ("No one was killed, but twenty-two passengers were injured.", 0, None, 22),
        ("Twelve people died, including the master. The cook drowned.", 12, None, None),
        ("6 CREW AND 1 SHORE WORKER DEAD. 4 CREW INJURED.", 7, None, 4),
        ("Two (2) seamen died and three (3) remain unaccounted for.", 2, 3, None),
        ("Three seamen were missing. Two bodies were later recovered.", 2, 1, None),
        ("The master and the cook died and three are missing. Divers recovered two bodies.", 2, 3, None),
        ("Injuries/fatalities: None", 0, None, 0),
        ("Three crew were missing. The bodies of the three missing crew were found.", 3, None, None),
        ("A crewman was missing after the tug sank but was later found alive.", None, None, None),
        ("There was loss of life.", None, None, None),
        ("事故造成两人死亡、十二人失踪，3名船员受伤。", 2, 12, 3),
    ],
)
def test_tolls(text, deaths, missing, injuries):
    found = values(text)
    assert [found.get(f"Number of {kind}") for kind in ("deaths", "missing", "injuries")] == [deaths, missing, injuries]


@pytest.mark.parametrize(
    ("text", "attribute", "expected"),
    [
        ("At 0815 crew mustered. Three crew were rescued.", "Crew on board", None),
        ("Two crew were hurt. All 19 crew were rescued.", "Crew on board", 19),
        ("One hundred and twenty passengers were on board.", "Passengers on board", 120),
        ("The ferry was certified to carry 400 passengers.", "Passengers on board", None),
        ("风力8至9级", "Wind strength", Interval(low=8, high=9)),
        ("Winds were 45 knots.", "Wind strength", 9),
        ("The forecast was for a force 10 storm.", "Wind strength", None),
        ("Visibility was 2 cables.", "Visibility distance", 0.3704),
        ("Waves of 2,5 m", "Wave height", 2.5),
        ("A tanker of 2.645 GT", "Gross tonnage", None),
        ("About 10,000 litres of diesel leaked into the sea.", "Spill quantity", 9),
        ("装载煤炭1.2万吨", "Cargo quantity", 12_000),
        ("The coaster was laden with iron ore.", "Cargo type", "Ore"),
        ("The trawler was carrying 40 tonnes of diesel.", "Cargo type", None),
        ("The ship grounded and was towed off by a tug.", "Ship type", None),
        ("A passenger fell ill on the chemical tanker.", "Ship type", "Chemical tanker"),
    ],
)
def test_attributes(text, attribute, expected):
    assert values(text).get(attribute) == expected


def test_thresholds_decide_what_is_major():
    text = "Two seamen died and 60 tonnes of fuel oil were spilled."
    assert types(text) == [HURT, SPILL]
    assert types(text, thresholds=Thresholds(major_dead_or_missing=2, major_leakage_tonnes=50)) == [
        MANY_HURT,
        LARGE_SPILL,
    ]


def test_effects_follow_from_the_event_before_them():
    narrative = read("The ferry caught fire and a cook was injured. The crew abandoned ship. She sank.")
    assert {scenario.type: scenario.leads_to for scenario in narrative.scenarios} == {
        FIRE: ["Abandon Ship", SINKING, HURT],
        "Abandon Ship": [],
        SINKING: [],
        HURT: [],
    }


@pytest.mark.parametrize(
    ("text", "storm"),
    [
        ("The barge sank during Typhoon In-Fa.", "In-Fa"),
        ("She sank after Typhoon Hato struck the anchorage.", "Hato"),
        ("The quay had been damaged by Typhoon Hato two weeks earlier. The tanker struck it while berthing.", None),
        ("After Typhoon Mangkhut had passed, the bulk carrier sailed and collided with a trawler.", None),
        ("Three days after Typhoon Hato, the tug sank at her berth.", None),
        ("台风“天鸽”过后，该轮开航并与渔船碰撞。", None),
        ("受台风“山竹”影响，该轮搁浅。", "山竹"),
        ("The barge sank in the Typhoon Shelter.", None),
    ],
)
def test_the_storm_is_named(text, storm):
    assert read(text).during == storm


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The fire-extinguishing system was tested, and the Fire Service called, after the ship grounded.",
            ["Grounding"],
        ),
        ("The engine failure stranded hundreds of passengers.", ["Machinery Failure"]),
        ("The tanker Ocean Blaze touched the quay. Ocean Blaze was inspected.", ["Contact"]),
        ("The trawler Golden Sea collided with the tanker Amber Finch and sank.", [COLLISION, SINKING]),
        ("The coaster collided with the rock carrying barge Wren 2.", [COLLISION]),
        ("The two ferries collided, but neither hull was holed.", [COLLISION]),
        ("The ferry caught fire and exploded after a collision.", [COLLISION, FIRE, "Vessel Explosion"]),
        ("Before the trawler grounded, a fire had broken out.", [FIRE, "Grounding"]),
        ("The ship ran aground. Earlier, her main engine had failed.", ["Machinery Failure", "Grounding"]),
        ("The ship grounded and was a total loss. She had taken water.", ["Grounding", FLOODING, "Total Loss"]),
        ("船舶与防波堤消浪块体碰撞，船底破损后搁浅。", ["Contact", "Hull Rupture", "Grounding"]),
        ("油船在港外搁浅，存在侧翻及溢油危险。", ["Grounding"]),
        ("干货船在东海沉没。调查组排除该轮发生碰撞、搁浅等可能性。", [SINKING]),
    ],
)
def test_words_that_only_look_like_events_or_tell_them_backwards(text, expected):
    assert types(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Six crew were on deck when the tanker exploded.", {"Crew on board": None}),
        ("Four crew went forward. The ship, with 19 crew, grounded.", {"Crew on board": 19}),
        ("The dredger capsized; only one of the four crew survived.", {"Number of dead or missing": 3}),
        ("Gales of force 8 were forecast, but the wind was force 4.", {"Wind strength": 4, "Weather": None}),
        ("Wind force 7, forecast to reach force 9.", {"Wind strength": 7}),
        (
            "油轮爆炸，3名船员和1名焊工当场炸死，5名船员严重受伤。",
            {"Number of deaths": 4, "Number of serious injuries": 5, "Crew on board": None},
        ),
        (
            "乾貨船「青鷺」輪與一艘漁船發生碰撞，造成漁船沉沒。總噸：612",
            {"Ship name": "青鷺", "Ship type": "Cargo ship", "Gross tonnage": 612},
        ),
    ],
)
def test_figures_that_are_of_something_else(text, expected):
    assert {name: values(text).get(name) for name in expected} == expected


def test_each_ship_keeps_her_own_particulars():
    narrative = read(
        "The trawler Wren was struck by the 45,000 GT bulk carrier Alba (IMO 9123456). Alba had 22 crew. "
        "She was built in 2004. The Wren had a crew of five. The 300 GT tug Finch towed her in."
    )
    own = {name: value for member in narrative.objects for name, value in member.attributes.items()}
    assert own.items() >= {"Ship type": "Trawler", "Ship name": "Wren", "Crew on board": 5}.items()
    assert own.keys().isdisjoint({"Gross tonnage", "Year built", "IMO number"})
    assert narrative.scenarios[0].objects[0].attributes == {
        "Ship type": "Bulk carrier",
        "Ship name": "Alba",
        "IMO number": "9123456",
        "Gross tonnage": 45_000,
        "Crew on board": 22,
        "Year built": 2004,
    }
