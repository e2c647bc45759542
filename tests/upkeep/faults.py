"""Killing real commands and a real Neo4j, and auditing what is left. Every case here is invented.

All that a case says follows from its number and edition, so a mixture of two editions, or a part of one, shows.
"""

import json
import os
import random
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil

import casegraph
from casegraph import Case
from casegraph.graph.server import ManagedServer

SCENARIOS = ["Vessel Collision", "Hull Rupture", "Hull Flooding", "Vessel Fire", "Grounding"]
PATIENCE = 600
HISTORY_OUT_OF_STEP = """
MATCH (c:Case&!Target)
WHERE COLLECT { MATCH (v:Version {case: c.key}) RETURN v.revision ORDER BY v.revision } <> range(1, c.revision)
RETURN c.key
"""


def invented(number, edition):
    fields = {"id": str(number), "name": f"Invented {number}", "date": "2020-01-01", "lessons": str(edition)}
    gauges = {f"Gauge {gauge}": (number * gauge) % 97 * 100 + edition for gauge in range(1, 31)}
    if number % 2:
        return Case(**fields, kind="typhoon", attributes=gauges, outcomes={"Deaths": number + edition})
    first, then = (SCENARIOS[(number + edition + step) % len(SCENARIOS)] for step in (0, 1))
    objects = [{"role": "vulnerable", "name": "Vessel", "attributes": gauges}]
    scenarios = [{"type": first, "leads_to": [then], "objects": objects}, {"type": then}]
    return Case(**fields, kind="accident", scenarios=scenarios)


def require_whole(match):
    """A match in a result, as JSON, says what one edition of its case does."""
    case = invented(int(match["id"]), int(match["lessons"]))
    values = (case.attributes or case.scenarios[0].objects[0].attributes) | {"Year": 2020}
    assert all(score.get("value") == values[score["name"]] for score in match.get("attributes", ()))
    assert match.get("outcomes", {}) == case.outcomes
    assert {scenario["type"] for scenario in match.get("scenarios", ())} == {s.type for s in case.scenarios}


