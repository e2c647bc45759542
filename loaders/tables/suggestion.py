"""A mapping file for a table whose headers are not known, for the user to check and pass back."""

import json
import re
from collections import Counter
from pathlib import Path

from casegraph.graph.errors import InputError
from casegraph.graph.model.case import KINDS
from casegraph.loaders.context import InputFile, ReadOptions
from casegraph.loaders.parsing.cells import AmbiguityError, is_unknown, plain
from casegraph.loaders.parsing.grid import read_sheets
from casegraph.loaders.tables.columns import Column, Headers, cell_type, split_unit, usual_object
from casegraph.loaders.tables.facts import TableReader
from casegraph.loaders.tables.mapping import Mapping
from casegraph.loaders.tables.table import Table, find_table
from casegraph.loaders.tables.values import known_type

_INTRODUCTION = """\
# What each column holds. Check the guesses, then read the table with this mapping. A column is one of:
#   { field = "id" }           or name, number, date, time, year, month, day, place, latitude, longitude,
#                              severity, summary, response, lessons, during, scenarios
#   { attribute = "Wave height", role = "environment", object = "Environment", unit = "ft" }
#   { outcome = "Evacuated people", unit = "10,000 persons" }      of a typhoon
#   { scenario = "Vessel Fire" }                                   a column of yes and no
#   { ignore = true }
# Add hindsight = true to an attribute that is known only afterwards, and identifier = true to one that only names.
# `values` replaces cells before they are read, and "" makes one unknown.
"""
_MOST_REPLACEMENTS = 30
_AFTERMATH = re.compile(r"caus|damag|loss|pollu|spill|assist|resp|rescu|offen|human|injur|conseq|原因|损失|救|处置")


def suggest_mapping(path: Path, options: ReadOptions) -> str:
    """The mapping as TOML, for the first sheet that needs one."""
    file = InputFile(path, options)
    try:
        tables = [find_table(file, sheet, Mapping()) for sheet in read_sheets(file)]
    except OSError as error:
        raise file.refusal(f"cannot be read: {error.strerror}") from None
    if file.errors or not tables:
        raise InputError(file.errors) if file.errors else file.refusal("holds no table")
    table = max(tables, key=lambda table: (not table.recognised and len(table.header.cells) > 1, len(table.rows)))
    kinds = [table.kind] if table.kind and (table.recognised or options.kind) else KINDS
    guesses = {kind: _guess_columns(table, Headers(options.vocabulary, kind)) for kind in kinds}
    table.kind = max(kinds, key=lambda kind: len(guesses[kind]))
    headers, guessed = Headers(options.vocabulary, table.kind), guesses[table.kind]
    titled = [index for index, text in enumerate(table.header.cells) if text and index not in table.layers.values()]
    table.columns = {index: guessed.get(index) or _as_written(table, index, headers) for index in titled}

    reader = TableReader(table)
    lines = {table.title(i): _line(table, i, _unreadable(reader, i), known=i in guessed) for i in titled}
    head = f'kind = "{table.kind}"\nunknown = []  # More spellings of "not known", for every column.\n\n[columns]'
    return "\n".join([_INTRODUCTION, head, *lines.values(), ""])


def _guess_columns(table: Table, headers: Headers) -> dict[int, Column]:
    """Known headers, then the likeliest readings of the others. Each fact goes to one column."""
    candidates: list[tuple[float, int, int, Column]] = []
    for index, title in enumerate(table.header.cells):
        texts = [text for text in table.texts(index) if not is_unknown(text)]
        if title and index not in table.layers.values():
            known = table.columns.get(index) if table.kind == headers.kind else headers.match(title, texts)
            found = [(2.0, known)] if known else _readings(title, cell_type(texts[:500]), headers)
            if not known or known.field == "place":
                found += _by_values(texts[:500], headers)
            candidates += [(score, len(texts), index, _with_object(title, column, headers)) for score, column in found]
    columns: dict[int, Column] = {}
    for _, _, index, column in sorted(candidates, key=lambda candidate: candidate[:2], reverse=True):
        taken = [(other.field, other.name, other.object) for other in columns.values()]
        if index not in columns and (
            not (column.field or column.name) or (column.field, column.name, column.object) not in taken
        ):
            columns[index] = column
    return columns


