"""Loading files without reading again those that the base already holds as they are.

A receipt in the cache folder says which cases a file gave, read in which way, and what the base then held for them.
It counts only while all of that still holds, so receipts may be lost, or shared between bases.
"""

import hashlib
import json
import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import fields
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Unpack

from casegraph.base import loading
from casegraph.files import read_options
from casegraph.graph.errors import CasegraphError, Problem
from casegraph.graph.model.cases import Cases
from casegraph.graph.settings import Settings
from casegraph.graph.store import terms
from casegraph.graph.store.gateway import Gateway
from casegraph.graph.store.history.loading import LoadReport
from casegraph.graph.support.garbage import collecting_rarely
from casegraph.graph.support.new_files import new_file
from casegraph.graph.support.progress import Progress
from casegraph.graph.vocabulary import Vocabulary
from casegraph.loaders.context import InputFile, ReadKeywords, ReadOptions
from casegraph.loaders.reading import find_files, read_paths


@collecting_rarely()
def load_files(
    gateway: Gateway,
    paths: Sequence[Path],
    replace: bool = False,
    dry_run: bool = False,
    progress: Progress | None = None,
    **keywords: Unpack[ReadKeywords],
) -> tuple[LoadReport, Cases]:
    """What the load did, and the cases that it had to read. `progress` counts the files, and then the cases."""
    known = terms.stored_vocabulary(gateway)[0]
    options = read_options(**keywords | {"vocabulary": known})
    problems: list[Problem] = []
    notices: list[Problem] = []
    found = find_files(paths, problems, notices)
    receipts = _Receipts(gateway, found, options)
    skipped = {} if replace or dry_run or problems else receipts.valid()
    skipped_keys = {key for keys in skipped.values() for key in keys}

    read = read_paths([path for path in found if path not in skipped] if skipped else paths, options, progress)
    vocabulary = known.extended(read.vocabulary) if read.vocabulary else known
    if skipped and (vocabulary != known or any(case.key in skipped_keys for case in read.cases)):
        skipped, skipped_keys, read = {}, set(), read_paths(paths, options, progress)  # What changed bears on the rest.
    if skipped:
        message = f"not read again: {len(skipped):,} of {len(found):,} files, which the base holds as they are"
        read.notices[:0] = [*notices, Problem(message)]

    for notice in read.notices:
        logging.getLogger("casegraph").warning(notice)
    cases = Cases(read.cases, read.vocabulary, read.notices, read.exported)
    report = loading.load(gateway, known, cases, replace, dry_run, progress) if cases or not skipped else LoadReport()
    if read.keys and not (dry_run or report.kept):
        receipts.write(read.keys, terms.stored_vocabulary(gateway)[0])
    report.unchanged += len(skipped_keys)
    return report, cases


class _Receipts:
    def __init__(self, gateway: Gateway, paths: list[Path], options: ReadOptions) -> None:
        self._gateway, self._settings, self._vocabulary = gateway, Settings.from_environment(), options.vocabulary
        # Taken before the reading, so that a file which changes meanwhile is read again.
        self._contents = {path: _content(path) for path in paths}
        chosen = (getattr(options, option.name) for option in fields(options) if option.name != "vocabulary")
        self._manner = [_content(value) if isinstance(value, Path) else value for value in chosen]
        self._manner += [_reader(), self._settings.model_url, self._settings.model_name]

    def valid(self) -> dict[Path, list[str]]:
        """The files that need no reading, with their cases' keys."""
        receipts: dict[Path, tuple[str, list[str]]] = {}
        for path in self._contents:
            with suppress(OSError, ValueError):
                seal, keys = json.loads(self._place(path).read_bytes())
                receipts[path] = seal, keys
        seals = self._seals({path: keys for path, (_, keys) in receipts.items()}, self._vocabulary)
        return {path: keys for path, (seal, keys) in receipts.items() if seals.get(path) == seal}

    def write(self, keys: dict[Path, list[str]], vocabulary: Vocabulary) -> None:
        for path, seal in self._seals(keys, vocabulary).items():
            with suppress(OSError, CasegraphError):  # Without a receipt, the file is only read again.
                self._place(path).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                with new_file(self._place(path), overwrite=True) as receipt:
                    receipt.write(json.dumps([seal, keys[path]]).encode())

    def _seals(self, keys: dict[Path, list[str]], vocabulary: Vocabulary) -> dict[Path, str]:
        """A hash of all that must stay the same, for each file whose cases are all in the base."""
        wanted = list({key for own in keys.values() for key in own})
        rows = self._gateway.read("cases/look_up_cases", keys=wanted)[0]["cases"] if wanted else []
        held = {key: digest for key, _, digest in rows}
        manner = _hash([*self._manner, vocabulary.model_dump_json()])
        return {
            path: _hash([manner, self._contents[path], *(held[key] for key in own)])
            for path, own in keys.items()
            if own and self._contents.get(path) and all(key in held for key in own)
        }

    def _place(self, path: Path) -> Path:
        return self._settings.cache / "loaded" / _hash([self._settings.home, path.resolve()])


def _content(path: Path) -> str | None:
    with suppress(OSError):
        return InputFile(path).sha256
    return None


@cache
def _reader() -> str:
    """A hash of the code and the word lists that turn a file into cases."""
    folders = (Path(str(files(f"casegraph.{package}"))) for package in ("loaders", "graph"))
    paths = sorted(path for folder in folders for path in folder.rglob("*.*") if path.suffix != ".pyc")
    return _hash(map(_content, paths))


def _hash(parts: Iterable[object]) -> str:
    return hashlib.sha256(ascii(list(parts)).encode()).hexdigest()[:32]
