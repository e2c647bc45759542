"""Time each feature through the command, Python and HTTP, on a small input and a large one.

    python benchmarks/breadth.py [PATH...] [--home BASE] [--report FILE] [--table FILE] [--long]

A command is timed once, from start to exit. The others are the median of up to five calls after a first.
"""

import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from fastapi.testclient import TestClient
from kept_base import SITREP, environment, forecast, loaded_base, parser
from timing import duration, in_turns, seconds

import casegraph
from casegraph.files import EXAMPLES, read_options
from casegraph.loaders.tables import suggest_mapping
from casegraph.views.briefing import briefing
from casegraph.web.app import create_app

TEXT = "Tanker on fire after a collision in fog, 22 crew"
LATER = "Now listing 15 degrees, oil sheen seen, 2 injured"
CALLS, ENOUGH_SECONDS = 5, 2


class Feature(NamedTuple):
    name: str
    arguments: list[object] | None
    function: Callable[[], object] | None
    request: Callable[[], object] | None = None


def asking(base: casegraph.Base, http: TestClient, folder: Path) -> Iterator[Feature]:
    def typed(name: str, text: str, **options: str) -> Feature:
        return Feature(
            name,
            ["retrieve", "--text", text, *(f"--{option}={value}" for option, value in options.items())],
            lambda: base.retrieve(base.incident(text), **options),
            lambda: http.post("/api/retrieve", json={"text": text, **options}),
        )

    yield typed("A typed sentence", TEXT)
    yield typed("A SITREP", SITREP)
    yield typed(f"A text of {len(SITREP) * 40:,} characters", SITREP * 40)
    yield typed("A sentence, by `cascade-paper`", TEXT, method="cascade-paper")
    for points in (5, 50):
        yield typed(f"A forecast of {points} points", forecast(points))
    for earlier in (1, 20):
        id = base.retrieve(base.incident(SITREP)).target
        for _ in range(earlier - 1):
            base.retrieve(base.incident(LATER, id), update=True)
        yield Feature(
            f"A later report, after {earlier}",
            ["retrieve", "--text", LATER, "--id", id],
            lambda id=id: base.retrieve(base.incident(LATER, id), update=True),
            partial(http.post, "/api/retrieve", json={"text": LATER, "id": id}),
        )
    for name, text in (("An accident's briefing", SITREP), ("A storm's briefing, with its map", forecast(50))):
        told = base.incident(text)
        result = base.retrieve(told)
        yield Feature(
            name,
            ["retrieve", "--text", text, "--report", folder / "briefing.html"],
            partial(briefing, [(told.target, result)], base.vocabulary),
            partial(http.get, "/briefing", params={"key": told.target.key}),
        )


def looking(base: casegraph.Base, http: TestClient) -> Iterator[Feature]:
    def saved(name: str, query: str, path: str, **given: str) -> Feature:
        arguments = ["cypher", query, *(f"--param={key}={value}" for key, value in given.items())]
        return Feature(name, arguments, partial(base.cypher, query, given), partial(http.get, path, params=given))

    yield saved("Factors of groundings", "factors", "/api/factors", scenario="Grounding")
    yield saved("Factors by scenario", "factors-by-scenario", "/causes")
    yield saved("Findings", "findings", "/api/findings", words="lookout")
    for name, words in (("a rare word", "liquefaction"), ("common words", "vessel port crew")):
        request = partial(http.get, "/api/cases", params={"words": words})
        arguments = ["cypher", "search", f"--param=words={words}"]
        yield Feature(f"Search for {name}", arguments, partial(base.search, words), request)
    for kind in ("accident", "typhoon"):
        yield Feature(f"The map of all {kind}s", None, None, partial(http.get, "/cases", params={"kind": kind}))
    first, second = (case.key for case in base.search().cases[:2])
    request = partial(http.get, "/api/compare", params={"first": first, "second": second})
    yield Feature("Compare", ["compare", first, second], partial(base.compare, first, second), request)
    request = partial(http.get, f"/api/history/{first}")
    yield Feature("A case's history", ["history", first], partial(base.history, first), request)
    yield Feature("List the drafts", ["review", "--json"], base.drafts, partial(http.get, "/api/drafts"))


