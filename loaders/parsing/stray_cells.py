"""A sheet is read into memory as one rectangle, so a slip of the keyboard on its last row would cost a gigabyte."""

import io
import re
from zipfile import ZipFile

from casegraph.loaders.context import InputFile

_GAP = 10_000  # Blank rows, after which a lone cell belongs to no table.
_SMALLEST_ROW = 50  # Bytes. A sheet with fewer for each row that it spans is mostly blank.
_LAST_ROW = re.compile(rb'<dimension ref="[A-Z\d]+:[A-Z]+(\d{1,9})"')
_ROW_START = re.compile(rb'(?=<row [^<>]*?\br="\d{1,9}"|</sheetData>)')


def without_stray_cells(file: InputFile, workbook: io.BytesIO) -> io.BytesIO:
    """An .xlsx file without the rows that hold one cell far below all the others. Each is reported."""
    archive, trimmed = ZipFile(workbook), {}
    for part in archive.infolist():
        if part.filename.startswith("xl/worksheets/") and part.filename.endswith(".xml"):
            with archive.open(part) as sheet:
                spanned = _LAST_ROW.search(sheet.read(4096))
            if spanned and int(spanned[1]) > max(_GAP, part.file_size / _SMALLEST_ROW):
                trimmed[part.filename] = _trimmed(file, archive.read(part))
    if not trimmed:
        return workbook
    with ZipFile(copy := io.BytesIO(), "w") as target:
        for name in archive.namelist():
            target.writestr(name, trimmed.get(name) or archive.read(name))
    return copy


def _trimmed(file: InputFile, sheet: bytes) -> bytes:
    kept, last = [], 0
    for piece in _ROW_START.split(sheet):
        if (row := re.match(rb'<row [^<>]*?\br="(\d+)"', piece)) and (filled := len(re.findall(rb"<v>|<is>", piece))):
            if filled == 1 and int(row[1]) - last > _GAP:
                file.notice("left out: a stray cell far below the table", f"row {int(row[1])}")
                continue
            last = int(row[1])
        kept.append(piece)
    return b"".join(kept)
