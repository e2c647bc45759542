"""Random work on a real base, beside a plain model of what the base should then hold.

Each invented event has a `place` of its own that nothing changes, by which it is recognised under whatever id the base
has given it.
"""

import csv
from collections import Counter
from dataclasses import dataclass, field
from itertools import count
from random import Random

from base_fixture import KEEP_VOCABULARY, wipe

import casegraph
from casegraph import Case, CasegraphError
from casegraph.graph.model.facts import attribute_facts
from casegraph.graph.model.severity import CASUALTY_SCENARIOS

ATTRIBUTES = ("Length", "Number of deaths", "Wave height")
COLUMNS = ("date", "lessons", *ATTRIBUTES)
FILES = {"2022": "default", "2023": "later"}  # Each folder's accidents.csv, and its collection.
MOST_ROWS = 6
SET_LENGTH = """
MATCH (:Accident {place: $place})-[:HAS_SCENARIO]->()-[:HAS_OBJECT]->()-[:HAS_ATTRIBUTE]->(a {name: 'Length'})
SET a.value = $length
"""


@dataclass
class Event:
    name: str
    place: str
    row: dict
    """What its file says now."""


@dataclass
class Held:
    """What the base should hold of an event."""

    facts: dict
    loaded: dict | None
    """As its file last gave it."""
    deleted: bool = False


@dataclass
class Undoable:
    operation: str
    before: dict
    """By place: what was held, or `None`."""
    touches: dict = field(default_factory=dict)


