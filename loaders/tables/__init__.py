"""People's own tables of typhoons and accidents."""

from casegraph.loaders.mapping import Mapping
from casegraph.loaders.tables.guide import ColumnGuide, TableGuide, describe_table
from casegraph.loaders.tables.sheets import is_table, read_tables
from casegraph.loaders.tables.suggestion import suggest_mapping
from casegraph.loaders.tables.templates import LAYOUTS, Layout, write_template

__all__ = [
    "LAYOUTS",
    "ColumnGuide",
    "Layout",
    "Mapping",
    "TableGuide",
    "describe_table",
    "is_table",
    "read_tables",
    "suggest_mapping",
    "write_template",
]
