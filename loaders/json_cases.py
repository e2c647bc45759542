"""Cases written as JSON: one object, an array, or one object a line."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from pydantic import ValidationError

from casegraph.graph.formats import NewerFormatError, upgraded
from casegraph.graph.model.case import Case, problems_in
from casegraph.graph.model.cases import Exported
from casegraph.graph.vocabulary import Vocabulary
from casegraph.loaders.context import InputFile

SUFFIXES = (".json", ".jsonl", ".ndjson")
AS_LOADED = "as_loaded"
"""Beside the fields of an exported case that people have changed: the case as its source gave it, or null."""
DEEPEST_NESTING = 32
_TOO_DEEP = f"nested beyond the limit of {DEEPEST_NESTING} levels"
_ONE_A_LINE = re.compile(r"\s*\{[^\n]*(\}[ \t]*(\n|$)|\n\{)")
_SPACE = re.compile(r"\s*")


@dataclass(frozen=True)
class _Unfit:
    """Stands in for a value that Python's parser would accept silently, so that its field can be named."""

    message: str


class _Decoder(json.JSONDecoder):
    def __init__(self) -> None:
        super().__init__(object_pairs_hook=self._object, parse_constant=self._constant)
        self.met_flaw = False

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        fields = dict(pairs)
        if len(fields) < len(pairs):
            self.met_flaw = True
            counts = Counter(name for name, _ in pairs)
            fields |= {name: _Unfit("given twice") for name, count in counts.items() if count > 1}
        return fields

    def _constant(self, name: str) -> _Unfit:
        self.met_flaw = True
        return _Unfit(f"{name} is not a number; leave an unknown value out, or write null")


def read_json(file: InputFile, text: str) -> Iterator[tuple[Case, str]]:
    """Each case with its place in the file."""
    for record, place in _records(file, text):
        if not _is_vocabulary(record):
            is_corrected, original = AS_LOADED in record, record.pop(AS_LOADED, None)
            if not isinstance(original, dict | None):
                file.error("must be a case, or null", place, AS_LOADED)
            elif case := _case(file, record, place):
                if is_corrected:
                    file.exported[case.key] = Exported(_case(file, original, place) if original else None)
                yield case, place


def _case(file: InputFile, record: dict[str, Any], place: str) -> Case | None:
    fields = {"kind": file.options.kind} | record if file.options.kind else record
    try:
        fields = upgraded(Case, fields, fields.pop("format", None))
    except NewerFormatError as error:
        raise file.refusal(error.message, place) from None
    if isinstance(date := fields.get("date"), str):  # As Python and SQL print one: 2024-12-02 14:30.
        fields["date"] = re.sub(r"(?<=^.{10}) (?=\d)", "T", date)
    case = file.case(fields, place)
    return case if case and _settle_texts(file, case, place) else None


def read_vocabularies(file: InputFile, text: str) -> Iterator[Vocabulary]:
    """The records of the form {"vocabulary": ...}."""
    if '"vocabulary"' not in text:
        return
    # Whatever else is wrong with the file is reported once, when its cases are read.
    for record, place in _records(replace(file, errors=[]), text, containing='"vocabulary"'):
        if _is_vocabulary(record):
            try:
                yield Vocabulary.model_validate(record["vocabulary"])
            except ValidationError as error:
                file.errors += problems_in(error, str(file.path), place)


def _settle_texts(file: InputFile, case: Case, place: str) -> bool:
    """A known number written as "925" is read as one: as a text it would match no other case."""
    errors_before = len(file.errors)
    for values in (case.attributes, case.outcomes, *(member.attributes for _, member in case.all_objects())):
        for name, text in [(name, value) for name, value in values.items() if isinstance(value, str)]:
            entry = file.options.vocabulary.attribute(case.kind, name)
            if entry and entry.type == "grade" and not entry.term(text):
                file.notice(f"{text!r} is not one of {', '.join(term.name for term in entry.terms)}", place, name)
            elif entry and entry.type == "number":
                from casegraph.loaders.parsing import cells, units

                try:
                    if cells.is_unknown(text):
                        del values[name]
                    else:
                        unit = units.parse_unit(entry.unit or "") or units.NO_UNIT
                        mark = file.options.decimal or (None if "," in text else "point")
                        values[name] = cells.parse_quantity(text, mark, unit, entry.unit)
                except ValueError as error:
                    if not entry.range:  # Only a scale may be put in words.
                        file.reject(error, place, name)
    return len(file.errors) == errors_before


def _is_vocabulary(record: dict[str, Any]) -> bool:
    return len(record) == 1 and "vocabulary" in record


def _records(file: InputFile, text: str, containing: str = "") -> Iterator[tuple[dict[str, Any], str]]:
    decoder = _Decoder()
    by_line = bool(_ONE_A_LINE.match(text))
    for number, part in enumerate(text.split("\n") if by_line else [text], 1):
        if containing not in part:
            continue
        line = f"line {number}" if by_line else ""
        decoder.met_flaw = False
        try:
            records = list(_values(decoder, part))
        except json.JSONDecodeError as error:
            file.error(f"not valid JSON: {error.msg}", f"line {number + error.lineno - 1}, column {error.colno}")
        except RecursionError:
            file.error(_TOO_DEEP, line)
        except ValueError:
            file.error("a number has thousands of digits", line)
        else:
            for index, record in enumerate(records, 1):
                place = _place(record, line, f"item {index}" if len(records) > 1 else "")
                if not isinstance(record, dict):
                    file.error('a case is an object such as {"id": "1", "kind": "accident"}', place)
                elif decoder.met_flaw and (flaws := list(_flaws(record))):
                    for field, message in flaws:
                        file.error(message, place, field)
                else:
                    yield record, place


def _values(decoder: _Decoder, text: str) -> Iterator[Any]:
    """Values that follow one another, as jq writes them; an array gives its items."""
    end = 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        value, end = decoder.raw_decode(text, space.end())
        yield from value if isinstance(value, list) else [value]


def _place(record: object, *position: str) -> str:
    label = record.get("id") if isinstance(record, dict) else None
    named = f"case {label}"[:80] if isinstance(label, str | int) and str(label).isprintable() else ""
    return ", ".join(filter(None, [*position, named]))


def _flaws(value: object, path: str = "", depth: int = 0) -> Iterator[tuple[str, str]]:
    if depth > DEEPEST_NESTING:
        yield path, _TOO_DEEP
    elif isinstance(value, _Unfit):
        yield path, value.message
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from _flaws(item, f"{path}.{name}" if path else name, depth + 1)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _flaws(item, f"{path}[{index}]", depth + 1)
