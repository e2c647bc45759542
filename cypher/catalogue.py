"""The saved queries in saved/.

A file's first line describes it. `// $name (kind, default): meaning` declares a parameter, with its default as JSON.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from casegraph.cypher import query

_DECLARATION = re.compile(r"// \$(\w+) \(([a-z ]+), (.+?)\): (.+)")


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: str
    default: Any
    meaning: str


@dataclass(frozen=True)
class SavedQuery:
    name: str
    description: str
    parameters: dict[str, Parameter]
    text: str

    def filled_in(self, values: Mapping[str, Any] | None = None) -> str:
        """The query with its values on its first lines, since Browser draws nothing for a script that sets parameters.

        >>> print(*saved_queries()["ship"].filled_in({"ship": "Alba"}).splitlines()[1:3], sep="\\n")
        WITH
          "Alba" AS given_ship  // A ship's name or IMO number.
        """
        chosen = {name: parameter.default for name, parameter in self.parameters.items()} | dict(values or {})
        # A JSON text or number is also a Cypher one.
        written = {name: json.dumps(value, ensure_ascii=False) for name, value in chosen.items()}
        limit = written.pop("limit", "")  # LIMIT takes no variable, so its number stays on the last line.
        lines = [
            f"  {value} AS given_{name}{',' * (place < len(written))}  // {self.parameters[name].meaning}\n"
            for place, (name, value) in enumerate(written.items(), 1)
        ]
        text = re.sub(f"{_DECLARATION.pattern}\n", "", self.text)
        text = re.sub(r"\$(\w+)", lambda use: limit if use[1] == "limit" else f"given_{use[1]}", text)
        return "".join([f"// {self.name}: {self.description}\n", *(["WITH\n", *lines] if lines else []), text]).rstrip()


@cache
def saved_queries() -> Mapping[str, SavedQuery]:
    names = (file.name.removesuffix(".cypher") for file in (files("casegraph.cypher") / "saved").iterdir())
    return {name: _parsed(name) for name in sorted(names) if name[0].isalpha()}


def _parsed(name: str) -> SavedQuery:
    heading, _, text = query(f"saved/{name}").partition("\n")
    parameters: dict[str, Parameter] = {}
    for declaration in _DECLARATION.finditer(text):
        parameter, kind, default, meaning = declaration.groups()
        if parameter in parameters:  # The query has given a part's parameter another default.
            text = text.replace(f"{declaration[0]}\n", "")
        parameters.setdefault(parameter, Parameter(parameter, kind, json.loads(default), meaning))
    return SavedQuery(name, heading.removeprefix("// "), parameters, text)
