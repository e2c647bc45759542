"""Invented cases, and ways to save and look at them."""

import json

from casegraph import Case

HOSTILE = "x'\"`}) DETACH DELETE n // {a} $b [bold]🌊\\ 50%/"


def storm(id_="1", file="storms.csv", deaths=3, **attributes):
    return Case(
        id=id_,
        kind="typhoon",
        name=f"Invented {id_}",
        date="2020-08-01",
        source={"file": file},
        attributes={"Central pressure": 950, "Maximum wind speed": 40}
        | {name.replace("_", " ").capitalize(): value for name, value in attributes.items()},
        outcomes={"Deaths": deaths},
    )


def accident(id_="A", scenarios=("Grounding", "Hull Flooding"), waves=2, **fields):
    chain = [{"type": name, "leads_to": list(scenarios[place + 1 :][:1])} for place, name in enumerate(scenarios)]
    objects = [
        {"role": "environment", "name": "Environment", "attributes": {"Wave height": waves}},
        {"role": "vulnerable", "name": "Vessel", "attributes": {"Ship type": "Tanker", "Length": 120}},
    ]
    described = {"name": f"Invented {id_}", "date": "2021-03-04", "objects": objects, "scenarios": chain}
    return Case(id=id_, kind="accident", **described | fields)


def save(path, *cases):
    path.parent.mkdir(exist_ok=True)
    lines = ({name: value for name, value in case.to_dict().items() if name != "source"} for case in cases)
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def set_in_cypher(base, id_, attribute, value):
    rows = base.cypher(
        "MATCH (:Case {id: $id})-[:HAS_SCENARIO|HAS_OBJECT|HAS_ATTRIBUTE|HAS_OUTCOME*1..3]->(a {name: $name}) "
        "SET a.value = $value RETURN a.name",
        {"id": id_, "name": attribute, "value": value},
        write=True,
    )
    assert rows


def ids(base):
    return [case.id for case in base.cases()]


def whole_graph(base):
    """Every node and relationship, in a form that does not depend on the database's own ids."""

    def described(node):
        own = ("commits", "stamp", "followed", "terms") if "CaseBase" in node.labels else ()
        return repr((sorted(node.labels), sorted(item for item in node.items() if item[0] not in own)))

    def rows(query):
        return base.gateway.free_query(query, {}, False)

    edges = rows("MATCH (a)-[r]->(b) RETURN a, r, b")
    return (
        sorted(described(node) for (node,) in rows("MATCH (n) RETURN n")),
        sorted(repr((described(a), r.type, sorted(r.items()), described(b))) for a, r, b in edges),
    )
