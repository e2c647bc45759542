"""Delimited text and workbooks as rows of texts."""

import csv
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from itertools import chain, islice

from casegraph.loaders.context import InputFile
from casegraph.loaders.parsing.sheet import Row, Sheet, StoredNumber
from casegraph.loaders.parsing.stray_cells import without_stray_cells
from casegraph.loaders.parsing.text import LARGEST_FILE, read_bytes, read_text

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", ".tab", *WORKBOOK_SUFFIXES)
MOST_ROWS = 1_048_576
MOST_COLUMNS = 1_000
MOST_CELLS = 50_000_000
LONGEST_CELL = 1_000_000
_END = "\ufdd0"  # A non-character. If it is not the last row, a quotation mark was never closed.


def read_sheets(file: InputFile) -> list[Sheet]:
    """Each visible sheet that has any rows. A workbook's dates come as ISO texts."""
    if file.records is not None:
        sheets = [Sheet("", _rows(file, (list(map(_cell_text, row)) for row in file.records)))]
    elif file.path.suffix.lower() in WORKBOOK_SUFFIXES:
        sheets = _read_workbook(file)
    else:
        sheets = [split(file, read_text(file))]
    return [sheet for sheet in sheets if sheet.rows]


def split(file: InputFile, text: str) -> Sheet:
    """Delimited text as a sheet."""
    if text.count("\n") > MOST_ROWS:
        raise file.refusal(f"over the limit of {MOST_ROWS:,} lines; split it")
    csv.field_size_limit(LONGEST_CELL)
    declared = re.match(r'"?sep=([,;|\t])"?\n', text, re.IGNORECASE)
    separator = declared[1] if declared else max(",;\t|", key=lambda mark: _regularity(text[:100_000], mark))
    if text.count(separator) > MOST_CELLS:
        raise file.refusal(f"over the limit of {MOST_CELLS:,} cells; split it")
    lines = chain(io.StringIO(_visible(text[declared.end() if declared else 0 :])), [_END])
    records: list[list[str]] = []
    try:
        records.extend(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error:
        message = f"a cell is over the limit of {LONGEST_CELL:,} characters; is a quotation mark left open?"
        raise file.refusal(message, f"row {len(records) + 1}") from None
    if records.pop() != [_END]:
        file.error("a quotation mark is never closed, so nothing from here on can be read", f"row {len(records) + 1}")
    return Sheet("", _rows(file, ([cell.strip() for cell in record] for record in records)), separator)


def _regularity(sample: str, separator: str) -> tuple[int, int]:
    """How many of the first rows a separator splits, and splits alike. csv.Sniffer fails on title rows."""
    records = islice(csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True), 50)
    widths = Counter(len(record) for record in records if len(record) > 1)
    return max(((widths.total() + count, width) for width, count in widths.items()), default=(0, 0))


def _rows(file: InputFile, records: Iterable[list[str]]) -> list[Row]:
    rows = []
    for number, cells in enumerate(records, 1):
        if any(cells[MOST_COLUMNS:]):
            raise file.refusal(f"over the limit of {MOST_COLUMNS:,} columns", f"row {number}")
        if any(cells):
            rows.append(Row(number, cells[:MOST_COLUMNS]))
    return rows


def _read_workbook(file: InputFile) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    data, sheets = io.BytesIO(read_bytes(file)), []
    try:
        if zipfile.is_zipfile(data):
            if sum(part.file_size for part in zipfile.ZipFile(data).infolist()) > LARGEST_FILE:
                raise file.refusal(f"unpacked, the workbook is over the limit of {LARGEST_FILE // 2**20} MB; split it")
            data = without_stray_cells(file, data)
        data.seek(0)
        workbook, has_merges = CalamineWorkbook.from_filelike(data), file.path.suffix.lower() != ".ods"
        for about in workbook.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                file.notice("left out, because it is hidden", f"sheet {about.name}")
            elif about.typ == SheetTypeEnum.WorkSheet:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=has_merges)
                rows, columns = (last + 1 for last in sheet.end or (0, 0))
                if columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
                    limits = f"{MOST_COLUMNS:,} columns and {MOST_CELLS:,} cells"
                    raise file.refusal(f"over the limit of {limits}", f"sheet {about.name}")
                records = sheet.to_python(skip_empty_area=False)
                # A cell merged down a column holds for each of its rows. One merged across is a title.
                for (top, left), (bottom, _) in sheet.merged_cell_ranges if has_merges else []:
                    for record in records[top + 1 : bottom + 1] if left < columns else []:
                        record[left] = records[top][left] if any(cell != "" for cell in record) else ""
                sheets.append(Sheet(about.name, _rows(file, (list(map(_cell_text, row)) for row in records))))
    except (CalamineError, zipfile.BadZipFile, zlib.error, NotImplementedError, ValueError) as error:
        raise file.refusal(f"not a workbook that can be opened: {error}") from None
    return sheets


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return StoredNumber(f"{cell:.15g}")  # Excel shows 15 digits; any more are the noise of its arithmetic.
    if isinstance(cell, datetime):
        return cell.isoformat(timespec="seconds" if cell.second else "minutes")
    return _visible(str(cell)).strip()


def _visible(text: str) -> str:
    """Without the unseen characters that web pages and old exports leave in cells."""
    return re.sub("[\0\x1a\u200b\ufeff]", "", text).replace("\xa0", " ")
