"""Paths to cases: walk the folders, hand each file to its loader, and gather what they report."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from pydantic import ValidationError

from casegraph.graph.errors import InputError, Problem
from casegraph.graph.model.case import Case, problems_in
from casegraph.graph.model.cases import Exported
from casegraph.graph.tracks.ties import is_best_track, tie_summary, with_tracks
from casegraph.graph.vocabulary import Vocabulary
from casegraph.graph.vocabulary.near_misses import NameKind, names_in, near_misses
from casegraph.loaders import json_cases
from casegraph.loaders.context import InputFile, ReadOptions, Records
from casegraph.loaders.parallel import in_parallel
from casegraph.loaders.parsing import grid
from casegraph.loaders.parsing.sheet import Sheet
from casegraph.loaders.parsing.text import read_text
from casegraph.loaders.repeats import Seen, drop_undated_copies, keep_new
from casegraph.loaders.summarising import by_cause, gaps_in

_TRACK_SUFFIXES = (".txt", ".dat")
_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx")


@dataclass
class FilesRead:
    cases: list[Case] = field(default_factory=list)
    notices: list[Problem] = field(default_factory=list)
    vocabulary: Vocabulary | None = None
    """What the files add to the vocabulary."""
    skipped: list[Problem] = field(default_factory=list)
    """Those of the notices that would have stopped the read, had invalid input not been skipped."""
    exported: dict[str, Exported] = field(default_factory=dict)
    """By key, for the cases that come from an export."""
    keys: dict[Path, list[str]] = field(default_factory=dict)
    """By file, those of its cases, if it was read without errors."""


def read_paths(
    paths: Sequence[Path | Records], options: ReadOptions, progress: Callable[[int, int], None] | None = None
) -> FilesRead:
    """The cases in files and folders. `progress` is told how many files are done, of how many."""
    reading, errors = FilesRead(), list[Problem]()
    on_disk = find_files([path for path in paths if not isinstance(path, list)], errors, reading.notices)
    files = [InputFile(path, options) for path in on_disk]
    files += [InputFile(Path("DataFrame"), options, records=table) for table in paths if isinstance(table, list)]
    if extensions := [extension for file in files for extension in _read_vocabularies(file)]:
        reading.vocabulary = Vocabulary().extended(*extensions)
        options = replace(options, vocabulary=options.vocabulary.extended(*extensions))

    placed: dict[int, list[tuple[Case, str]]] = {}
    for at, (file, cases) in in_parallel(partial(_read_reporting, options), files, list(map(_work_in, files))):
        files[at], placed[at], file.options = file, cases, options
        if progress:
            progress(len(placed), len(files))

    first_seen: Seen = {}
    for at, file in enumerate(files):
        with _reporting(file):
            keep_new(file, placed[at], first_seen)
        errors += file.errors
        reading.exported |= file.exported
        reading.notices += by_cause(file.notices)
        reading.keys[file.path] = [] if file.errors else [case.key for case, _ in placed[at]]

    if declared := [entry for file in files for entry in file.declared]:
        reading.vocabulary = (reading.vocabulary or Vocabulary()).extended(Vocabulary(attributes=declared))
    reading.skipped = by_cause(errors)
    if errors and not (options.skip_invalid and first_seen):
        raise InputError(reading.skipped)
    reading.notices += drop_undated_copies(first_seen)
    reading.cases = with_tracks([case for case, _, _ in first_seen.values()])
    reading.notices += tie_summary(reading.cases) if any(map(is_best_track, reading.cases)) else []
    reading.notices += reading.skipped + gaps_in([case for case, file, _ in first_seen.values() if file.holds_table])
    reading.notices += _near_miss_notices(options.vocabulary, first_seen.values())
    return reading


def find_files(paths: Sequence[Path], errors: list[Problem], notices: list[Problem]) -> list[Path]:
    def unreadable(error: OSError) -> None:
        errors.append(Problem(f"cannot be read: {error.strerror}", str(error.filename)))

    found: list[Path] = []
    for path in map(Path, paths):
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long.)
            for member in _walk(path, unreadable):
                if is_supported(member) and member.is_file():
                    found.append(member)
                else:
                    notices.append(Problem(f"left out: {_unsupported(member)}", str(member)))
        elif not os.path.exists(path):  # noqa: PTH110
            errors.append(Problem("no such file or folder", str(path)))
        elif is_supported(path) or path.suffix.lower() == ".toml":
            found.append(path)
        else:
            errors.append(Problem(_unsupported(path), str(path)))
    return list(dict.fromkeys(found))


def _walk(folder: Path, unreadable: Callable[[OSError], None]) -> Iterator[Path]:
    def visible(names: list[str]) -> list[str]:
        return sorted(n for n in names if not n.startswith((".", "~$")) and n.lower() not in _SYSTEM_FILES)

    for parent, folders, names in os.walk(folder, onerror=unreadable):
        folders[:] = visible(folders)
        links = [name for name in folders if Path(parent, name).is_symlink()]
        yield from (Path(parent, name) for name in visible(names) + links)


def is_supported(path: Path) -> bool:
    if path.suffix.lower() in (*json_cases.SUFFIXES, *grid.SUFFIXES, *_TRACK_SUFFIXES):
        return True
    from casegraph.loaders import reports

    return path.suffix.lower() in reports.SUFFIXES


def _unsupported(path: Path) -> str:
    if path.is_dir():
        return "a link to a folder is read only when it is named as a path"
    if path.suffix.lower() == ".toml":
        return "a vocabulary is read only when it is named as a path"
    return "not a kind of file that can be read (JSON, CSV, a workbook, a best track, PDF, Word, HTML or text)"


@contextmanager
def _reporting(file: InputFile) -> Iterator[None]:
    """One file's failure does not hide the problems of the others."""
    try:
        yield
    except InputError as error:
        file.errors += [replace(problem, file=problem.file or str(file.path)) for problem in error.problems]
    except OSError as error:
        file.error(f"cannot be read: {error.strerror or error}")


