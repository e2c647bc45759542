"""What every loader is given: the file, the user's options, and a place to report."""

import hashlib
import os
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypedDict

from pydantic import ValidationError

from casegraph.graph.errors import CasegraphError, InputError, Problem, Remedy
from casegraph.graph.model.case import DEFAULT_COLLECTION, KINDS, Case, Kind, problems_in
from casegraph.graph.model.cases import Exported
from casegraph.graph.model.limits import beyond, limits_of
from casegraph.graph.model.severity import Thresholds
from casegraph.graph.model.values import format_value
from casegraph.graph.tracks.derived import with_derived
from casegraph.graph.vocabulary import AttributeType, Vocabulary, builtin_vocabulary
from casegraph.loaders.mapping import Mapping

Records: TypeAlias = list[list[object]]
"""A table in memory, header first, with cells as a workbook holds them."""


class ReadKeywords(TypedDict, total=False):
    """`ReadOptions` as keywords, for `**options: Unpack[ReadKeywords]`."""

    collection: str | None
    kind: Kind | None
    encoding: str | None
    date_order: Literal["dmy", "mdy"] | None
    decimal: Literal["point", "comma"] | None
    mapping: str | os.PathLike[str] | Mapping | None
    lexicon: str | os.PathLike[str] | None
    skip_invalid: bool
    thresholds: Thresholds
    vocabulary: Vocabulary


@dataclass(frozen=True, eq=False)
class ReadOptions:
    """Those of one reading, for which what is worked out from them may be remembered."""

    collection: str | None = None
    kind: Kind | None = None
    encoding: str | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    decimal: Literal["point", "comma"] | None = None
    mapping: Path | Mapping | None = None
    lexicon: Path | None = None
    skip_invalid: bool = False
    thresholds: Thresholds = field(default_factory=Thresholds)
    vocabulary: Vocabulary = field(default_factory=builtin_vocabulary)


def explained(error: ValueError) -> tuple[str, tuple[Remedy, ...]]:
    """What a parser raised, as a message and its remedies."""
    return (error.message, error.remedies) if isinstance(error, CasegraphError) else (str(error), ())


@dataclass
class InputFile:
    """One file being read. Errors stop a load unless invalid rows are skipped; notices only inform."""

    path: Path
    options: ReadOptions = field(default_factory=ReadOptions)
    errors: list[Problem] = field(default_factory=list)
    notices: list[Problem] = field(default_factory=list)
    declared: list[AttributeType] = field(default_factory=list)
    """What the file says about attributes outside the vocabulary, such as a scale's range."""
    records: Records | None = None
    """The table, if it is in memory and `path` only names it."""
    holds_table: bool = False
    exported: dict[str, Exported] = field(default_factory=dict)
    """By key, for the cases that come from an export."""

    @property
    def name(self) -> str:
        """The file's name as valid text, which under an ASCII locale a Chinese one is not."""
        return os.fsencode(self.path.name).decode(errors="replace")

    @cached_property
    def sha256(self) -> str | None:
        """Of the file's bytes, by which a later load tells a changed source from a better reader."""
        if self.records is not None or not self.path.is_file():
            return None
        with self.path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()

    def error(self, message: str, place: str = "", field: str = "", *remedies: Remedy) -> None:
        self.errors.append(Problem(message, str(self.path), place, field, remedies))

    def reject(self, error: ValueError, place: str = "", field: str = "") -> None:
        """Record what a parser raised, with any remedies that it carries."""
        message, remedies = explained(error)
        self.error(message, place, field, *remedies)

    def notice(self, message: str, place: str = "", field: str = "", *remedies: Remedy) -> None:
        self.notices.append(Problem(message, str(self.path), place, field, remedies))

    def refusal(self, message: str, place: str = "", field: str = "", *remedies: Remedy) -> InputError:
        """The exception to raise when nothing more can be read from the file."""
        return InputError([Problem(message, str(self.path), place, field, remedies)])

    def case(self, fields: dict[str, Any], place: str = "") -> Case | None:
        """A checked case under the vocabulary's names, or `None` with its errors recorded."""
        collection = self.options.collection or fields.get("collection") or DEFAULT_COLLECTION
        source = fields.get("source", {"file": self.name})
        if isinstance(source, dict) and not self.path.suffix.lower().startswith((".json", ".ndjson")):
            source = {"sha256": self.sha256} | source
        try:
            case = Case.model_validate({**fields, "source": source, "collection": collection})
            return with_derived(self._doubted(self.options.vocabulary.normalise(case), place))
        except ValidationError as error:
            problems = problems_in(error)
        except InputError as error:
            problems = error.problems
        for problem in problems:
            self.error(problem.message, place, problem.field, *problem.remedies)
        return None

    def _doubted(self, case: Case, place: str) -> Case:
        """The case as it is, with a notice of each value that no real ship, sea or storm has."""
        known = self._limits[case.kind]
        for values in (case.attributes, case.outcomes, *(member.attributes for _, member in case.all_objects())):
            for name, value in values.items():
                if (limits := known.get(name)) and beyond(value, limits):
                    self.notice(f"kept, but {format_value(value)} is implausible; check it and its unit", place, name)
        return case

    @cached_property
    def _limits(self) -> dict[Kind, dict[str, tuple[float, float] | None]]:
        entries = self.options.vocabulary.attributes
        return {kind: {e.name: limits_of(e.name, e.unit) for e in entries if e.kind == kind} for kind in KINDS}
