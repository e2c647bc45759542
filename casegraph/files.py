"""Cases from files and typed text, and back to JSON Lines. No database is involved."""

import json
import logging
import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from pydantic import ValidationError

from casegraph.graph.errors import InputError
from casegraph.graph.model.case import Case, problems_in
from casegraph.graph.model.cases import Cases, Exported
from casegraph.graph.results.answers import Stretch
from casegraph.graph.settings import Settings
from casegraph.graph.support.garbage import collecting_rarely
from casegraph.graph.support.progress import Progress
from casegraph.graph.vocabulary import Vocabulary
from casegraph.loaders.context import InputFile, ReadKeywords, ReadOptions, Records
from casegraph.loaders.json_cases import AS_LOADED

if TYPE_CHECKING:
    import pandas

EXAMPLES = Path(__file__).with_name("examples")

log = logging.getLogger("casegraph")


class Told(NamedTuple):
    """A target and, if it was read from a first report, that text cut where it was understood."""

    target: Case
    understood: list[Stretch] | None = None


@collecting_rarely()
def read(
    *paths: "str | PathLike[str] | pandas.DataFrame", progress: Progress | None = None, **options: Unpack[ReadKeywords]
) -> Cases:
    """The cases in files, folders and DataFrames. Keyword options are the fields of `ReadOptions`.

    Raises `InputError` with every problem found. Notices are logged, and kept with the cases.
    """
    from casegraph.loaders.reading import read_paths

    reading = read_paths(list(map(_source, paths)), read_options(**options), progress)
    for notice in reading.notices:
        log.warning(notice)
    return Cases(reading.cases, reading.vocabulary, reading.notices, reading.exported)


def _source(given: object) -> Path | Records:
    if isinstance(given, str | PathLike):
        return Path(given)
    from casegraph.interchange.frames import frame_records

    return frame_records(given)


def read_text(text: str, id: str | None = None, **options: Unpack[ReadKeywords]) -> Case:
    """A few typed sentences as a target. Without an `id` it is a new incident, even if the words are not new."""
    from casegraph.loaders.reports import case_from_text

    return _named(case_from_text(text, read_options(**options)), id)


def read_told(text: str, id: str | None = None, **options: Unpack[ReadKeywords]) -> Told:
    """The same, with what each part of the text was read as.

    >>> [(part.text, part.meaning) for part in read_told("Tug now aground").understood]
    [('Tug', 'Ship type: Tug'), (' now ', None), ('aground', 'Grounding')]
    """
    from casegraph.loaders.reports.understood import read_typed
    from casegraph.views.marking import marked_report

    target, marks = read_typed(text := text.strip(), read_options(**options))
    return Told(_named(target, id), marked_report(target.summary or text, marks))


def _named(target: Case, id: str | None) -> Case:
    if id is None:
        return target.model_copy(update={"id": f"text-{secrets.token_hex(5)}"})
    try:
        return Case.model_validate(dict(target) | {"id": id})
    except ValidationError as error:
        raise InputError(problems_in(error)) from None


def as_first_report(path: Path, cases: Sequence[Case], **options: Unpack[ReadKeywords]) -> Told | None:
    """A short text file that is asked about tells of an emergency under way, so it is read as if it were typed.

    `cases` are what `read` makes of it, which takes it for a finished report. The target keeps that id and source.
    """
    from casegraph.loaders.parsing.text import read_text as text_of
    from casegraph.loaders.reports.drafts import FULL_REPORT

    if path.suffix.lower() != ".txt" or any(case.status != "draft" for case in cases):
        return None
    text = text_of(InputFile(path, read_options(**options)))
    if len(text.encode()) >= FULL_REPORT or not any(map(str.isalpha, text)):
        return None
    target, understood = read_told(text, **options)
    kept = {name: getattr(case, name) for case in cases for name in ("id", "source", "invented")}
    return Told(target.model_copy(update=kept), understood)


def read_options(**options: Any) -> ReadOptions:
    options |= {name: Path(options[name]) for name in ("mapping", "lexicon") if _is_path(options.get(name))}
    if "thresholds" not in options:
        options["thresholds"] = Settings.from_environment().thresholds
    return ReadOptions(**options)


def _is_path(given: object) -> bool:
    return bool(given) and isinstance(given, str | PathLike)


def json_lines(cases: Iterable[Case | tuple[Case, Exported]], vocabulary: Vocabulary | None = None) -> Iterator[str]:
    """Lines that `read` turns back into the same cases and vocabulary. A corrected case says what its source said."""
    if vocabulary:
        yield json.dumps({"vocabulary": vocabulary.model_dump(mode="json", exclude_defaults=True)}, ensure_ascii=False)
    carried = cases.exported if isinstance(cases, Cases) else {}
    for given in cases:
        case, exported = (given, carried.get(given.key)) if isinstance(given, Case) else given
        fields = _fields(case)
        if exported and not exported.digest:
            fields[AS_LOADED] = exported.loaded and _fields(exported.loaded)
        yield json.dumps(fields, ensure_ascii=False)


def with_origins(cases: Sequence[Case], records: Sequence[Mapping[str, Any]]) -> Cases:
    """Cases that were built from an export's lines, with what the lines say that their sources gave."""
    exported = {}
    for case, record in zip(cases, records, strict=True):
        try:
            if AS_LOADED in record:
                original = record[AS_LOADED]
                exported[case.key] = Exported(None if original is None else Case.model_validate(original))
        except ValidationError as error:
            raise InputError(problems_in(error, "", f"case {case.id}, {AS_LOADED}")) from None
    return Cases(cases, exported=exported)


def _fields(case: Case) -> dict[str, Any]:
    fields = case.to_dict()
    fields.setdefault("source", None)  # Left out, it would become the file that holds these lines.
    return fields