def _read_vocabularies(file: InputFile) -> Iterator[Vocabulary]:
    suffix = file.path.suffix.lower()
    with _reporting(file):
        if suffix in json_cases.SUFFIXES:
            yield from json_cases.read_vocabularies(file, read_text(file))
        elif suffix == ".toml":
            try:
                yield Vocabulary.from_toml(read_text(file))
            except ValidationError as error:
                file.errors += problems_in(error, str(file.path))
            except (ValueError, RecursionError) as error:
                file.error(f"not valid TOML: {error}")
            except (AttributeError, TypeError):
                file.error('not a vocabulary, whose entries are tables such as [accident."Draught"]')


def _work_in(file: InputFile) -> int:
    """In bytes. JSON is read as fast as another process could send it."""
    if file.records is None and file.path.suffix.lower() not in (*json_cases.SUFFIXES, ".toml"):
        with suppress(OSError):
            return file.path.stat().st_size
    return 0


def _read_reporting(options: ReadOptions, file: InputFile) -> tuple[InputFile, list[tuple[Case, str]]]:
    """The file comes back too, as another process has reported to its own copy."""
    file = replace(file, options=options)
    with _reporting(file):
        return file, _read_file(file)
    return file, []


def _read_file(file: InputFile) -> list[tuple[Case, str]]:
    suffix = file.path.suffix.lower()
    if suffix == ".toml":
        return []
    if suffix in json_cases.SUFFIXES:
        placed = list(json_cases.read_json(file, read_text(file)))
    else:
        is_table = suffix in grid.SUFFIXES or file.records is not None
        cases = _read_table(file) if is_table else _read_document(file)
        placed = [(case, f"row {case.source.row}" if case.source and case.source.row else "") for case in cases]
    if not (placed or file.errors or file.notices):
        file.notice("holds no cases")
    return placed


def _read_table(file: InputFile) -> list[Case]:
    from casegraph.loaders import tracks

    streamed = tracks.read_track_file(file)
    return _read_sheets(file, grid.read_sheets(file)) if streamed is None else streamed


def _read_sheets(file: InputFile, sheets: list[Sheet]) -> list[Case]:
    from casegraph.loaders import agencies, exports, tables, tracks

    file.holds_table = True
    cases: list[Case] = []
    others = []
    for sheet in sheets:
        readings = (
            read(file, sheet) for read in (exports.read_exported, agencies.read_export, tracks.read_track_sheet)
        )
        published = next((found for found in readings if found is not None), None)
        if published is None:
            others.append(sheet)
        cases += published or []
    return cases + tables.read_tables(file, others, beside_others=len(others) < len(sheets))


def _read_document(file: InputFile) -> list[Case]:
    from casegraph.loaders import reports, tables, tracks

    if file.path.suffix.lower() in _TRACK_SUFFIXES:
        text = read_text(file)
        if (storms := tracks.read_track_text(file, text)) is not None:
            return storms
        if tables.is_table(file, text):
            return _read_sheets(file, [grid.split(file, text)])
        if file.path.suffix.lower() not in reports.SUFFIXES:
            raise file.refusal("not a best track from CMA, JMA, HURDAT2 or ATCF")
    return reports.read_report(file)


def _near_miss_notices(vocabulary: Vocabulary, placed: Iterable[tuple[Case, InputFile, str]]) -> list[Problem]:
    first_use: dict[tuple[NameKind, str], tuple[str, str]] = {}
    for case, file, place in placed:
        for name in sorted(names_in(case) - first_use.keys()):
            first_use[name] = str(file.path), place
    return [Problem(str(miss), *first_use[miss.kind, miss.written]) for miss in near_misses(vocabulary, first_use)]
