"""The base that the scripts for real files run on, and the texts that they ask about. The texts are invented."""

import argparse
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import casegraph
from casegraph.files import EXAMPLES
from casegraph.graph.server import ManagedServer

SITREP = """SAR SITREP ONE
A. MV TIN WHISTLE / MALTA
B. 49-52N 006-27W
C. AGROUND ON ROCKS, TAKING WATER IN NO 1 HOLD
D. 14
E. HELICOPTER EVACUATION AND PUMPS
G. GENERAL CARGO, 2,900 GT, 89 M, CARGO TIMBER
H. WIND SW 8, SEA 5 M, VIS POOR
N. NO POLLUTION SEEN SO FAR. NO INJURIES.
"""


def forecast(points: int) -> str:
    """From the Philippine Sea to the Pearl River."""
    steps = (step / (points - 1) for step in range(points))
    return "Typhoon\n" + "\n".join(f"{17 + 5 * s:.2f}N {127 - 14 * s:.2f}E {58 - 13 * s:.0f} m/s" for s in steps)


def environment(home: Path) -> dict[str, str]:
    """Points a command at the base in `home`."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
    return inherited | {"CASEGRAPH_HOME": str(home), "CASEGRAPH_TOKEN": ""}


def parser(description: str) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    made.add_argument("paths", nargs="*", type=Path, help="files to load; a kind that the base lacks gets the examples")
    made.add_argument("--home", type=Path, help="a base to use and keep; it is left with runs and a few edited cases")
    return made


@contextmanager
def loaded_base(paths: list[Path], home: Path | None) -> Iterator[casegraph.Base]:
    with ExitStack() as stack:
        if home is None:
            home = Path(stack.enter_context(TemporaryDirectory()))
            stack.callback(ManagedServer(home).stop)
        base = stack.enter_context(casegraph.connect(home))
        if paths:
            base.load_files(*paths)
        for kind, examples in (("accident", "accidents.jsonl"), ("typhoon", "typhoons-2014-2024.csv")):
            if not base.count(kind):
                base.load_files(EXAMPLES / examples)
        base.prepare()
        print(f"{base.count('accident'):,} accidents and {base.count('typhoon'):,} typhoons", flush=True)
        yield base
