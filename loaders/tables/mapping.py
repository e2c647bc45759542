"""The file in which a user says what each column holds."""

import tomllib

from pydantic import ValidationError

from casegraph.graph.errors import InputError
from casegraph.graph.model.case import problems_in
from casegraph.loaders.context import InputFile, ReadOptions
from casegraph.loaders.mapping import Mapping
from casegraph.loaders.parsing.text import read_text


def read_mapping(options: ReadOptions) -> Mapping:
    if options.mapping is None or isinstance(options.mapping, Mapping):
        return options.mapping or Mapping()
    file = InputFile(options.mapping)
    try:
        return Mapping.model_validate(tomllib.loads(read_text(file)))
    except OSError as error:
        raise file.refusal(f"the mapping cannot be read: {error.strerror}") from None
    except ValidationError as error:
        raise InputError(problems_in(error, str(file.path))) from None
    except (ValueError, RecursionError) as error:
        raise file.refusal(f"not valid TOML: {error}") from None
