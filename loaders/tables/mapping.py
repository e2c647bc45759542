"""The file in which a user says what each column holds."""

import tomllib

from pydantic import Field, ValidationError

from casegraph.graph.errors import InputError
from casegraph.graph.model.case import Kind, problems_in
from casegraph.graph.model.values import Record
from casegraph.loaders.context import InputFile, ReadOptions
from casegraph.loaders.parsing.text import read_text
from casegraph.loaders.tables.columns import Column


class Mapping(Record):
    kind: Kind | None = None
    unknown: list[str] = Field(default_factory=list)
    """More ways in which this table's cells say that a value is not known."""
    columns: dict[str, Column] = Field(default_factory=dict)


def read_mapping(options: ReadOptions) -> Mapping:
    if options.mapping is None:
        return Mapping()
    file = InputFile(options.mapping)
    try:
        return Mapping.model_validate(tomllib.loads(read_text(file)))
    except OSError as error:
        raise file.refusal(f"the mapping cannot be read: {error.strerror}") from None
    except ValidationError as error:
        raise InputError(problems_in(error, str(file.path))) from None
    except (ValueError, RecursionError) as error:
        raise file.refusal(f"not valid TOML: {error}") from None
