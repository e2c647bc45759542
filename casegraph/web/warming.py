"""Doing the slow first steps before anyone waits for them. Nothing here changes the base."""

from contextlib import suppress

from casegraph.base import Base, Search
from casegraph.files import read_text
from casegraph.graph.errors import CasegraphError
from casegraph.graph.support.progress import Progress
from casegraph.views.rendering import templates

_SAMPLES = ("Tanker on fire after a collision in fog", "Super typhoon, 920 hPa, 58 m/s")


def catch_up(base: Base) -> None:
    """Pull what has changed, and fit and index, by answering a sample target of each kind."""
    for text in _SAMPLES:
        with suppress(CasegraphError):  # Such as a base without that kind. A real question will report it.
            base.retrieve(read_text(text), write=False)


def warm_up(base: Base, progress: Progress | None = None) -> None:
    base.prepare(progress)
    for name in templates().list_templates():
        templates().get_template(name)
    catch_up(base)
    base.targets(1)
    base.drafts(1)
    for case in base.search(Search(words="a", size=1)).cases:
        base.target_runs(case.key, 1)
        base.history(case.key)
