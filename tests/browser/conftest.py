"""A small invented base whose every figure can be checked by hand. The tests only read it."""

import pytest
from base_fixture import KEEP_VOCABULARY, wipe

from casegraph import Base, Case

COLLISION, FLOODING, SINKING, FIRE = "Vessel Collision", "Hull Flooding", "Vessel Capsizing", "Vessel Fire"


def part(role, name, **attributes):
    return {"role": role, "name": name, "attributes": {n.replace("_", " "): v for n, v in attributes.items()}}


def accident(id, ship, *chain, particulars=None, objects=(), **fields):
    scenarios = [{"type": name, "leads_to": chain[index + 1 : index + 2]} for index, name in enumerate(chain)]
    vessel = part("vulnerable", "Vessel", Ship_type=ship, **particulars or {})
    return Case(**{"id": id, "kind": "accident", "objects": [vessel, *objects], "scenarios": scenarios} | fields)


def typhoon(id, name, pressure, deaths, **fields):
    attributes = {"Central pressure": pressure} | fields.pop("attributes", {})
    return Case(id=id, kind="typhoon", name=name, attributes=attributes, outcomes={"Deaths": deaths}, **fields)


def track(*positions, **strength):
    return [{"latitude": latitude, "longitude": longitude, **strength} for latitude, longitude in positions]


CASES = [
    accident(
        *("A", "Trawler", COLLISION, FLOODING, SINKING),
        name="Alba",
        date="2018-09-16",
        during="Mangkhut",
        position={"latitude": 22, "longitude": 114},
        summary="The engine room flooded after a collision in fog.",
        lessons="Close the doors.",
        response="Towed in. There was no pollution.",
        factors=[{"type": "Lookout", "quote": "Nobody looked.", "read_by": "rules"}, {"type": "Fatigue"}],
        findings=[{"quote": "The bilge alarms were not working.", "page": 7}],
        recommendations=[{"quote": "Test each bilge alarm weekly."}],
        particulars={"Ship_name": "Alba", "IMO_number": "9074729"},
        objects=[
            part("hazard", "Cause", Cause=["Poor lookout", "Fatigue"]),
            part("mitigation", "Rescue measures", Rescue_measures=["Towing", "Pumping"], Quantity=2),
        ],
    ),
    accident(
        *("B", "渔船", FLOODING, SINKING),
        name="Bora",
        date="2020-01-05",
        status="draft",
        position={"latitude": 23, "longitude": 114},
        summary="渔船在大雾中机舱进水，随后沉没。",
        particulars={"Ship_name": "Bora", "IMO_number": "9074729"},
        objects=[part("mitigation", "Rescue measures", Rescue_measures="towing")],
    ),
    accident(
        "C",
        "fishing vessel",
        FLOODING,
        date="2020",
        invented=True,
        summary="A room by the engine took water.",
        response="There was pollution, and no tug.",
        factors=[{"type": "Lookout"}],
    ),
    accident("D", "Trawler", FLOODING, unrecorded=["*"], objects=[part("hazard", "Cause", Cause="poor lookout")]),
    accident("E", "Trawler", FLOODING, unrecorded=[SINKING], name='Q" \\u0022 & #1; $limit 100% one=1 <b>+'),
    accident("F", ["Trawler", "Tug"], FLOODING, unrecorded=["*"], ruled_out=[SINKING]),
    accident("G", "Trawler", scenarios=[{"type": FLOODING}, {"type": FIRE}]),
    accident(
        *("H", "Chemical tanker", COLLISION, FIRE, FLOODING),
        objects=[part("hazard", "Other vessel", Ship_type="Trawler")],
        during="Nobody",
    ),
    accident("I", "Ferry", position={"latitude": 0, "longitude": 179.9}),
    accident("twin", "Hover barge", "Cable Snag", collection="north"),
    accident("twin", "Tug", "Grounding", collection="south"),
    typhoon(
        "74",
        "Mangkhut",
        910,
        6,
        number="1822",
        date="2018-09-07",
        attributes={"Chinese name": "山竹"},
        country="CHN",
        track=track((20, 116), (22, 112), wind=45),
    ),
    typhoon("075", "Second", 950, {"low": 10, "high": 20}, track=track((0, 179), (0, -179))),
    typhoon("76", "Third", 980, 0, track=track(*((21, east) for east in (100, 101, 102, 124, 125, 126)))),
]


@pytest.fixture(scope="module")
def sample(neo4j_address, tmp_path_factory):
    """With two runs for the accident T, of which the second supersedes the first, and then one for the typhoon 74."""
    wipe(neo4j_address, KEEP_VOCABULARY)
    with Base(neo4j_address, tmp_path_factory.mktemp("sample")) as base:
        base.load(CASES)
        target = accident("T", "Trawler", FLOODING, summary="Flooding in the engine room.", during="Mangkhut")
        base.answers = [base.retrieve(target, top=3), base.retrieve(target, top=2), base.retrieve("74")]
        yield base


@pytest.fixture
def command(sample, cli, tmp_path, monkeypatch):
    """The command line, with NEO4J_URI naming the sample's server."""
    monkeypatch.setenv("CASEGRAPH_HOME", str(tmp_path))
    monkeypatch.setenv("NEO4J_URI", sample.address.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", sample.address.password)
    return cli
