"""Every query, as a named file. Users' text reaches a query only as a parameter.

A line `// include _part` stands for the file of that name in the same folder, and `// include cases/_part` in another.
"""

import re
import textwrap
from functools import cache
from importlib.resources import files

_INCLUDE = re.compile(r"^( *)// include (\w+/)?(\w+)\n", re.MULTILINE)


@cache
def query(name: str) -> str:
    """The text of a query such as "cases/list_cases", with the parts that it includes."""
    text = (files(__name__) / f"{name}.cypher").read_text(encoding="utf-8")
    folder = name.partition("/")[0] + "/"
    return _INCLUDE.sub(lambda line: textwrap.indent(query((line[2] or folder) + line[3]), line[1]), text)
