"""Time casegraph beside its peers, and print a Markdown table. docs/measurements.md says how to run it."""

import argparse
import os
import platform
from importlib import import_module

from timing import HEADER

PARTS = ("engine", "database")
FURTHER_PARTS = ("prose", "tracks", "growth", "capacity")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"from {', '.join(PARTS + FURTHER_PARTS)}; by default the first two")
    parser.add_argument("--scale", type=float, default=1, help="a share of the full sizes, for a quick run")
    arguments = parser.parse_args()
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n\n{HEADER}", flush=True)
    for part in arguments.parts or PARTS:
        for row in import_module(part).rows(arguments.scale):
            print(row, flush=True)


if __name__ == "__main__":
    main()
