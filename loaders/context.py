"""What every loader is given: the file, the user's options, and a place to report."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypedDict

from pydantic import ValidationError

from casegraph.graph.errors import CasegraphError, InputError, Problem, Remedy
from casegraph.graph.model.case import DEFAULT_COLLECTION, Case, Kind, problems_in
from casegraph.graph.model.severity import Thresholds
from casegraph.graph.vocabulary import AttributeType, Vocabulary, builtin_vocabulary

Records: TypeAlias = list[list[object]]
"""A table in memory, header first, with cells as a workbook holds them."""


class ReadKeywords(TypedDict, total=False):
    """`ReadOptions` as keywords, for `**options: Unpack[ReadKeywords]`."""

    collection: str | None
    kind: Kind | None
    encoding: str | None
    date_order: Literal["dmy", "mdy"] | None
    decimal: Literal["point", "comma"] | None
    mapping: str | os.PathLike[str] | None
    lexicon: str | os.PathLike[str] | None
    skip_invalid: bool
    thresholds: Thresholds
    vocabulary: Vocabulary


@dataclass(frozen=True)
class ReadOptions:
    collection: str | None = None
    kind: Kind | None = None
    encoding: str | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    decimal: Literal["point", "comma"] | None = None
    mapping: Path | None = None
    lexicon: Path | None = None
    skip_invalid: bool = False
    thresholds: Thresholds = field(default_factory=Thresholds)
    vocabulary: Vocabulary = field(default_factory=builtin_vocabulary)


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

    @property
    def name(self) -> str:
        """The file's name as valid text, which under an ASCII locale a Chinese one is not."""
        return os.fsencode(self.path.name).decode(errors="replace")

    def error(self, message: str, place: str = "", field: str = "", *remedies: Remedy) -> None:
        self.errors.append(Problem(message, str(self.path), place, field, remedies))

    def reject(self, error: ValueError, place: str = "", field: str = "") -> None:
        """Record what a parser raised, with any remedies that it carries."""
        message, remedies = (error.message, error.remedies) if isinstance(error, CasegraphError) else (str(error), ())
        self.error(message, place, field, *remedies)

    def notice(self, message: str, place: str = "", field: str = "", *remedies: Remedy) -> None:
        self.notices.append(Problem(message, str(self.path), place, field, remedies))

    def refusal(self, message: str, place: str = "", field: str = "", *remedies: Remedy) -> InputError:
        """The exception to raise when nothing more can be read from the file."""
        return InputError([Problem(message, str(self.path), place, field, remedies)])

    def case(self, fields: dict[str, Any], place: str = "") -> Case | None:
        """A checked case under the vocabulary's names, or `None` with its errors recorded."""
        collection = self.options.collection or fields.get("collection") or DEFAULT_COLLECTION
        try:
            case = Case.model_validate({"source": {"file": self.name}, **fields, "collection": collection})
            return self.options.vocabulary.normalise(case)
        except ValidationError as error:
            problems = problems_in(error)
        except InputError as error:
            problems = error.problems
        for problem in problems:
            self.error(problem.message, place, problem.field, *problem.remedies)
        return None
