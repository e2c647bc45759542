"""What to tell of a whole read: one message for one cause, and what many of the cases lack."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from casegraph.graph.errors import Problem
from casegraph.graph.model.case import Case
from casegraph.loaders.parsing.sheet import name_rows

_PARTICULARS = re.compile(r"""'[^']*'|"[^"]*"|-?\d[\d,.]*""")
_ROW = re.compile(r"(sheet .*, )?(row|line) (\d+)(, case .*)?")
_MOST_LISTED = 5
_SHARE_WORTH_TELLING = 0.2


def by_cause(problems: Iterable[Problem]) -> list[Problem]:
    """Problems that differ only in their row and their cell as one, if they are many or one option settles them.

    >>> print(*by_cause(Problem("is blank", "a.csv", f"row {n}", "Date") for n in range(2, 100)))
    a.csv, rows 2, 3, 4, 5, 6 and 93 more, Date: is blank
    """
    groups: dict[object, list[tuple[Problem, int]]] = {}
    for problem in dict.fromkeys(problems):
        row = _ROW.fullmatch(problem.place)
        cause = (problem.file, row[1], problem.field, _PARTICULARS.sub("", problem.message)) if row else problem
        groups.setdefault(cause, []).append((problem, int(row[3]) if row else 0))
    told = []
    for group in groups.values():
        first, _ = group[0]
        alike = all(problem.message == first.message for problem, _ in group)
        row = _ROW.fullmatch(first.place)
        if row and len(group) > (1 if first.remedies else _MOST_LISTED):
            place = (row[1] or "") + name_rows([number for _, number in group], row[2])
            told.append(replace(first, place=place, message=first.message + ("" if alike else " (and the like)")))
        else:
            told += [problem for problem, _ in group]
    return told


def gaps_in(cases: Sequence[Case]) -> list[Problem]:
    """A notice if many of the rows that were read have no date, or no event. One row alone is usually a target."""
    rows = [case for case in cases if case.source and case.source.row]
    lacking = {
        "no date": sum(not case.date for case in rows),
        "no event": sum(case.kind == "accident" and not case.scenarios for case in rows),
    }
    return [
        Problem(f"{count:,} of the {len(rows):,} cases read from tables have {what}")
        for what, count in lacking.items()
        if len(rows) > 1 and count >= _SHARE_WORTH_TELLING * len(rows)
    ]
