"""Uploaded files as cases. A client gives a file's name and content, and never a path on this machine."""

import re
import secrets
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, field_validator
from starlette.datastructures import UploadFile

from casegraph.base import NotFoundError
from casegraph.files import read_options
from casegraph.graph.errors import InputError, Problem
from casegraph.graph.model.case import Kind, Name
from casegraph.graph.model.cases import Cases
from casegraph.graph.vocabulary import Vocabulary
from casegraph.loaders.reading import read_paths

MOST_FILES = 100
_UPLOADS_KEPT = 8
_LONGEST_STEM, _LONGEST_SUFFIX = 53, 10  # Characters of up to four bytes must fit in a name of 255.
_UNFIT_FOR_A_NAME = re.compile(r'[\x00-\x1f<>:"|?*\ud800-\udfff]')
_WINDOWS_DEVICE = re.compile(r"(?i)^(?=(con|prn|aux|nul|com.|lpt.|conin\$|conout\$) *(\.|$))")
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

    @field_validator("collection", "kind", "encoding", "date_order", "decimal", mode="before")
    @classmethod
    def _blank_is_unset(cls, raw: Any) -> Any:
        return raw.strip() or None if isinstance(raw, str) else raw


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


def read_files(files: Sequence[File], choices: Choices, vocabulary: Vocabulary) -> Cases:
    with _reading, TemporaryDirectory(prefix="casegraph-") as folder:
        paths = [Path(folder, str(index), file.name) for index, file in enumerate(files)]
        for path, file in zip(paths, files, strict=True):
            path.parent.mkdir()
            path.write_bytes(file.content)
        hidden = re.compile(re.escape(folder) + r"[/\\]\d+[/\\]")

        def as_named(problems: Sequence[Problem]) -> list[Problem]:
            return [replace(p, file=hidden.sub("", p.file), message=hidden.sub("", p.message)) for p in problems]

        chosen = {name: getattr(choices, name) for name in Choices.model_fields}
        try:
            reading = read_paths(paths, read_options(vocabulary=vocabulary, **chosen))
        except InputError as error:
            raise InputError(as_named(error.problems)) from None
    return Cases(reading.cases, reading.vocabulary, as_named(reading.notices))


@dataclass
class Upload:
    files: list[File]
    read_with: Choices | None = None
    cases: Cases | None = None


class Waiting:
    """The latest uploads, kept in memory from preview to load, so that nobody has to choose the files again."""

    def __init__(self) -> None:
        self._uploads: dict[str, Upload] = {}
        self._lock = threading.Lock()

    def add(self, files: list[File]) -> str:
        ticket = secrets.token_urlsafe(16)
        with self._lock:
            self._uploads = dict([*self._uploads.items(), (ticket, Upload(files))][-_UPLOADS_KEPT:])
        return ticket

    def get(self, ticket: str) -> Upload:
        if upload := self._uploads.get(ticket):
            return upload
        raise NotFoundError("the files are no longer here; choose them again")
