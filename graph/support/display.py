"""Display in notebooks. The pages live in a higher layer, which hands down the function that draws them."""

from collections.abc import Callable
from typing import Any

_renderers: list[Callable[[Any], str | None]] = []


def render_with(renderer: Callable[[Any], str | None]) -> None:
    _renderers[:] = [renderer]


class Displayed:
    def _repr_html_(self) -> str | None:
        return _renderers[0](self) if _renderers else None
