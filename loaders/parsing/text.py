"""A file's bytes as text."""

import logging

from casegraph.graph.errors import Remedy
from casegraph.loaders.context import InputFile

LARGEST_FILE = 500 * 2**20
_UNMISTAKABLE = ["utf-8", "gb2312"]  # Text in another encoding is hardly ever valid in these, however short.
_NAME_IT = Remedy("name its encoding", "encoding", ("NAME",))
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # Its one warning is a refusal here.


def read_bytes(file: InputFile) -> bytes:
    if file.path.stat().st_size > LARGEST_FILE:
        raise file.refusal(f"the file is over the limit of {LARGEST_FILE // 2**20} MB; split it")
    return file.path.read_bytes()


def read_text(file: InputFile) -> str:
    """The text without a byte-order mark, with every line ending as "\\n"."""
    from bs4 import UnicodeDammit

    data, encoding = read_bytes(file), file.options.encoding
    if encoding or not data:
        try:
            text = data.decode(encoding or "utf-8")
        except (UnicodeError, LookupError) as error:
            raise file.refusal(f"cannot be read as {encoding}: {error}", "", "", _NAME_IT) from None
    else:
        decoded = UnicodeDammit(data, user_encodings=_UNMISTAKABLE)
        text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
        if decoded.contains_replacement_characters or text[1:4:2] == "\0\0":
            raise file.refusal("not text, or its encoding cannot be told", "", "", _NAME_IT)
        if not encoding.startswith("utf"):
            file.notice(f"not Unicode, so read as {encoding}; check that its letters look right", "", "", _NAME_IT)
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
