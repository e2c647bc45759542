"""Writing a file whole or not at all, and never over another unasked."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from casegraph.graph.errors import CasegraphError, Remedy


def require_free(path: Path, overwrite: bool) -> None:
    if path.is_dir():
        raise CasegraphError(f"{path} is a folder; name a file")
    if not path.parent.is_dir():
        raise CasegraphError(f"{path}: there is no folder {path.parent}")
    if os.path.lexists(path) and not overwrite:
        raise CasegraphError(f"{path} already exists", Remedy("replace it", "overwrite"))


@contextmanager
def new_file(path: Path, overwrite: bool) -> Iterator[BinaryIO]:
    """The file takes its name only once it is complete and on disk."""
    require_free(path, overwrite)
    partial = path.with_name(f".{path.name[:50]}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        require_free(path, overwrite)
        partial.replace(path)
    except OSError as error:
        raise CasegraphError(f"{path} cannot be written: {error.strerror or error}") from None
    finally:
        partial.unlink(missing_ok=True)
