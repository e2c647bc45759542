"""Doing the slow first steps before anyone waits for them. Nothing here changes the base."""

from contextlib import suppress

from casegraph.base import Base, Search
from casegraph.files import read_text
from casegraph.graph.errors import CasegraphError
from casegraph.graph.model.case import KINDS, Case
from casegraph.graph.results.answers import Result
from casegraph.graph.support.progress import Progress
from casegraph.views.rendering import templates

_SAMPLES = {"accident": "Tanker on fire after a collision in fog", "typhoon": "Super typhoon, 920 hPa, 58 m/s"}


def catch_up(base: Base) -> list[tuple[Case, Result]]:
    """Pull what has changed, and fit and index, by answering a sample target of each kind."""
    answers = []
    for kind in KINDS:
        with suppress(CasegraphError):  # Such as a base without that kind. A real question will report it.
            target = read_text(_SAMPLES[kind])
            answers.append((target, base.retrieve(target, write=False)))
    return answers


def warm_up(base: Base, progress: Progress | None = None) -> None:
    base.retriever(progress)
    for name in templates().list_templates():
        templates().get_template(name)
    base.targets(1)
    base.drafts(1)
    for target, result in catch_up(base):
        base.target_runs(result.matches[0].key, 1)
        base.history(result.matches[0].key)
        base.search(Search(kind=target.kind, words="fog"))
