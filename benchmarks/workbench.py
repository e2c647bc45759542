"""How fast the workbench's pages answer, alone and to 20 clients at once.

    python benchmarks/workbench.py [PATH...] [--home BASE]

A row's first figure is that page's first visit after the start.
"""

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
from urllib.parse import parse_qs, urlsplit

import psutil
import requests
from kept_base import SITREP, environment, forecast, loaded_base, parser

import casegraph
from casegraph.graph.server import open_driver

ROUNDS, CHANGES, CLIENTS = 10, 4, 20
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
        _, answer = self.visit("SITREP to answer", "ask/text", {"text": SITREP})
        key = parse_qs(urlsplit(answer.url).query)["key"][0]
        self.visit("Later report to answer", "ask/later", {"later": f"Now {pick(EVENTS)}, 2 injured"}, key=key)
        self.visit("Briefing", "briefing", key=key)
        self.visit("Forecast to answer", "ask/text", {"text": forecast(self.random.randrange(4, 12))})
        self.visit("All cases, with map", "cases")
        self.visit("Search by words", "cases", words=pick(WORDS))
        self.visit("Search by filters", "cases", ship_type=pick(SHIPS), scenario="Vessel Fire", since="2005")
        self.visit("Case page", "case", key=pick(self.keys))
        self.visit("Comparison", "compare", first=pick(self.keys), second=pick(self.keys))
        for path in ("drafts", "causes", "history", "upload"):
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

    def change_in_cypher(self, address):
        """The edit must show in the search, which reads the engine's copy of the cases."""
        key, name = self.random.choice(self.keys), f"Renamed{self.random.randrange(10**9)}"
        with open_driver(address) as driver:
            query = "MATCH (c:Case {key: $key}) SET c.name = $name"
            driver.execute_query(query, key=key, name=name, database_=address.database)
        self.visit("Case page after a Cypher edit", "case", key=key)
        self.visit("Answer after a Cypher edit", "ask/text", {"text": "Tanker on fire"})
        if f">{name}</a>" not in self.visit("Search after a Cypher edit", "cases", words=name)[1].text:
            self.failures["an edit in Cypher did not show"] += 1


@contextmanager
def serving(home):
    command = [sys.executable, "-m", "casegraph", "serve", "--port", "0"]
    started = time.perf_counter()
    with subprocess.Popen(command, env=environment(home), stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            url = next(found[0] for line in server.stderr if (found := re.search(r"http://\S+", line)))
            print(f"Ready in {time.perf_counter() - started:.1f} s")
            threading.Thread(target=sys.stderr.writelines, args=[server.stderr], daemon=True).start()
            yield url, psutil.Process(server.pid)
        finally:
            server.terminate()


def measure(base):
    keys = [case.key for case in base.search(casegraph.Search(kind="accident", size=200)).cases]
    print(f"{os.cpu_count()} cores, load average {psutil.getloadavg()[0]:.1f}")
    with serving(base.home) as (url, process):
        alone, used = Client(url, keys, time.time()), sum(process.cpu_times()[:2])
        forms = [alone.round() for _ in range(ROUNDS)]
        used = (sum(process.cpu_times()[:2]) - used) / sum(map(len, alone.times.values()))
        for form, ship in zip(forms, SHIPS[:CHANGES], strict=False):
            alone.change(form)
            alone.narrow(ship)
            alone.change_in_cypher(base.address)
        print(f"{'Milliseconds':30}{'first':>8}{'median':>8}{'slowest':>8}")
        for name, times in alone.times.items():
            print(f"{name:30}{times[0]:8.0f}{statistics.median(times):8.0f}{max(times):8.0f}")
        print(f"The workbench's own CPU time: {1000 * used:.0f} ms a page")

        def work(client):
            client.change(client.round())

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
    given = parser(__doc__).parse_args()
    with loaded_base(given.paths, given.home) as base:
        return measure(base)


if __name__ == "__main__":
    sys.exit(main())
