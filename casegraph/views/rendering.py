"""The one template environment. Everything that it prints is escaped."""

from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from casegraph.views.maps import TrackMap
from casegraph.views.storms import country_table, landfall_words
from casegraph.views.wording import FILTERS


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("casegraph"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    sheets = (files("casegraph") / "static" / name for name in ("style.css", "answer.css"))
    environment.globals["stylesheet"] = Markup("".join(sheet.read_text(encoding="utf-8") for sheet in sheets))
    environment.globals |= {"answer_map": TrackMap.of, "country_table": country_table}
    environment.filters |= FILTERS | {"landfall_words": landfall_words}
    return environment
