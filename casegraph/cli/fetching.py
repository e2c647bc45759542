"""The command that downloads a published data set, and the web addresses that `load` takes."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from casegraph.cli.console import progress_bar, say, show, write_json
from casegraph.cli.load_reports import prepare_after, report_load
from casegraph.cli.options import Json
from casegraph.cli.sources import connect, read_files
from casegraph.graph.errors import CasegraphError, UsageError
from casegraph.loaders.data_sets import BASINS, DATA_SETS


def fetch(
    source: Annotated[
        str | None,
        Argument(metavar="[SOURCE]", help=f"One of {', '.join(DATA_SETS)}. Leave it out to see what they hold."),
    ] = None,
    basin: Annotated[
        list[str] | None, Option(metavar="CODE", help=f"ibtracs: only this basin ({', '.join(BASINS)}). Repeatable.")
    ] = None,
    mirror: Annotated[
        str | None, Option(metavar="URL", help="A folder on the web that holds copies of the publisher's files.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Download and read it, and store nothing.")] = False,
    json: Json = False,
) -> None:
    """Download an open data set and load it. Repeat it to bring the base up to date; corrections are kept."""
    if source is None:
        _list_data_sets(json)
        return
    basins = [code.upper() for code in basin or []]
    if (data_set := DATA_SETS.get(name := source.lower())) is None:
        raise UsageError(
            f"{source!r} is not one of {', '.join(DATA_SETS)}; `casegraph load` takes any other web address"
        )
    if basins and (name != "ibtracs" or not BASINS.keys() >= set(basins)):
        choices = ", ".join(f"{code} ({sea})" for code, sea in BASINS.items())
        raise UsageError(f"--basin is for ibtracs, and is one of {choices}")
    say(f"{data_set.holds}.\nSource: {data_set.publisher}.\nTerms: {data_set.terms}.")
    if data_set.steps:
        steps = [f"{number}. {step}" for number, step in enumerate(data_set.steps, 1)]
        write_json([{"steps": data_set.steps}]) if json else show("\n".join(["It has to be fetched by hand:", *steps]))
        return

    paths = [_download(address, ends_in_newline=True) for address in data_set.addresses(basins, mirror)]
    with connect() as base:
        # One bad row among a publisher's thousands is reported, and does not hold up the rest.
        cases = read_files(paths, vocabulary=base.vocabulary, skip_invalid=True)
        if not cases or any(case.collection != name for case in cases):
            raise CasegraphError(f"{paths[0]} does not hold what {name} is known to publish. Nothing was stored.")
        with progress_bar("Storing") as progress:
            report = base.load(cases, dry_run=dry_run, progress=progress)
        report_load(report, cases, dry_run, json)
        if not dry_run:
            prepare_after(report, base)


def local_paths(arguments: Sequence[str]) -> list[Path]:
    """Each file or folder as it is, and each web address as its downloaded copy."""
    return [_download(text) if re.match(r"https?://", text, re.IGNORECASE) else Path(text) for text in arguments]


def _download(address: str, ends_in_newline: bool = False) -> Path:
    from casegraph.graph.settings import Settings
    from casegraph.loaders.downloads import download, without_secrets

    say(f"Downloading {without_secrets(address)}")
    with progress_bar("Kilobytes") as progress:
        cache = Settings.from_environment().cache
        return download(address, cache, lambda done, size: progress(done // 1000, size // 1000), ends_in_newline)


def _list_data_sets(json: bool) -> None:
    if json:
        write_json({"source": name, **vars(data_set)} for name, data_set in DATA_SETS.items())
        return
    for name, data_set in DATA_SETS.items():
        show(f"{name:8} {data_set.holds}{' (by hand)' * bool(data_set.steps)}")