def reading(
    base: casegraph.Base, http: TestClient, folder: Path, reports: list[Path], tables: list[Path]
) -> Iterator[Feature]:
    def upload(route: str, path: Path, **form: object) -> Callable[[], object]:
        return lambda: http.post(route, files={"files": (path.name, path.read_bytes())}, data=form)

    def sized(path: Path) -> str:
        return f"{path.suffix} of {path.stat().st_size / 1000:,.0f} kB"

    for path in reports:
        read = partial(casegraph.read, path)
        yield Feature(f"A draft from {sized(path)}", ["read", path], read, upload("/api/read", path))
    for path in tables:
        suggest = partial(suggest_mapping, path, read_options())
        yield Feature(f"A mapping for {sized(path)}", ["mapping", path], suggest, upload("/api/columns", path))
        (mapping := folder / "mapping.toml").write_text(suggest(), encoding="utf-8")
        options = {"collection": "trial", "skip_invalid": True}
        yield Feature(
            f"A trial load of {sized(path)}",
            ["load", path, "--mapping", mapping, "--dry-run", "--collection=trial", "--skip-invalid"],
            partial(base.load_files, path, mapping=mapping, dry_run=True, **options),
            upload("/api/load?dry_run=true", path, meanings="{}", **options),
        )


def long_jobs(folder: Path) -> Iterator[Feature]:
    for job in (["tune"], ["link", "--full"], ["check"], ["export"], ["evaluate", "--method", "cascade"]):
        yield Feature(f"`{' '.join(job)}`", [*job], None)
    yield Feature("`backup`", ["backup", folder / "base.gz"], None)


def command(home: Path, *arguments: object) -> None:
    call = [sys.executable, "-m", "casegraph", *map(str, arguments)]
    done = subprocess.run(call, env=environment(home), capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(done.stderr)


def usual_seconds(work: Callable[[], object]) -> float:
    """Work that takes seconds is timed only once, as nothing that a first call does would show in it."""
    times = [seconds(work)]
    while len(times) <= CALLS and sum(times) < ENOUGH_SECONDS:
        times.append(seconds(work))
    return statistics.median(times[1:] or times)


def against_imports(home: Path) -> str:
    """The driver imports pandas where that is installed, which makes the ratio look better than it is."""
    imports = partial(subprocess.run, check=True), [[sys.executable, "-c", "import numpy, neo4j, pydantic"]] * CALLS
    whole, bare = in_turns((partial(command, home, "retrieve", "--text"), [TEXT] * CALLS), imports)
    caveat = ", with pandas installed" if find_spec("pandas") else ""
    return f"`retrieve --text` takes {duration(whole)}: {whole / bare:.2f}× the imports' {duration(bare)}{caveat}"


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--report", type=Path, action="append", default=[], help="a long investigation report")
    options.add_argument(
        "--table", type=Path, action="append", default=[], help="a large table, not an export of a known publisher"
    )
    options.add_argument("--long", action="store_true", help="also time the long jobs, such as link and backup")
    given = options.parse_args()
    reports = [EXAMPLES / "reports/tanker-collision.md", *map(Path.resolve, given.report)]
    tables = [EXAMPLES / "typhoons-2014-2024.csv", *map(Path.resolve, given.table)]
    with loaded_base(given.paths, given.home) as base, TemporaryDirectory() as temporary:
        folder = Path(temporary)
        http = TestClient(create_app(base), base_url="http://127.0.0.1")
        http.event_hooks["response"].append(lambda response: response.raise_for_status())
        print(against_imports(base.home))
        print("| Work | Command | Python | HTTP |\n|---|---|---|---|")
        groups = [asking(base, http, folder), looking(base, http), reading(base, http, folder, reports, tables)]
        for name, arguments, *calls in chain(*groups, long_jobs(folder) if given.long else ()):
            whole = arguments and seconds(partial(command, base.home, *arguments))
            times = [whole, *(call and usual_seconds(call) for call in calls)]
            print(f"| {name} | {' | '.join(duration(taken) if taken else '' for taken in times)} |", flush=True)


if __name__ == "__main__":
    main()
