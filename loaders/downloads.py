"""A file from the web, whole or not at all. Only the command line calls this: a web form must never name an address."""

import hashlib
import mimetypes
import re
from collections.abc import Iterator
from email.message import Message
from pathlib import Path
from urllib.parse import unquote, urlsplit

import requests

from casegraph.graph.errors import CasegraphError
from casegraph.graph.support.new_files import new_file
from casegraph.graph.support.progress import Progress
from casegraph.loaders.reading import is_supported

LARGEST_DOWNLOAD = 2**30
_SECONDS = (10, 60)  # To connect, and of silence.
_WEB_PAGE = re.compile(
    rb"(\xef\xbb\xbf)?\s*(<\?xml|<!doctype html|<html|<head|<body|<!--|<title|<h1|<script)", re.IGNORECASE
)
_FAULTS: tuple[tuple[type[Exception], str], ...] = (
    (requests.Timeout, "the server did not answer in time"),
    (requests.exceptions.SSLError, "the server's certificate is not trusted (REQUESTS_CA_BUNDLE names those that are)"),
    (requests.exceptions.ChunkedEncodingError, "the connection broke off before the end of the file"),
    (requests.exceptions.ContentDecodingError, "what the server sent is damaged"),
    (requests.TooManyRedirects, "the server keeps redirecting"),
    (requests.ConnectionError, "the server cannot be reached, or fell silent"),
    (Exception, "that is not a web address that can be used"),
)


def download(url: str, cache: Path, progress: Progress | None = None, ends_in_newline: bool = False) -> Path:
    """The file's copy under `cache`, which is kept as it was if the download fails. `progress` counts bytes.

    A server that gives no length cannot be told from one that broke off, unless the file is known to end in a newline.
    """
    folder = cache / "downloads" / hashlib.sha256(url.encode(errors="replace")).hexdigest()[:16]
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with requests.get(url, stream=True, timeout=_SECONDS) as response:
            if response.status_code != requests.codes.ok:
                raise _failure(url, f"the server answered {response.status_code} {response.reason[:60]}".strip())
            path = folder / _file_name(response)
            with new_file(path, overwrite=True) as file:
                last = b""
                for last in _chunks(url, response, path, progress):
                    file.write(last)
                if not last or (ends_in_newline and not _size(response) and not last.endswith(b"\n")):
                    raise _failure(url, "the file is cut short" if last else "the server sent an empty file")
    except (requests.RequestException, ValueError) as error:
        raise _failure(url, _fault(error)) from None
    return path


def without_secrets(url: str) -> str:
    """An address as messages show it.

    >>> without_secrets("https://kim:pass@example.org/a.csv?token=1")
    'https://example.org/a.csv'
    """
    return re.sub(r"(?<=//)[^/]*@|[?#].*", "", url)


def _chunks(url: str, response: requests.Response, path: Path, progress: Progress | None) -> Iterator[bytes]:
    too_large = _failure(url, f"the file is over the limit of {LARGEST_DOWNLOAD // 2**20:,} MB")
    if (size := _size(response)) > LARGEST_DOWNLOAD:
        raise too_large
    received = 0
    try:
        for chunk in response.iter_content(1 << 16):
            if not received and _WEB_PAGE.match(chunk) and path.suffix.lower() not in (".html", ".htm"):
                raise _failure(url, "the server sent a web page, such as an error or a sign-in form, not the file")
            if (received := received + len(chunk)) > LARGEST_DOWNLOAD:
                raise too_large
            if progress and size:
                progress(response.raw.tell(), size)
            yield chunk
    except requests.RequestException as error:  # It is an OSError, which would be taken for a fault of the disk.
        raise _failure(url, _fault(error)) from None


def _size(response: requests.Response) -> int:
    length = response.headers.get("Content-Length", "")
    return int(length) if length.isdecimal() else 0


def _file_name(response: requests.Response) -> str:
    """The name that was asked for, so that a page sent in its place shows. Its ending tells how to read it."""
    headers = Message()
    for name in ("Content-Disposition", "Content-Type"):
        headers[name] = response.headers.get(name, "")
    asked, served = (
        unquote(urlsplit(r.url).path).rpartition("/")[2] for r in ([*response.history, response][0], response)
    )
    names = [re.sub(r"[^\w.-]", "_", name).lstrip(".")[-100:] for name in (asked, headers.get_filename(""), served)]
    ending = mimetypes.guess_extension(headers.get_content_type()) or ""
    return next((name for name in names if is_supported(Path(name))), (names[0] or "download") + ending)


def _fault(error: Exception) -> str:
    return next(fault for kind, fault in _FAULTS if isinstance(error, kind))


def _failure(url: str, fault: str) -> CasegraphError:
    return CasegraphError(f"{without_secrets(url)} could not be downloaded: {fault}. Nothing was stored.")
