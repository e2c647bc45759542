"""Writes the stored base of format 1, and its export, from invented cases: `python tests/upkeep/format_1.py`.

Run it only until format 1 is released. From then on the two files stay as they are, and every release must open them.
"""

import os
import tempfile
from pathlib import Path

import casegraph
from casegraph.files import EXAMPLES
from casegraph.graph.model.cases import Cases
from casegraph.graph.server import ManagedServer

BACKUP = Path(__file__).with_name("format-1.backup.gz")
EXPORT = Path(__file__).with_name("format-1.jsonl")


def storm(number, **fields):
    attributes = {
        "Grade": {"terms": {"Typhoon": 0.7, "Severe Typhoon": 0.3}},
        "Central pressure": 930 + 5 * number,
        "Force 7 radius": {"low": 200, "high": 250 + number},
        "Berths": [number, 2.5],
    }
    described = {"name": f"Invented {number}", "date": f"20{number:02}-08-01", "invented": True} | fields
    return casegraph.Case(id=str(number), kind="typhoon", attributes=attributes, **described)


def fill(base):
    """Something of everything: drafts, corrections, a deletion, own terms, a model, runs and a user's additions."""
    vocabulary = casegraph.Vocabulary(attributes=[{"name": "Berths", "kind": "typhoon", "type": "number"}])
    base.load(Cases([storm(number, outcomes={"Deaths": 20 - number}) for number in range(1, 13)], vocabulary))
    base.load(casegraph.read(EXAMPLES / "reports"))
    base.correct("1", {"Deaths": 7})
    base.cypher("MATCH (c:Case) WHERE c.id IN ['1', '2'] CREATE (c)-[:NOTED]->(:Note {text: 'Ask'})", write=True)
    base.delete("2")
    base.retrieve(storm(20))
    base.retrieve(storm(21))
    base.retain("20", outcomes={"Deaths": 4}, lessons="Recall the boats sooner.")


if __name__ == "__main__":
    os.environ["LOGNAME"] = "example"
    with tempfile.TemporaryDirectory() as home:
        try:
            with casegraph.connect(home) as base:
                fill(base)
                base.backup(BACKUP, overwrite=True)
                EXPORT.write_bytes("".join(f"{line}\n" for line in base.export()).encode())
        finally:
            ManagedServer(Path(home)).stop()
