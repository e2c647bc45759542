"""The whole base's fit, put to use in a part of the base. It takes no time, and has learned from more cases."""

from collections.abc import Sequence

from casegraph.graph.model.values import fold
from casegraph.graph.results.fits import Fit, Question
from casegraph.retrieval.index.consequences import Consequences
from casegraph.retrieval.index.precedents import Precedents


def narrowed_fit(fit: Fit, whole: Precedents, part: Precedents, scope: str) -> Fit:
    """Each question's level moves as far as the part's average lies from the whole's.

    A question on which all the part's cases agree gets a plain vote.
    """
    usual, own = Consequences.of(whole), Consequences.of(part)
    levels = dict(zip(usual.names, usual.levels.tolist(), strict=True))
    moves = {fold(name): level - levels[name] for name, level in zip(own.names, own.levels.tolist(), strict=True)}
    agreed = {fold(name) for name, varies in zip(own.names, own.varied, strict=True) if not varies}

    def moved(questions: Sequence[Question]) -> list[Question]:
        return [
            Question(name=q.name, level=q.level + moves[fold(q.name)], spread=q.spread, pull=0)
            if fold(q.name) in agreed
            else q.model_copy(update={"level": q.level + moves.get(fold(q.name), 0)})
            for q in questions
        ]

    wording = fit.wording and fit.wording.model_copy(update={"questions": moved(fit.wording.questions)})
    update = {"scope": scope, "cases": len(part), "questions": moved(fit.questions), "wording": wording}
    return fit.model_copy(update=update | {"rates": own.rates})
