"""Invented cases for the benchmarks: seeded, with skewed values and a tenth of them missing."""

from collections.abc import Iterator
from itertools import pairwise
from random import Random
from typing import Any

from casegraph import Case

MISSING = 0.1
GRADES = ["Tropical Storm", "Severe Tropical Storm", "Typhoon", "Severe Typhoon", "Super Typhoon"]
SCENARIOS = [
    *("Vessel Collision", "Grounding", "Vessel Fire", "Hull Rupture", "Machinery Failure", "Hull Flooding"),
    *(
        "Vessel Explosion",
        "Vessel Capsizing",
        "General Personnel Casualties",
        "General Pollutant Leakage",
        "Total Loss",
    ),
]
SHIP_TYPES = ["General cargo ship", "Bulk carrier", "Fishing vessel", "Oil tanker", "Container ship", "Ferry", "Tug"]


def typhoons(count: int, seed: int, missing: float = MISSING, prefix: str = "T") -> Iterator[Case]:
    """Eight attributes, as in the GC paper, and three outcomes that follow from them with much noise."""
    random = Random(seed)
    for number in range(count):
        strength = random.betavariate(1.6, 3)
        wind = round(17 + 55 * strength + random.gauss(0, 2))
        radius = 10 * round(random.lognormvariate(2.7 + strength, 0.35))
        distance, density = round(random.expovariate(1 / 90)), 10 * round(random.lognormvariate(4.5, 0.9))
        attributes = {
            "Grade": GRADES[min(max(wind - 15, 0) // 9, 4)],
            "Central pressure": round(1002 - 105 * strength + random.gauss(0, 5)),
            "Force 7 radius": {"low": radius, "high": radius + 10 * random.randint(0, 15)},
            "Force 10 radius": 5 * round(radius * random.uniform(0.04, 0.1)),
            "Maximum wind speed": wind,
            "Wind force": min(round(wind / 4.5 + 4), 17),
            "Distance from landing city": distance,
            "Population density": density,
        }
        harm = 6 * strength - distance / 150 + density / 3000
        outcomes = {
            name: round(random.lognormvariate(min(level + harm, 20), 1.2))
            for name, level in (("Deaths", -1), ("Affected people", 9), ("Collapsed houses", 3))
        }
        attributes, outcomes = (_thinned(random, part, missing) for part in (attributes, outcomes))
        yield Case(id=f"{prefix}{number}", kind="typhoon", attributes=attributes, outcomes=outcomes)


def accidents(count: int, seed: int, prefix: str = "A") -> Iterator[Case]:
    """About 60 nodes each: three scenarios, twelve objects and their attributes."""
    random = Random(seed)
    for number in range(count):
        types = list(dict.fromkeys(_skewed(random, SCENARIOS) for _ in range(random.randint(2, 5))))
        later = dict(pairwise(types))
        scenarios = [
            {"type": name, "leads_to": [later[name]] if name in later else [], "objects": _own_objects(random, name)}
            for name in types
        ]
        yield Case(
            id=f"{prefix}{number}",
            kind="accident",
            date=f"{random.randint(1990, 2024)}-{random.randint(1, 12):02}-{random.randint(1, 28):02}",
            objects=_shared_objects(random, types[0]),
            scenarios=scenarios,
        )


def unfolding_accidents(count: int, seed: int) -> list[Case]:
    """Targets: all of an accident's objects, and none of its scenarios."""
    from casegraph.graph.model.case import merge_objects

    return [
        Case(id=case.id, kind="accident", objects=merge_objects(member for _, member in case.all_objects()))
        for case in accidents(count, seed, prefix="target-")
    ]


def _skewed(random: Random, choices: list[str]) -> str:
    return choices[int(len(choices) * random.random() ** 2)]


def _thinned(random: Random, values: dict[str, Any], missing: float = MISSING) -> dict[str, Any]:
    return {name: value for name, value in values.items() if random.random() >= missing}


def _object(random: Random, reference: str, attributes: dict[str, Any], acts_on: str = "") -> dict[str, Any]:
    role, name = reference.split("/")
    acting = [acts_on] if acts_on and random.random() < 0.7 else []
    return {"role": role, "name": name, "attributes": _thinned(random, attributes), "acts_on": acting}


def _shared_objects(random: Random, first: str) -> list[dict[str, Any]]:
    wind = min(round(random.gammavariate(4, 1.1)), 12)
    vessel = {
        "Ship type": _skewed(random, SHIP_TYPES),
        "Gross tonnage": round(random.lognormvariate(8.3, 1.5)),
        "Length": round(random.lognormvariate(4.4, 0.6)),
        "Year built": 2022 - round(random.gammavariate(4, 6)),
        "Flag": f"Flag {int(random.paretovariate(0.8)) % 120}",
        "Ships involved": 1 + (first == "Vessel Collision"),
    }
    weather = {
        "Weather": _skewed(random, ["Clear", "Cloudy", "Rain", "Fog", "Gale with rough seas"]),
        "Wind strength": wind,
        "Wave height": {"low": wind // 2, "high": wind // 2 + random.randint(0, 2)},
        "Visibility": 6 - int(5 * random.random() ** 2),
        "Air temperature": round(random.gauss(16, 9)),
        "Waters": _skewed(random, ["Coastal waters", "Port", "Open sea", "Anchorage"]),
    }
    crew = {
        "Crew on board": round(random.lognormvariate(2.6, 0.6)),
        "Number of deaths": int(random.paretovariate(2)) - 1,
    }
    cargo = {
        "Cargo type": _skewed(random, ["Containers", "Oil", "Ballast", "Ore", "Fish", "Grain"]),
        "Cargo quantity": 100 * round(random.lognormvariate(4, 1.5)),
    }
    return [
        _object(random, "vulnerable/Vessel", vessel),
        _object(random, "environment/Environment", weather, "vulnerable/Vessel"),
        _object(random, "vulnerable/Crew", crew),
        _object(random, "vulnerable/Cargo", cargo),
    ]


def _own_objects(random: Random, scenario: str) -> list[dict[str, Any]]:
    def scale() -> int:
        return 1 + int(5 * random.random() ** 1.5)

    actions = ["Alarm", "Firefighting", "Damage control", "Evasion", "Anchoring", "Life-saving refuge"]
    if scenario in ("Vessel Fire", "Vessel Explosion"):
        cause = _skewed(random, ["Flammable material leakage", "Welding", "Flammable material explosion"])
        area = round(random.lognormvariate(3, 1))
        name, hazard = "Open flame", {"Cause of fire": cause, "Severity of fire": scale(), "Area of fire": area}
    else:
        kind = _skewed(random, ["Hull damage", "Engine damage", "Cargo damage"])
        name, hazard = "Damage", {"Cause of damage": scenario, "Extent of damage": scale(), "Type of damage": kind}
    hazard |= {"Quantity": scale(), "Compartment": _skewed(random, ["Engine room", "Hold", "Bow", "Deck"])}
    crew = {
        "Action": random.sample(actions, random.randint(1, 3)),
        "Quantity": scale(),
        "Drilled": random.random() < 0.6,
    }
    help_sent = {
        "Rescue ship": int(random.paretovariate(1.5)),
        "Rescue personnel": round(random.lognormvariate(2.3, 0.8)),
        "Response level": 1 + scale() // 2,
        "Hours to arrive": round(random.expovariate(0.4), 1),
    }
    objects = [
        _object(random, f"hazard/{name}", hazard, "vulnerable/Vessel"),
        _object(random, "mitigation/Crew", crew, f"hazard/{name}"),
        _object(random, "mitigation/Rescue resources", help_sent, "vulnerable/Crew"),
    ]
    return objects[: random.choice([2, 3, 3, 3])]
