"""Invented cases for the tests of jobs, and links as they are and as they should be."""

from random import Random

import numpy as np

from casegraph import Case
from casegraph.retrieval.links.neighbours import NOBODY, nearest_cases


def typhoons(count, prefix="T"):
    """Every other one lacks its radius, so that unknown values are compared too."""
    random, cases = Random(prefix), []
    for number in range(count):
        wind = random.randint(18, 65)
        attributes = {"Maximum wind speed": wind, "Central pressure": 1020 - wind - random.randint(0, 25)}
        attributes |= {"Force 7 radius": 10 * random.randint(10, 40)} if number % 2 else {}
        outcomes = {"Deaths": random.randint(0, wind)}
        cases.append(Case(id=f"{prefix}{number}", kind="typhoon", attributes=attributes, outcomes=outcomes))
    return cases


def accidents(count, prefix="A"):
    random, cases = Random(prefix), []
    for number in range(count):
        vessel = {"Ship type": random.choice(["Tug", "Ferry", "Oil tanker"]), "Gross tonnage": random.randint(90, 9000)}
        objects = [{"role": "vulnerable", "name": "Vessel", "attributes": vessel}]
        if number % 3:
            weather = {"Wave height": random.randint(0, 6)}
            objects.append({"role": "environment", "name": "Environment", "attributes": weather})
        types = random.sample(["Grounding", "Vessel Fire", "Hull Flooding", "Listing"], random.randint(1, 2))
        scenarios = [{"type": name} for name in types]
        cases.append(Case(id=f"{prefix}{number}", kind="accident", objects=objects, scenarios=scenarios))
    return cases


def stored_links(base):
    rows = base.cypher(
        "MATCH (c)-[link:SIMILAR_TO {job: 'link'}]->(other) WITH * ORDER BY link.rank "
        "RETURN c.key AS key, collect([link.rank, other.key, link.score]) AS links"
    )
    return {row["key"]: list(map(tuple, row["links"])) for row in rows}


def expected_links(base, top):
    """Every case scored afresh."""
    engine, expected = base.retriever(), {}
    for kind in engine.kinds():
        precedents = engine.precedents(kind)
        keys = precedents.columns.fields["key"]
        found = nearest_cases(precedents, engine.fit(kind), np.arange(len(keys)), top)
        for key, rows, scores in zip(keys, *(part.tolist() for part in found), strict=True):
            expected[key] = [(n + 1, keys[row], scores[n]) for n, row in enumerate(rows) if row != NOBODY]
    return expected
