"""A file's sheets to cases: settle what every column holds, then read the rows by the table's layout."""

import shlex

from casegraph.graph.errors import InputError, Remedy
from casegraph.graph.model.case import KINDS, Case
from casegraph.graph.model.values import fold
from casegraph.graph.vocabulary import AttributeType
from casegraph.loaders.context import InputFile
from casegraph.loaders.mapping import UNIT_IN_DOUBT
from casegraph.loaders.parsing.grid import split
from casegraph.loaders.parsing.sheet import Sheet
from casegraph.loaders.tables.accidents import read_accidents
from casegraph.loaders.tables.columns import JOINED_FIELDS, Headers, completed
from casegraph.loaders.tables.guessing import Judge
from casegraph.loaders.tables.layered import read_layered
from casegraph.loaders.tables.mapping import read_mapping
from casegraph.loaders.tables.measures import evident_units
from casegraph.loaders.tables.table import Table, find_table
from casegraph.loaders.tables.templates import GUIDE
from casegraph.loaders.tables.typhoons import read_typhoons


def read_tables(file: InputFile, sheets: list[Sheet], beside_others: bool = False) -> list[Case]:
    """Beside a sheet of cases, one that is not recognised is only left out: workbooks have notes and sums."""
    mapping = read_mapping(file.options)
    tables = [find_table(file, sheet, mapping) for sheet in sheets if sheet.name != GUIDE]
    judges = list(map(Judge, tables))
    beside_others |= any(table.recognised for table in tables)
    cases: list[Case] = []
    for table, judge in zip(tables, judges, strict=True):
        place = table.sheet.place(table.header)
        if not table.recognised:
            report, fate = (file.notice, "left out: ") if beside_others else (file.error, "")
            suggest = Remedy("get a mapping to check", command=f"mapping {shlex.quote(str(file.path))} > mapping.toml")
            use = Remedy("read the table by it", "mapping", ("mapping.toml",))
            report(f"{fate}the headers are not recognised", place, "", suggest, use)
        elif table.kind is None:
            file.error("the headers fit accidents and typhoons alike", place, "", Remedy("say which", "kind", KINDS))
        elif _settle_columns(table, judge, Headers(file.options.vocabulary, table.kind)):
            read = read_layered if table.layers else read_typhoons if table.kind == "typhoon" else read_accidents
            cases += read(table)
    return cases


def is_table(file: InputFile, text: str) -> bool:
    """Whether the start of a text file is a table of cases, as Excel's "Unicode Text" is, rather than prose."""
    try:
        start = split(InputFile(file.path), text[:20_000])
    except InputError:
        return False
    if not start.rows:
        return False
    table = find_table(file, start, read_mapping(file.options))
    alike = sum(len(row.cells) == len(table.header.cells) for row in table.rows)
    return table.recognised and len(table.header.cells) > 2 and (bool(table.layers) or 2 * alike > len(table.rows))


def _settle_columns(table: Table, judge: Judge, headers: Headers) -> bool:
    """Keep the other columns as written, and check that no two give the same fact."""
    errors_before = len(table.file.errors)
    place = table.sheet.place(table.header)
    guessed = _adopt_guesses(table, judge)
    if extra := [index for index in table.unexplained if table.texts(index)]:
        table.columns |= {index: judge.as_written(index, headers) for index in extra}
        titles = ", ".join(repr(table.title(index)) for index in extra)
        table.file.notice(f"not in the vocabulary, and kept as written: {titles}", place)
    for index, (unit, reason) in evident_units(table, guessed).items():
        table.columns[index] = table.columns[index].model_copy(update={"unit": unit})
        if unit != UNIT_IN_DOUBT:
            table.file.notice(f"has no unit, and is read in {unit}: {reason}", place, table.title(index))
    givers: dict[tuple[str | None, ...], int] = {}
    for index, column in table.columns.items():
        if column.ignore:
            continue
        try:
            column = table.columns[index] = completed(column, headers)
        except ValueError as error:
            table.error(error, table.header, index)
        fact = (column.field, fold(column.name or ""), column.role, column.object, column.scenario, *column.parts)
        may_share = column.field in JOINED_FIELDS or column.summed or not table.texts(index)
        if not may_share and givers.setdefault(fact, index) != index:
            table.error(f"says the same as the column {table.title(givers[fact])!r}; remove one", table.header, index)
        if column.name and (column.hindsight or column.identifier):
            known = headers.vocabulary.attribute(headers.kind, column.name)
            entry = known or AttributeType(name=column.name, kind=headers.kind)
            marks = {mark: True for mark in ("hindsight", "identifier") if getattr(column, mark)}
            table.file.declared += [marked] if (marked := entry.model_copy(update=marks)) != known else []
    return len(table.file.errors) == errors_before


def _adopt_guesses(table: Table, judge: Judge) -> set[int]:
    """A guess that nobody has checked never stops a load, and never changes the ids that a table had without it."""
    adopted = {
        index: column.model_copy(update={"lenient": True})
        for index, column in judge.guesses.items()
        if column.field != "id" or judge.profile(index).distinct < 1
        if not (index in table.columns and table.columns[index].field)
    }
    if adopted:
        table.columns = dict(sorted((table.columns | adopted).items()))
        read_as = ", ".join(f"{table.title(index)!r} as {column.meaning}" for index, column in sorted(adopted.items()))
        table.file.notice(f"judged by their cells, and read so: {read_as}", table.sheet.place(table.header))
    return set(adopted)