def _by_values(texts: list[str], headers: Headers) -> list[tuple[float, Column]]:
    """Attributes whose known terms fill most of a column, whatever the language of its header."""
    return [
        (2.5 if entry.name == "Waters" else 0.25, headers.column_for(entry.name))  # Waters are often headed "Location".
        for entry in headers.vocabulary.attributes
        if entry.kind == headers.kind and 2 * sum(bool(entry.term(text)) for text in texts) > len(texts)
    ]


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z]+|[^\W\d_]", plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)))


def _readings(title: str, holds: str, headers: Headers) -> list[tuple[float, Column]]:
    """Columns whose every word the header has or shortens, as "Acc_Type" does, by how much of it they explain."""
    readings = []
    for name, unit in [(title, ""), *split_unit(title)]:
        words = _words(name)
        for spelling, column in headers.spellings:
            wanted = _words(spelling)
            if not wanted or not all(any(_shortens(word, whole) for word in words) for whole in wanted):
                continue
            entry = headers.vocabulary.attribute(headers.kind, column.name or "")
            is_placed = entry is None or entry.object or headers.kind == "typhoon"
            is_alike = (known_type(entry) or holds) == holds or (entry and entry.identifier)
            share = len(wanted) / len(words)
            # "Pollution_m3" is no tonnage, and a header that merely has "time" in it is no time.
            is_measured = headers.fits(column, unit) if unit else not (entry and entry.unit and any(split_unit(title)))
            if is_placed and is_alike and is_measured and not column.ignore and share >= (0.6 if column.field else 0.3):
                readings.append((min(share, 1), column.model_copy(update={"unit": unit or None})))
    return readings


def _shortens(word: str, whole: str) -> bool:
    return word == whole or (len(word) > 1 and whole.startswith(word) and (len(word) > 2 or whole == "ship"))


def _with_object(title: str, column: Column, headers: Headers) -> Column:
    if headers.kind == "typhoon" or not column.attribute or column.object:
        return column
    entry = headers.vocabulary.attribute("accident", column.attribute)
    role, name = usual_object(entry)
    if ship := re.search(r"(?:(?<![a-z])(?:sh(?:ip)?|vessel)|船舶?)[ _]?([12])", plain(title)):
        role, name = (
            ("hazard", "Other vessel") if ship[1] == "2" else (role, name) if entry else ("vulnerable", "Vessel")
        )
    return column.model_copy(update={"role": role, "object": name})


def _as_written(table: Table, index: int, headers: Headers) -> Column:
    title = table.title(index)
    column = headers.as_written(title)
    if _AFTERMATH.search(plain(title)):
        column = column.model_copy(update={"hindsight": True})
    return _with_object(title, column, headers)


def _unreadable(reader: TableReader, index: int) -> list[str]:
    """The cells that would stop a load. An ambiguous one is not among them, since an option settles it."""
    found = []
    for text in dict.fromkeys(reader.table.texts(index)) if index in reader.columns else []:
        try:
            reader.columns[index].read(text)
        except AmbiguityError:
            continue
        except ValueError:
            found.append(text)
    return found


def _line(table: Table, index: int, unreadable: list[str], known: bool) -> str:
    keys = table.columns[index].model_dump(exclude_defaults=True)
    examples = [_toml(text[:24]) for text, _ in Counter(table.texts(index)).most_common(3)]
    comment = f"# {', '.join(examples) or 'Empty'}" + ("" if known else " (kept as written)")
    if len(unreadable) > _MOST_REPLACEMENTS:
        comment += (
            f"\n# {len(unreadable)} different cells cannot be read this way, such as {_toml(unreadable[0][:40])}."
        )
    elif unreadable:
        keys["values"] = dict.fromkeys(unreadable, "")
        comment += "\n# The cells under `values` cannot be read. They count as unknown unless you correct them here."
    return f"{comment}\n{_toml(table.title(index))} = {_toml(keys)}"


def _toml(value: object) -> str:
    """JSON's texts, lists and booleans are also TOML's, once DEL is escaped."""
    if isinstance(value, dict):
        pairs = (f"{key if re.fullmatch('[a-z]+', key) else _toml(key)} = {_toml(item)}" for key, item in value.items())
        return f"{{ {', '.join(pairs)} }}"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
