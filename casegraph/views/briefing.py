"""Answers as one page that needs no network and runs no script."""

from collections.abc import Sequence
from datetime import UTC, datetime

from casegraph.graph.model.case import Case
from casegraph.graph.results.answers import Result
from casegraph.graph.vocabulary import Vocabulary
from casegraph.views.advice import Advice
from casegraph.views.facts import Facts
from casegraph.views.rendering import templates


def briefing(answers: Sequence[tuple[Case, Result]], vocabulary: Vocabulary, at: datetime | None = None) -> str:
    """With a part for each target."""
    parts = [(Facts(vocabulary.normalise(target), vocabulary), Advice(result)) for target, result in answers]
    return templates().get_template("briefing.html").render(parts=parts, at=at or datetime.now(UTC))