class Trial:
    """One managed base, and the edition of each case that a command has acknowledged."""

    def __init__(self, folder, seed, cases, nodes_in_a_batch=None):
        self.folder, self.size, self.batch = folder, cases, nodes_in_a_batch
        self.home = folder / "home"
        self.server = ManagedServer(self.home)
        self.random = random.Random(seed)
        self.acknowledged = {}
        self.edition = 0
        self.outputs, self.commands = [], []
        self.figures = Counter()

    def close(self):
        for command in self.commands:
            command.kill()
            command.wait()
        self.server.stop()

    def spawn(self, *arguments):
        smaller = f"from casegraph.graph.store.history import loading; loading.NODES_IN_A_BATCH = {self.batch}; "
        program = smaller * bool(self.batch) + "from casegraph.cli import main; main()"
        name = self.folder / f"command-{time.time_ns()}"
        out, err = name.with_suffix(".out"), name.with_suffix(".err")
        environment = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
        with out.open("wb") as stdout, err.open("wb") as stderr:
            command = subprocess.Popen(
                [sys.executable, "-c", program, *map(str, arguments), "--json"],
                env=environment | {"CASEGRAPH_HOME": str(self.home)},
                stdout=stdout,
                stderr=stderr,
            )
        command.out, command.err = out, err
        self.commands.append(command)
        self.outputs += [out, err]
        return command

    def finish(self, command, may_fail=False):
        """The whole lines that it printed."""
        status, errors = command.wait(PATIENCE), command.err.read_text(encoding="utf-8")
        assert "Traceback" not in errors and "deadlock" not in errors.lower(), errors
        assert may_fail or status == 0, errors
        return [json.loads(line) for line in command.out.read_bytes().split(b"\n")[:-1]]

    def write(self, numbers, edition):
        path = self.folder / f"edition-{edition}" / "cases.jsonl"
        path.parent.mkdir(exist_ok=True)
        path.write_text("".join(json.dumps(invented(number, edition).to_dict()) + "\n" for number in numbers))
        return path

    def next_file(self):
        """Half of its cases are stored already, in an earlier edition."""
        self.edition += 1
        start = max(0, len(self.acknowledged) - self.size // 2)
        numbers = range(start, start + self.size)
        return self.write(numbers, self.edition), dict.fromkeys(numbers, self.edition)

    def kill(self, victim, command, ready, longest_delay):
        deadline = time.monotonic() + PATIENCE
        while command.poll() is None and not ready():
            assert time.monotonic() < deadline
            time.sleep(0.01)
        time.sleep(self.random.uniform(0, longest_delay))
        self.figures["kills"] += 1
        self.figures["kills that met a running command"] += command.poll() is None
        if victim == "client":
            command.kill()
        else:
            java = psutil.Process(self.server.status().pid)
            java.kill()
            while self.server.status():
                time.sleep(0.05)

    def audit(self, pending=()):
        """Each case's edition. It is the acknowledged one, or one of the `pending` loads'."""
        with casegraph.connect(self.home) as base:
            cases = list(base.cases())
            assert base.cypher(HISTORY_OUT_OF_STEP) == []
            assert base.gateway.read("cases/orphans", named=1) == []
        editions = {int(case.id): int(case.lessons) for case in cases}
        assert len(editions) == len(cases) and editions.keys() >= self.acknowledged.keys()
        for case in cases:
            number = int(case.id)
            assert case.digest() == invented(number, editions[number]).digest(), case
            assert editions[number] in [load.get(number) for load in (self.acknowledged, *pending)]
        self.figures["cases audited"] += len(cases)
        return editions

    def repeat_load(self, path, pending):
        stored = sum(pending.get(number) == edition for number, edition in self.audit([pending]).items())
        self.figures["loads left part done"] += 0 < stored < len(pending)
        (report,) = self.finish(self.spawn("load", path))
        assert (report["unchanged"], report["new"] + report["changed"]) == (stored, len(pending) - stored)
        self.acknowledged |= pending
        assert self.audit() == self.acknowledged

    def first_start_round(self, victim):
        path, pending = self.next_file()
        command = self.spawn("load", path)
        self.kill(
            victim, command, self.server.status if victim == "neo4j" else self.server.layout.first_start.exists, 6
        )
        self.finish(command, may_fail=True)
        self.finish(self.spawn("load", path))
        self.acknowledged |= pending
        assert self.audit() == self.acknowledged

    def load_round(self, victim):
        path, pending = self.next_file()
        with casegraph.connect(self.home) as base:
            stamp = base.gateway.state().stamp
            command = self.spawn("load", path)
            self.kill(victim, command, lambda: base.gateway.state().stamp != stamp, 0.15)
        if victim == "neo4j":
            self.server.start()  # The command may find it again, or give up.
        if self.finish(command, may_fail=True):
            self.acknowledged |= pending
        with casegraph.connect(self.home) as base:  # Waits for a commit that the dead client had under way.
            base.gateway.writing(lambda transaction: None, alters_base=False)
        self.repeat_load(path, pending)

    def retrieval_round(self, victim, targets=230):
        path = self.write(range(1_000_001, 1_000_001 + 2 * targets, 2), 0)
        arguments = "retrieve", path, "--top", 3, "--method", "gc-equations"
        command = self.spawn(*arguments)
        self.kill(victim, command, lambda: command.out.stat().st_size, 0.3)
        if victim == "neo4j":
            self.server.start()
        printed = self.finish(command, may_fail=True)
        self.figures["retrievals left part done"] += len(printed) < targets
        self.audit_runs(printed)
        printed = self.finish(self.spawn(*arguments))
        assert len(printed) == targets
        self.audit_runs(printed)
        assert self.audit() == self.acknowledged

    def audit_runs(self, printed):
        with casegraph.connect(self.home) as base:
            runs = {row["id"] for row in base.cypher("MATCH (run:Run)-[:FOR]->(:Target) RETURN run.id AS id")}
            assert base.cypher(
                "MATCH (t:Target:Case) WHERE toInteger(t.id) > 1000000 RETURN DISTINCT "
                "COUNT { (t)-[:HAS_ATTRIBUTE]->() } AS attributes, COUNT { (t)-[:SIMILAR_TO]->() } AS matches"
            ) in ([], [{"attributes": 30, "matches": 3}])
        assert runs >= {result["run"] for result in printed}
        self.count_whole(printed)

    def count_whole(self, results):
        for result in results:
            for match in result["matches"]:
                require_whole(match)
            self.figures.update({"results audited": 1, "matches audited": len(result["matches"])})

    def concurrent_run(self):
        """Four commands load overlapping files, while a command and two threads retrieve and one thread backs up."""
        start = len(self.acknowledged) - self.size // 2
        loads = []
        for place in range(4):
            self.edition += 1
            numbers = list(range(start + place * self.size // 4, start + place * self.size // 4 + self.size))
            self.random.shuffle(numbers)
            loads.append((self.write(numbers, self.edition), dict.fromkeys(numbers, self.edition)))
        commands = [self.spawn("load", path) for path, _ in loads]

        def while_loading(step):
            done = [step()]
            while any(command.poll() is None for command in commands):
                done.append(step())
            return done

        def through_the_api(number, method):
            with casegraph.connect(self.home) as base:
                return while_loading(lambda: base.retrieve(invented(number, 0), top=100, method=method).to_dict())

        def through_the_command():
            return while_loading(lambda: self.finish(self.spawn("retrieve", "1", "--top", 100))[0])

        def back_up():
            with casegraph.connect(self.home) as base:
                stamp = base.gateway.state().stamp
                while base.gateway.state().stamp == stamp and any(command.poll() is None for command in commands):
                    time.sleep(0.05)
                return base.backup(self.folder / "meanwhile.gz")

        with ThreadPoolExecutor(4) as threads:
            readers = [
                threads.submit(through_the_api, 900_001, "gc-equations"),
                threads.submit(through_the_api, 900_002, "cascade-mean"),
                threads.submit(through_the_command),
            ]
            backup = threads.submit(back_up)
        reports = [self.finish(command)[0] for command in commands]
        for reader in readers:
            self.count_whole(reader.result())
        loaded = set().union(*(pending for _, pending in loads))
        assert [report["new"] + report["changed"] for report in reports] == [self.size] * 4
        assert sum(report["new"] for report in reports) == len(loaded - self.acknowledged.keys())
        self.acknowledged = {number: edition for number, edition in self.acknowledged.items() if number not in loaded}
        self.acknowledged = self.audit([pending for _, pending in loads])
        assert self.acknowledged.keys() >= loaded
        self.figures["cases loaded at once"] += 4 * self.size
        return self.folder / "meanwhile.gz", backup.result()

    def require_no_password_shown(self):
        password = self.server.layout.password.read_bytes().strip()
        logs = list((self.server.layout.folder / "logs").iterdir())
        assert logs and len(password) > 8
        for path in self.outputs + logs:
            with suppress(FileNotFoundError):
                assert password not in path.read_bytes(), path
