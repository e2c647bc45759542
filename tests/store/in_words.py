"""Columns in a form that does not depend on their codes."""

from casegraph.graph.model.columns import TABLES
from casegraph.graph.model.values import fold


def described(parts):
    """Each case's fields, its entries in words, and the order of the scenarios that they stand under."""
    cases = {}
    for columns in parts:
        for row, key in enumerate(columns.fields["key"]):
            case = cases[key] = {name: column[row] for name, column in columns.fields.items()}
            words, track = (table[1:, table[0] == row] for table in map(columns.tables.get, ("words", "track")))
            case["words"] = [columns.dictionaries["word"].items[code] for code in words[0]]
            case["track"] = track.tolist()
            for name in TABLES:
                table = columns.tables[name]
                items = [columns.dictionaries[dictionary].items for dictionary in TABLES[name]]
                entries = [
                    [fold(repr(i[c])) for i, c in zip(items, e, strict=True)] for e in table[1:, table[0] == row].T
                ]
                case[name] = (
                    sorted(entries),
                    [entry[0] for entry in entries if name in ("scenarios", "objects", "facts")],
                )
    return cases
