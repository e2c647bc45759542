"""What the matches themselves say: what lay behind them, what was recommended, and what responders did."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import Any

from casegraph.graph.model.values import fold
from casegraph.graph.results.answers import Citation, CommonFactor, Match
from casegraph.retrieval.index.precedents import Precedents

_RECOMMENDATIONS = 10


def lessons_of(precedents: Precedents, rows: Sequence[int], matches: Sequence[Match]) -> dict[str, Any]:
    """The fields `factors`, `recommendations` and `actions` of a result."""
    fields = precedents.columns.fields
    behind: dict[str, dict[str, Citation]] = defaultdict(dict)
    for row, match in zip(rows, matches, strict=True):
        for name, quote, page in fields["factors"][row] or ():
            behind[precedents.vocabulary.factor_name(name)].setdefault(match.key, _cited(match, quote, page))
    recording = sum(bool(fields["factors"][row]) for row in rows)
    factors = [
        CommonFactor(name=name, count=len(own), of=recording, cases=list(own.values())) for name, own in behind.items()
    ]
    advised = [
        [_cited(match, quote, page) for quote, page in (fields["recommendations"][row] or ())[:_RECOMMENDATIONS]]
        for row, match in zip(rows, matches, strict=True)
    ]
    # Each match's first, then each one's second, so that one long report does not crowd out the rest.
    in_turn = [citation for citation in chain.from_iterable(zip_longest(*advised)) if citation]
    return {
        "factors": sorted(factors, key=lambda factor: (-factor.count, fold(factor.name))),
        "recommendations": in_turn[:_RECOMMENDATIONS],
        "actions": [_cited(match, match.response) for match in matches if match.response],
    }


def _cited(match: Match, quote: str, page: int | None = None) -> Citation:
    return Citation(id=match.id, key=match.key, name=match.name, source=match.source, quote=quote, page=page)
