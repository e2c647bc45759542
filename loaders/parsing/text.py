"""A file's bytes as text."""

import re

from charset_normalizer import from_bytes

from casegraph.loaders.context import InputFile

LARGEST_FILE = 500 * 2**20
# What English and Chinese systems save. Offered every encoding there is, the detector misjudges short files.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_32", "gb18030", "cp1252"]
_NO_LANGUAGE = 1.1  # A table of figures is in no language, and guessing one takes GBK for Windows-1252.
_MOST_SYMBOLS = 1.0  # The default rejects short texts that are rich in signs such as ° and ≥.


def read_bytes(file: InputFile) -> bytes:
    if file.path.stat().st_size > LARGEST_FILE:
        raise file.refusal(f"the file is over the limit of {LARGEST_FILE // 2**20} MB; split it")
    return file.path.read_bytes()


def read_text(file: InputFile) -> str:
    """The text without a byte-order mark, with every line ending as "\\n"."""
    data, encoding = read_bytes(file), file.options.encoding
    try:
        text = data.decode(encoding) if encoding else _detected(file, data)
    except (UnicodeError, LookupError) as error:
        raise file.refusal(f"cannot be read with --encoding {encoding}: {error}") from None
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _detected(file: InputFile, data: bytes) -> str:
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=_MOST_SYMBOLS, language_threshold=_NO_LANGUAGE)
    if not matches:
        raise file.refusal("not text in UTF-8, UTF-16, GBK or Windows-1252; name its encoding with --encoding")
    # No other text is valid UTF-8 by chance.
    best = min(matches, key=lambda match: (match.encoding != "utf_8", _is_garbled(str(match))))
    if not best.encoding.startswith("utf"):
        file.notice(f"not Unicode, so read as {best.encoding}; if its letters look wrong, pass --encoding")
    return str(best)


def _is_garbled(text: str) -> bool:
    """GBK's ≥ and – read as Windows-1252 start with ¡ and ¨; accents read as GBK are all rare Chinese characters."""
    chinese = "".join(re.findall("[一-鿿]", text[:1_000_000]))
    return not chinese.encode("gb2312", "ignore") if chinese else "¡" in text or "¨" in text