class Ledger:
    def __init__(self, base, cli, folder, seed):
        self.base, self.cli, self.folder, self.random = base, cli, folder, Random(seed)
        self.serial, self.done, self.log = count(1), Counter(), []
        self.events, self.held, self.files = {}, {}, {name: {} for name in FILES}
        self.touches, self.undoable, self.revisions, self.keys = Counter(), [], {}, {}

    def run(self, steps):
        """Every kind of step comes up once before any comes up again."""
        deck = []
        self.load_changed_file()
        self.compare()
        for _ in range(steps):
            deck = deck or self.random.sample(self.STEPS, len(self.STEPS))
            step = deck.pop()
            self.log.append(step.__name__)
            try:
                step(self)
                self.compare()
            except Exception as error:
                error.add_note("After:\n  " + "\n  ".join(map(str, self.log[-25:])))
                raise
            self.done[step.__name__] += 1

    # The comparison

    def stored(self):
        cases = list(self.base.cases())
        assert not [place for place, n in Counter(case.place for case in cases).items() if n > 1], "stored twice"
        return {case.place: case for case in cases}

    def compare(self):
        stored = self.stored()
        expected = {place: (self.events[place].name, self.held[place].facts) for place in self.live()}
        found = {place: (case.name, facts_in(case)) for place, case in stored.items()}
        wrong = [(p, found.get(p), expected.get(p)) for p in found | expected if found.get(p) != expected.get(p)]
        assert not wrong, f"found, and then expected: {wrong}"
        self.keys |= {place: case.key for place, case in stored.items()}
        for case in stored.values():
            require_consistent(case)

    def check(self):
        findings = self.base.check().findings
        assert not findings, findings
        columns = self.base.retriever().precedents("accident").columns.fields if self.live() else {"place": []}
        assert sorted(columns["place"]) == sorted(self.live())

    # Invention

    def live(self):
        return [place for place, held in self.held.items() if not held.deleted]

    def any_live(self):
        place = self.random.choice(self.live() or [None])
        self.log.append((place, self.keys.get(place)))
        return place

    def new_event(self):
        number = next(self.serial)
        name = "".join(self.random.choice("bdklmnrst") + self.random.choice("aeiou") for _ in range(4)).title()
        if self.events and self.random.random() < 0.2:  # A ship of the same name, in another year.
            name = self.random.choice(list(self.events.values())).name
        row = {"date": f"{1900 + len(self.events)}-{self.random.randint(1, 12):02}-15", "lessons": None}
        event = self.events[f"Berth {number}"] = Event(name, f"Berth {number}", row | {"Wave height": None})
        event.row |= {name: self.new_value(event, name, by_source=True) for name in ("Length", "Number of deaths")}
        return event

    def new_value(self, event, name, by_source=False):
        """A person never happens on a value that the source gives, since then nobody could tell whose it is."""
        number = next(self.serial)
        if name == "Number of deaths":
            zero_is_the_sources = len(event.name + event.place) % 2
            return self.random.choice([(2, 25), (1, 5)][by_source] + (0,) * (by_source == zero_is_the_sources))
        if name == "date":
            return f"{event.row['date'][:4]}-{self.random.randint(1, 12):02}-{self.random.randint(1, 14):02}"
        return f"- keep clear of no. {number}" if name == "lessons" else 20 + number / 16

    def change(self, operation, new):
        """Record what is now held of some events. A change in Cypher has no operation."""
        before = {place: self.held.get(place) for place in new}
        self.held |= new
        self.touches.update(new.keys())
        if operation and new:
            self.undoable.append(Undoable(operation, before, {place: self.touches[place] for place in new}))

    def change_facts(self, operation, place, facts):
        self.change(operation, {place: Held(self.held[place].facts | facts, self.held[place].loaded)})

    def latest_operation(self):
        return self.base.operations(1)[0].id

    # Files

    def load(self, folder, rows, collection):
        (path := self.folder / folder / "accidents.csv").parent.mkdir(exist_ok=True)
        with path.open("w", newline="") as file:
            table = csv.writer(file)
            table.writerow(["id", "name", "place", "scenario", *COLUMNS])
            table.writerows([id_, e.name, e.place, "Grounding", *map(e.row.get, COLUMNS)] for id_, e in rows.items())
        self.log.append((folder, {id_: event.place for id_, event in rows.items()}))
        try:
            report = self.base.load(casegraph.read(path, collection=collection))
        except casegraph.InputError as error:
            assert "with this id" in str(error)
            self.done["refused " + ("files" if folder in FILES else "strangers")] += 1
            self.log.append(str(error))
            return
        new, stored = {}, self.stored()
        for event in rows.values():
            held, row = self.held.get(event.place), dict(event.row)
            if held and held.loaded == row:
                continue
            if not held:
                new[event.place] = Held(row, row)
            elif event.place in stored:  # A deleted case may come back once its row has changed.
                corrections = {name: value for name, value in held.facts.items() if value != held.loaded[name]}
                new[event.place] = Held(row | corrections, row)
        self.change(report.operation, new)

    def load_changed_file(self):
        rows = self.files[folder := self.random.choice(list(FILES))]
        for event in self.random.sample(list(rows.values()), min(2, len(rows))):
            name = self.random.choice(["Length", "Number of deaths", "lessons"])
            event.row[name] = self.new_value(event, name, by_source=True)
        if len(rows) >= MOST_ROWS:
            del rows[self.random.choice(list(rows))]
        while len(rows) < 3 or (len(rows) < MOST_ROWS and self.random.random() < 0.6):
            rows[max(rows, default=0) + 1] = self.new_event()
        self.load(folder, rows, FILES[folder])

    def load_renumbered_file(self):
        folder = self.random.choice(list(FILES))
        events = list(self.files[folder].values()) or [self.new_event()]
        if self.random.random() < 0.5:
            events[0].row["Length"] = self.new_value(events[0], "Length")
        self.files[folder] = dict(enumerate(self.random.sample(events, len(events)), 1))
        self.load(folder, self.files[folder], FILES[folder])

    def load_unchanged_files(self):
        for folder, rows in self.files.items():
            if rows:
                self.load(folder, rows, FILES[folder])

    def load_a_strangers_file(self):
        self.load("elsewhere", {self.random.randint(1, MOST_ROWS): self.new_event()}, "default")

    def export(self, suffix):
        path = self.folder / f"export-{next(self.serial)}{suffix}"
        self.log.append(suffix)
        assert self.cli("export", "-o", path, "--kind", "accident").status == 0
        return path

    def load_an_export_back(self):
        if self.live():
            before = list(self.base.cases())
            outcome = self.cli("load", self.export(self.random.choice([".jsonl", ".xlsx", ".csv"])))
            assert outcome.status == 0, outcome.err
            assert [case.digest() for case in self.base.cases()] == [case.digest() for case in before]

    def move_to_a_new_base(self):
        """Corrections travel with an export; history and deletions do not."""
        if self.live():
            path = self.export(".jsonl")
            wipe(self.base.address, KEEP_VOCABULARY)
            assert self.cli("load", path).status == 0
            self.held = {place: self.held[place] for place in self.live()}
            self.undoable, self.revisions = [], {}

    def restore_a_backup(self):
        self.base.backup(self.folder / "base.gz", overwrite=True)
        wipe(self.base.address)
        casegraph.restore_backup(self.folder / "base.gz")

    # People

    def correct(self):
        if place := self.any_live():
            name = self.random.choice(COLUMNS[:-1])
            facts = {name: self.new_value(self.events[place], name)}
            self.log.append(facts)
            if facts[name] != self.held[place].facts[name]:
                self.base.correct(self.keys[place], facts)
                self.change_facts(self.latest_operation(), place, facts)
                revision = self.base.history(self.keys[place])[-1].version
                self.revisions.setdefault(place, {})[revision] = self.held[place].facts

    def edit_in_cypher(self):
        if place := self.any_live():
            length = self.new_value(self.events[place], "Length")
            self.base.cypher(SET_LENGTH, {"place": place, "length": length}, write=True)
            self.change_facts(None, place, {"Length": length})

    def rename_in_cypher(self):
        if place := self.any_live():
            named = {"place": place, "id": f"renamed-{next(self.serial)}"}
            self.base.cypher("MATCH (c:Accident {place: $place}) SET c.id = $id", named, write=True)
            self.change_facts(None, place, {})
            self.base.load([])  # Any change gives it the key that its new id calls for.

    def merge(self):
        if (place := self.any_live()) and self.held[place].facts["Wave height"] is None:
            sea = {"role": "environment", "name": "Environment", "attributes": {"Wave height": 3}}
            told = self.base.get(self.keys[place]).model_dump(include={"kind", "name", "date", "place"})
            twin = Case(id=f"twin-{next(self.serial)}", objects=[sea], **told)
            self.base.load([twin])
            self.base.merge(self.keys[place], twin.key)
            self.change_facts(None, place, {"Wave height": 3})

    def retain(self):
        """Under an id that may be taken, and then again with a later toll."""
        event = self.new_event()
        vessel = {"role": "vulnerable", "name": "Vessel", "attributes": {"Length": event.row["Length"]}}
        described = {"name": event.name, "place": event.place, "date": event.row["date"], "objects": [vessel]}
        target = Case(id=self.random.choice(["1", "T"]), kind="accident", **described)
        if self.live():
            self.base.retrieve(target, method="base-rates")
        try:
            kept = self.base.retain(target, ["Grounding"], {"Deaths": 4})
        except CasegraphError:
            kept = self.base.retain(target, ["Grounding"], {"Deaths": 4}, id=f"retained-{next(self.serial)}")
        self.change(kept.operation, {event.place: Held(event.row | {"Number of deaths": 4}, None)})
        deaths = self.random.choice([0, 1, 30])
        later = self.base.retain(kept.case, outcomes={"Deaths": deaths})
        self.change_facts(later.operation, event.place, {"Number of deaths": deaths})

    def delete(self):
        if len(self.live()) > 2:
            place = self.any_live()
            held = self.held[place]
            self.change(self.base.delete(self.keys[place]), {place: Held(held.facts, held.loaded, deleted=True)})

    def restore_a_deleted_case(self):
        deleted = {(self.events[p].name, held.facts["date"]): p for p, held in self.held.items() if held.deleted}
        for deletion in self.base.deleted(1000):
            if "twin" not in deletion.key and (place := deleted.get((deletion.case.name, deletion.case.date))):
                self.log.append((place, deletion.key))
                self.base.restore(deletion.key)
                self.change_facts(self.latest_operation(), place, {})
                return

    def restore_a_version(self):
        if places := [place for place in self.live() if place in self.revisions]:
            revision, facts = self.random.choice(list(self.revisions[place := self.random.choice(places)].items()))
            self.log.append((place, self.keys[place], revision))
            self.base.restore(self.keys[place], revision)
            self.change_facts(None, place, facts)

    def undo(self):
        """Any operation, however old, whose cases nobody has touched since."""
        if open_ones := [op for op in self.undoable if all(self.touches[p] == n for p, n in op.touches.items())]:
            undone = self.random.choice(open_ones[-4:])
            self.log.append((undone.operation, list(undone.before)))
            assert self.base.undo(undone.operation).kept == 0
            self.change(None, undone.before)
            self.held = {place: held for place, held in self.held.items() if held}
            self.revisions = {place: known for place, known in self.revisions.items() if place in self.held}

    STEPS = (
        *(load_changed_file, load_changed_file, load_renumbered_file, load_unchanged_files, load_a_strangers_file),
        *(load_an_export_back, move_to_a_new_base, restore_a_backup, correct, correct, correct, edit_in_cypher),
        *(rename_in_cypher, merge, retain, delete, restore_a_deleted_case, restore_a_version, undo, undo, check),
    )


def facts_in(case):
    values = {fact.attribute: fact.value for fact in attribute_facts(case)}
    return {"date": case.date, "lessons": case.lessons} | {name: values.get(name) for name in ATTRIBUTES}


def require_consistent(case):
    """By rules written out here, and not by the product's own."""
    values = {fact.attribute: fact.value for fact in attribute_facts(case)}
    deaths, (general, major) = values["Number of deaths"], CASUALTY_SCENARIOS
    harm = [scenario.type for scenario in case.scenarios if scenario.type in CASUALTY_SCENARIOS]
    assert harm == ([major] if deaths >= 3 else [general] if deaths else []), case
    assert "Grounding" in [scenario.type for scenario in case.scenarios], case
    assert values.get("Month", int(case.date[5:7])) == int(case.date[5:7]), case
