"""How fast the workbench's pages answer, alone and to 20 clients at once.

    python benchmarks/workbench.py FOLDER [--home BASE]

FOLDER holds accidents, such as GISIS exports. They are loaded into a throwaway base, or into BASE, which is kept.
"""

import argparse
import html
import os
import random
import re
import statistics
import subprocess
import sys
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import requests

import casegraph
from casegraph.graph.server import ManagedServer

ROUNDS, CLIENTS, ROUNDS_OF_A_CLIENT = 20, 20, 2
SECONDS_TO_TYPE = 2
SHIPS = ("Tanker", "Bulk carrier", "Container ship", "Ferry", "Trawler", "Tug")
EVENTS = ("on fire", "aground", "in a collision", "taking on water", "listing")
WORDS = ("engine room fire", "anchor", "typhoon", "lifeboat", "fog collision", "pilot")


class Client:
    def __init__(self, url, keys, seed):
        self.url, self.keys, self.random = url, keys, random.Random(seed)
        self.session = requests.Session()
        self.session.trust_env = False
        self.times, self.failures = defaultdict(list), Counter()

    def visit(self, name, path, form=None, **query):
        """A form's time includes the page that it leads to."""
        started = time.perf_counter()
        response = self.session.request(
            "POST" if form else "GET", self.url + path, params=query, data=form, timeout=120
        )
        self.times[name].append(1000 * (time.perf_counter() - started))
        if response.status_code != 200:
            self.failures[f"{name}: {response.status_code}"] += 1
        found = re.search(r'name="original" value="([^"]*)"', response.text)
        return {"original": html.unescape(found[1]) if found else ""}, response

    def round(self):
        pick = self.random.choice
        self.visit("Start page", "")
        self.visit("Blank form", "describe")
        text = f"{pick(SHIPS)} {pick(EVENTS)}, {self.random.randrange(5, 40)} crew, {self.random.randrange(10**9)}"
        form, answer = self.visit("Pasted text to answer", "ask/text", {"text": text})
        self.visit("Changed value to answer", "ask", form | {"fact:vulnerable/Vessel/Year built": "1995"}, update=1)
        self.visit("Target page", answer.url.removeprefix(self.url))
        self.visit("All cases, with map", "cases")
        self.visit("Search by words", "cases", words=pick(WORDS))
        self.visit("Search by filters", "cases", ship_type=pick(SHIPS), scenario="Vessel Fire", since="2005")
        self.visit("Case page", "case", key=pick(self.keys))
        self.visit("Comparison", "compare", first=pick(self.keys), second=pick(self.keys))
        for path in ("drafts", "causes", "history"):
            self.visit(path.title(), path)
        return self.visit("Edit form", "edit", key=pick(self.keys))[0]

    def narrow(self, ship):
        form, _ = self.visit("Pasted text to answer", "ask/text", {"text": f"{ship} aground"})
        unseen = f"Ship type={ship}; date>{self.random.randrange(1900, 1990)}"
        self.visit("First answer in a new filter", "ask", form | {"where": unseen}, update=1)

    def change(self, form):
        self.visit("Saved edit to case page", "edit", form | {"fact:lessons": f"Lesson {self.random.random()}"})
        time.sleep(SECONDS_TO_TYPE)
        self.visit("First answer after an edit", "ask/text", {"text": "Tanker on fire"})


@contextmanager
def serving(home):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
    environment |= {"CASEGRAPH_HOME": str(home), "CASEGRAPH_TOKEN": ""}
    command = [sys.executable, "-m", "casegraph", "serve", "--port", "0"]
    started = time.perf_counter()
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            url = next(found[0] for line in server.stderr if (found := re.search(r"http://\S+", line)))
            print(f"Ready in {time.perf_counter() - started:.1f} s")
            threading.Thread(target=sys.stderr.writelines, args=[server.stderr], daemon=True).start()
            yield url, psutil.Process(server.pid)
        finally:
            server.terminate()


def measure(folder, home):
    cases = casegraph.read(folder, skip_invalid=True)
    with casegraph.connect(home) as base:
        base.load(cases)
    keys = [case.key for case in cases if case.kind == "accident"]
    print(f"{len(keys):,} accidents, {os.cpu_count()} cores, load average {psutil.getloadavg()[0]:.1f}")
    with serving(home) as (url, process):
        alone, used = Client(url, keys, time.time()), sum(process.cpu_times()[:2])
        forms = [alone.round() for _ in range(ROUNDS)]
        used = (sum(process.cpu_times()[:2]) - used) / sum(map(len, alone.times.values()))
        for form, ship in zip(forms, SHIPS[:5], strict=False):
            alone.change(form)
            alone.narrow(ship)
        print(f"{'Milliseconds':28}{'first':>8}{'median':>8}{'slowest':>8}")
        for name, times in alone.times.items():
            print(f"{name:28}{times[0]:8.0f}{statistics.median(times):8.0f}{max(times):8.0f}")
        print(f"The workbench's own CPU time: {1000 * used:.0f} ms a page")

        def work(client):
            for _ in range(ROUNDS_OF_A_CLIENT):
                form = client.round()
            client.change(form)

        clients = [Client(url, keys[index::CLIENTS], f"{time.time()} {index}") for index in range(CLIENTS)]
        started = time.perf_counter()
        with ThreadPoolExecutor(CLIENTS) as pool:
            list(pool.map(work, clients))
        times = [each for client in clients for own in client.times.values() for each in own]
        failures = sum((client.failures for client in clients), alone.failures)
        print(
            f"{CLIENTS} clients: {len(times)} pages in {time.perf_counter() - started:.0f} s, "
            f"median {statistics.median(times):.0f} ms, errors: {dict(failures) or 'none'}"
        )
    return bool(failures)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--home", type=Path)
    arguments = parser.parse_args()
    if arguments.home:
        return measure(arguments.folder, arguments.home)
    with TemporaryDirectory() as home:
        try:
            return measure(arguments.folder, Path(home))
        finally:
            ManagedServer(Path(home)).stop()


if __name__ == "__main__":
    sys.exit(main())
