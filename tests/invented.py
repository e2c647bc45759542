"""Invented cases from a seeded generator, with every value type and plenty of gaps and ties."""

from literal import GRADES

from casegraph.graph.model.case import ROLES, Case

SCENARIOS = ["Vessel Collision", "Hull Rupture", "Hull Flooding", "Vessel Fire", "Odd event"]


def number_like(random, low, high):
    start, end = sorted(random.randint(low, high) for _ in range(2))
    return random.choice(
        [start, start, end + 0.5, {"low": start, "high": end}, {"low": start}, {"high": end}, [start, end, low]]
    )


def texts(random, words):
    return random.choice([random.choice(words), random.choice(words).upper(), random.sample(words, 2)])


def some(random, values, share=0.7):
    return {name: value for name, value in values.items() if random.random() < share}


def typhoon(random, case_id, share=0.7):
    grades = GRADES[random.random() > 0.1 :]
    first, second = random.sample(grades, 2)
    attributes = {
        "Grade": random.choice([first, first, {"terms": {first: 0.75, second: 0.25}}]),
        "Central pressure": random.randrange(900, 1000, 20),
        "Force 7 radius": number_like(random, 0, 8),
        "Anomaly": number_like(random, -3, 3),
        "Coast": texts(random, ["north", "east", "south"]),
        "Recurved": random.random() < 0.5,
    }
    outcomes = some(random, {"Deaths": random.randint(0, 50), "Affected people": {"low": random.randint(1, 9) * 1000}})
    return Case(id=case_id, kind="typhoon", attributes=some(random, attributes, share), outcomes=outcomes)


def objects(random, count, beside=(), share=0.6):
    members = random.sample([(role, name) for role in ROLES for name in ("Thing", "Other thing")], count)
    references = [f"{role}/{name}" for role, name in members] + [f"{m['role']}/{m['name']}" for m in beside]

    def attributes():
        return {
            "Wind strength": number_like(random, 0, 12),
            "Wave height": number_like(random, 0, 5),
            "Air temperature": number_like(random, -2, 30),
            "Tide": random.choice(["Ebb tide", "Low tide", "Flood tide"]),
            "Colour": texts(random, ["red", "tan", "jet", "sky"]),
            "Manned": random.random() < 0.5,
            "Muddle": random.choice([1, 2, 7, "one", "two"]),
            "Constant": 4,
        }

    return [
        {
            "role": role,
            "name": name,
            "attributes": some(random, attributes(), random.choice([0, share, share, share])),
            "acts_on": [reference for reference in references if random.random() < 0.25],
        }
        for role, name in members
    ]


def accident(random, case_id, share=0.6):
    types, shared = random.sample(SCENARIOS, random.randint(1, 3)), objects(random, random.randint(0, 3), share=share)
    scenarios = [
        {
            "type": name,
            "objects": objects(random, random.randint(0, 4), shared, share),
            "leads_to": [later for later in types if later != name and random.random() < 0.4],
        }
        for name in types
    ]
    if shared and (own := scenarios[0]["objects"]):
        shared[0]["acts_on"].append(f"{own[0]['role']}/{own[0]['name']}")
    return Case(id=case_id, kind="accident", objects=shared, scenarios=scenarios)


def unfolding_accident(random):
    return Case(id="target", kind="accident", objects=objects(random, random.randint(5, 8)))
