"""Score the report reader on a folder of reports against a file of labels.

    python benchmarks/report_accuracy.py FOLDER LABELS.json [--ignore SCENARIO ...]

The labels map each file's name to its `date`, `vessel` (or null), `dead_or_missing` and `scenarios`. Scenarios under
a report's `unsure`, and those ignored, are not scored. Prints one JSON object; each miss goes to standard error.
"""

import argparse
import json
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

from casegraph.graph.model.case import Case
from casegraph.graph.model.values import midpoint
from casegraph.loaders.context import InputFile
from casegraph.loaders.reports import read_report

UNLABELLED = ["Listing", "Person Overboard", "Abandon Ship", "Total Loss", "Occupational Accident", "Other"]


def particulars(case: Case) -> dict[str, Any]:
    values = {name: value for member in case.objects for name, value in member.attributes.items()}
    toll = sum(midpoint(values.get(name, 0)) or 0 for name in ("Number of deaths", "Number of missing"))
    return {"date": case.date and case.date[:10], "vessel": case.name, "dead_or_missing": toll}


def score(folder: Path, labels: dict[str, dict[str, Any]], ignored: list[str]) -> dict[str, Any]:
    right = Counter(date=0, vessel=0, dead_or_missing=0)
    hits = misses = 0
    slowest = 0.0
    for name, label in labels.items():
        start = time.perf_counter()
        cases = read_report(InputFile(folder / name))
        slowest = max(slowest, time.perf_counter() - start)
        for fact, found in (particulars(cases[0]) if cases else {}).items():
            if found == label[fact] or str(found).casefold() == str(label[fact]).casefold():
                right[fact] += 1
            else:
                print(f"{name}: {fact} is {label[fact]}, not {found}", file=sys.stderr)
        unscored = {*ignored, *label.get("unsure", [])}
        said = {scenario.type for case in cases for scenario in case.scenarios} - unscored
        true = set(label["scenarios"]) - unscored
        hits, misses = hits + len(said & true), misses + len(said ^ true)
        for scenario in sorted(said ^ true):
            print(f"{name}: {scenario} was {'missed' if scenario in true else 'found wrongly'}", file=sys.stderr)
    f1 = 2 * hits / max(1, 2 * hits + misses)
    return {"reports": len(labels), "scenario_f1": round(f1, 3), **right, "slowest_seconds": round(slowest, 2)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--ignore", nargs="*", default=UNLABELLED, metavar="SCENARIO")
    arguments = parser.parse_args()
    print(json.dumps(score(arguments.folder, json.loads(arguments.labels.read_bytes()), arguments.ignore)))
