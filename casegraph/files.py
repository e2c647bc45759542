"""Cases from files and typed text, and back to JSON Lines. No database is involved."""

import json
import logging
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from casegraph.graph.errors import InputError
from casegraph.graph.model.case import Case, problems_in
from casegraph.graph.model.cases import Cases
from casegraph.graph.settings import Settings
from casegraph.graph.support.garbage import collecting_rarely
from casegraph.graph.support.progress import Progress
from casegraph.graph.vocabulary import Vocabulary
from casegraph.loaders.context import ReadOptions, Records
from casegraph.loaders.reading import read_paths

if TYPE_CHECKING:
    import pandas

EXAMPLES = Path(__file__).with_name("examples")

log = logging.getLogger("casegraph")


@collecting_rarely()
def read(*paths: "str | PathLike[str] | pandas.DataFrame", progress: Progress | None = None, **options: Any) -> Cases:
    """The cases in files, folders and DataFrames. Keyword options are the fields of `ReadOptions`.

    Raises `InputError` with every problem found. Notices are logged, and kept with the cases.
    """
    reading = read_paths(list(map(_source, paths)), read_options(**options), progress)
    for notice in reading.notices:
        log.warning("%s", notice)
    return Cases(reading.cases, reading.vocabulary, reading.notices)


def _source(given: object) -> Path | Records:
    if isinstance(given, str | PathLike):
        return Path(given)
    from casegraph.interchange.frames import frame_records

    return frame_records(given)


def read_text(text: str, id: str | None = None, **options: Any) -> Case:
    """A few typed sentences as a target. Without an `id`, it gets one from its words."""
    from casegraph.loaders.reports import case_from_text

    target = case_from_text(text, read_options(**options))
    try:
        return target if id is None else Case.model_validate(dict(target) | {"id": id})
    except ValidationError as error:
        raise InputError(problems_in(error)) from None


def read_options(**options: Any) -> ReadOptions:
    options |= {name: Path(options[name]) for name in ("mapping", "lexicon") if options.get(name)}
    options.setdefault("thresholds", Settings.from_environment().thresholds)
    return ReadOptions(**options)


def json_lines(cases: Iterable[Case], vocabulary: Vocabulary | None = None) -> Iterator[str]:
    """Lines that `read` turns back into the same cases and vocabulary."""
    if vocabulary:
        yield json.dumps({"vocabulary": vocabulary.model_dump(mode="json", exclude_defaults=True)}, ensure_ascii=False)
    for case in cases:
        fields = case.to_dict()
        fields.setdefault("source", None)  # Left out, it would become the file that holds these lines.
        yield json.dumps(fields, ensure_ascii=False)
