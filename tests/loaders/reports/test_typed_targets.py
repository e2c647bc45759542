"""Every first report here is invented."""

import pytest

from casegraph.graph.errors import InputError
from casegraph.graph.model.values import Interval
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.reports import case_from_text


def target(text, **options):
    return case_from_text(text, ReadOptions(**options))


def values(case):
    return {name: value for member in case.objects for name, value in member.attributes.items()}


@pytest.mark.parametrize(
    ("text", "ship"),
    [("Tanker on fire after a collision in fog, 22 crew", "Tanker"), ("油轮雾中碰撞后起火，船员２２人", "Oil tanker")],
)
def test_a_first_report(text, ship):
    case = target(text)
    assert [scenario.type for scenario in case.scenarios] == ["Vessel Collision", "Vessel Fire"]
    assert values(case) == {"Ship type": ship, "Event kind": "Collision", "Weather": "Fog", "Crew on board": 22}
    assert (case.status, case.source, case.unrecorded) == ("confirmed", None, [])


def test_a_report_with_no_event_yet():
    case = target("Ferry with 300 passengers in the fairway, not on fire, risk of grounding")
    assert (case.scenarios, case.ruled_out) == ([], [])
    assert values(case) == {"Ship type": "Ferry", "Passengers on board": 300}


def test_the_id_follows_the_words():
    assert target("Tanker on fire").id == target(" tanker  on fire\n").id != target("Ferry on fire").id


def test_the_other_ship_is_a_hazard():
    case = target("Tanker collided with a trawler, tanker holed")
    assert {m.reference: m.attributes["Ship type"] for m in case.objects if "Ship type" in m.attributes} == {
        "vulnerable/Vessel": "Tanker",
        "hazard/Other vessel": "Trawler",
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Super typhoon, 920 hPa, 58 m/s",
            {"Grade": "Super Typhoon", "Central pressure": 920, "Maximum wind speed": 58},
        ),
        ("Typhoon Ilka, moving west at 20 km/h, winds of 100 knots", {"Maximum wind speed": 51.44}),
        (
            "强台风，最大风力14级，七级风圈半径250-380公里",
            {"Grade": "Severe Typhoon", "Wind force": 14, "Force 7 radius": Interval(low=250, high=380)},
        ),
    ],
)
def test_a_typhoon(text, expected):
    case = target(text)
    assert (case.kind, case.attributes) == ("typhoon", expected)


def test_a_ship_in_a_typhoon_is_an_accident():
    case = target("Bulk carrier dragging anchor in Typhoon Ilka")
    assert (case.kind, case.during) == ("accident", "Ilka")


@pytest.mark.parametrize(("text", "options"), [("", {}), ("?!", {}), ("tanker on fire", {"kind": "typhoon"})])
def test_text_with_nothing_known_is_an_error(text, options):
    with pytest.raises(InputError, match="try"):
        target(text, **options)
