"""Uploaded files as cases. A client gives a file's name and content, and never a path on this machine."""

import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, field_validator
from starlette.datastructures import UploadFile

from casegraph.base import Base
from casegraph.files import Told, as_first_report, read_options
from casegraph.graph.errors import InputError, Problem
from casegraph.graph.model.case import Kind, Name
from casegraph.graph.model.cases import Cases
from casegraph.graph.support.progress import Progress
from casegraph.graph.vocabulary import Vocabulary
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.reading import read_paths
from casegraph.loaders.tables import describe_table
from casegraph.web.layouts import Layout, Layouts

MOST_FILES = 100
_LONGEST_STEM, _LONGEST_SUFFIX = 53, 10  # Characters of up to four bytes must fit in a name of 255.
_UNFIT_FOR_A_NAME = re.compile(r'[\x00-\x1f<>:"|?*\ud800-\udfff]')
_WINDOWS_DEVICE = re.compile(r"(?i)^(?=(con|prn|aux|nul|com.|lpt.|conin\$|conout\$) *(\.|$))")
_BY_HEADER = TypeAdapter(dict[str, str])
_reading = threading.Lock()  # The PDF library is not safe in threads.


class Choices(BaseModel):
    """How to read the files. `mapping` and `lexicon` are left out on purpose: they name files on the server."""

    model_config = ConfigDict(extra="forbid")

    collection: Name | None = None
    kind: Kind | None = Field(None, description="What a table holds, where its headers do not tell.")
    encoding: str | None = Field(None, pattern=r"^[\w .-]{1,40}$", examples=["gbk"])
    date_order: Literal["dmy", "mdy"] | None = None
    decimal: Literal["point", "comma"] | None = None
    skip_invalid: bool = False
    meanings: str = Field("", description="A JSON object of columns' meanings by header; {} takes the suggested ones.")
    units: str = Field("", description="A JSON object of columns' units by header.")

    @field_validator("collection", "kind", "encoding", "date_order", "decimal", mode="before")
    @classmethod
    def _blank_is_unset(cls, raw: Any) -> Any:
        return raw.strip() or None if isinstance(raw, str) else raw

    @field_validator("meanings", "units")
    @classmethod
    def _is_json(cls, text: str) -> str:
        _by_header(text)
        return text

    @property
    def by_header(self) -> tuple[dict[str, str], dict[str, str]]:
        """The meanings and the units."""
        return _by_header(self.meanings), _by_header(self.units)

    def options(self, vocabulary: Vocabulary) -> ReadOptions:
        chosen = self.model_dump(include=Choices.model_fields.keys() - {"meanings", "units"})
        return read_options(vocabulary=vocabulary, **chosen)


def _by_header(text: str) -> dict[str, str]:
    try:
        return _BY_HEADER.validate_json(text or "{}")
    except ValidationError:
        raise ValueError('write a JSON object such as {"Navn": "Name"}') from None


class File(NamedTuple):
    name: str
    content: bytes


def received(uploads: Sequence[object]) -> list[File]:
    """A form's files. With none chosen, a browser still sends a nameless part."""
    chosen = [upload for upload in uploads if isinstance(upload, UploadFile) and upload.filename]
    if not 0 < len(chosen) <= MOST_FILES:
        raise InputError([Problem(f"choose from 1 to {MOST_FILES} files", field="files")])
    return [File(_bare_name(upload.filename or ""), upload.file.read()) for upload in chosen]


def _bare_name(given: str) -> str:
    path = Path(_UNFIT_FOR_A_NAME.sub("_", re.split(r"[/\\]", given)[-1]).strip(". ") or "file")
    return _WINDOWS_DEVICE.sub("_", path.stem[:_LONGEST_STEM] + path.suffix[:_LONGEST_SUFFIX])


@contextmanager
def _on_disk(files: Sequence[File]) -> Iterator[list[Path]]:
    with _reading, TemporaryDirectory(prefix="casegraph-") as folder:
        paths = [Path(folder, str(index), file.name) for index, file in enumerate(files)]
        for path, file in zip(paths, files, strict=True):
            path.parent.mkdir()
            path.write_bytes(file.content)
        try:
            yield paths
        except InputError as error:
            raise InputError(_as_named(error.problems, paths)) from None


def _as_named(problems: Sequence[Problem], paths: Sequence[Path]) -> list[Problem]:
    """Without the temporary folder."""
    hidden = re.compile(re.escape(str(paths[0].parents[1])) + r"[/\\]\d+[/\\]")
    return [replace(p, file=hidden.sub("", p.file), message=hidden.sub("", p.message)) for p in problems]


def layout_of(base: Base, files: Sequence[File], choices: Choices) -> Layout | None:
    """The columns, if the files are tables that all have the same ones, and no publisher's export."""
    options = choices.options(base.vocabulary)
    with _on_disk(files) as paths:
        guide = describe_table(paths[0], options)
        others = (describe_table(path, options) for path in paths[1:])
        if guide is None or any(other is None or other.layout != guide.layout for other in others):
            return None
        earlier = Layouts(base.home).recall(guide)
        if earlier and earlier.kind != guide.kind and not choices.kind:
            guide = describe_table(paths[0], replace(options, kind=earlier.kind)) or guide
    layout = Layout(guide, guide.columns)
    if earlier and earlier.kind == guide.kind:
        offered = {header: meaning for header, meaning in earlier.meanings.items() if meaning in guide.meanings}
        layout = replace(layout.corrected(offered, earlier.units), is_remembered=True)
    meanings, units = choices.by_header
    if strangers := {*meanings, *units} - {column.header for column in guide.columns}:
        raise InputError([Problem(f"the table has no column {min(strangers)!r}", field="meanings")])
    return layout.corrected(meanings, units)


def settled_layout(base: Base, files: Sequence[File], choices: Choices) -> Layout | None:
    """The same, where no preview follows: a suggestion that nobody has seen is not used."""
    layout = layout_of(base, files, choices)
    return layout if layout and (layout.is_remembered or choices.meanings or choices.units) else None


def read_files(
    base: Base, files: Sequence[File], choices: Choices, layout: Layout | None, progress: Progress | None = None
) -> Cases:
    options = replace(choices.options(base.vocabulary), mapping=layout.mapping() if layout else None)
    with _on_disk(files) as paths:
        reading = read_paths(paths, options, progress)
    return Cases(reading.cases, reading.vocabulary, _as_named(reading.notices, paths), reading.exported)


def read_targets(base: Base, files: Sequence[File]) -> list[Told]:
    cases = read_files(base, files, Choices(), settled_layout(base, files, Choices()))
    with _on_disk(files) as (path, *others):
        told = None if others else as_first_report(path, cases, vocabulary=base.vocabulary)
    if not (told or cases):
        raise InputError(cases.notices or [Problem("it holds no case")])
    return [told] if told else list(map(Told, cases))
