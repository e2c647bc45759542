"""What a reader needs in order to weigh an answer: who stands behind it, where it is weak, and what to ask next."""

from collections.abc import Iterator, Sequence

import numpy as np

from casegraph.graph.model.columns import Codes
from casegraph.graph.model.values import fold, format_value
from casegraph.graph.results.answers import Match, Population, Unknown
from casegraph.graph.tracks.background import BACKGROUND
from casegraph.graph.tracks.derived import ONLY_DERIVED
from casegraph.retrieval.evidence.attributes import StatedAttribute, stated_by
from casegraph.retrieval.evidence.fusion import weights_in
from casegraph.retrieval.evidence.scales import positions
from casegraph.retrieval.index.features import Feature, features_of
from casegraph.retrieval.index.values import UNKNOWN
from casegraph.retrieval.learned.neighbourhood import Neighbourhood
from casegraph.retrieval.query import Query

_SMALL_BASE = 50
_SWAYED_BASE = 1_000  # In a smaller one, a single case can move the trend visibly.
_FEW_RECORDS = 20
_POOR_SCORE = 0.4
_POOR_FOR_A_TEXT = 0.2
_FAR_BEYOND = 0.1  # Of the stored range.
# Nobody needs to go and find these out, or could.
_NOT_ASKED = ("Basin", "Flag", "Hour", "Month", *BACKGROUND, *ONLY_DERIVED)


def population(nearby: Neighbourhood) -> Population:
    fields = nearby.precedents.columns.fields

    def whole() -> tuple[list[str], Codes, list[int], str | None, str | None]:
        codes = {name: code for code, name in enumerate(sorted(set(fields["collection"])))}
        column = np.fromiter(map(codes.__getitem__, fields["collection"]), dtype=np.intp)
        dates = list(filter(None, fields["date"]))
        return list(codes), column, np.bincount(column).tolist(), min(dates, default=None), max(dates, default=None)

    names, collections, stored, first, last = nearby.precedents.kept(population, whole)
    sizes = (stored - np.bincount(collections.take(nearby.query.left_out), minlength=len(names))).tolist()
    shares = np.bincount(collections.take(nearby.rows), nearby.overall_shares, minlength=len(names)).tolist()
    return Population(
        cases=sum(sizes),
        scope=nearby.fit.scope or None,
        first=first and first[:10],
        last=last and last[:10],
        collections={name: size for name, size in zip(names, sizes, strict=True) if size},
        shares={name: share for name, size, share in zip(names, sizes, shares, strict=True) if size},
    )


def most_useful_unknown(nearby: Neighbourhood, asked: Sequence[int]) -> Unknown | None:
    """The attribute whose values among the voters move the trend most; failing a trend, the heaviest."""
    weights, stated = weights_in(nearby.precedents, nearby.fit), nearby.similarity.attributes
    unknown = [
        feature
        for key, feature in features_of(nearby.precedents).items()
        if key not in stated and weights[key] and not feature.hindsight and feature.name not in _NOT_ASKED
    ]
    if not unknown:
        return None
    changes = _changes(nearby, asked) if len(unknown) > 1 else {}
    ranked = sorted(unknown, key=lambda feature: (-changes.get(feature, 0), -weights[feature.key] * feature.cases))
    voters = nearby.rows[nearby.overall_shares > 0]
    best = next((feature for feature in ranked if _tells_apart(feature, voters)), None)
    return Unknown(name=best.name, object=best.reference) if best else None


def _changes(nearby: Neighbourhood, asked: Sequence[int]) -> dict[Feature, float]:
    shares, effects = nearby.shares, nearby.effects
    means, squares = np.einsum("vq,fvq->fq", shares, effects), np.einsum("vq,fvq,fvq->fq", shares, effects, effects)
    spread = np.sqrt(np.maximum(squares - means**2, 0))
    if nearby.base.are_chances:
        chances = nearby.base.from_level(nearby.levels)
        spread *= chances * (1 - chances)
    return dict(zip(nearby.features, spread[:, asked].sum(axis=1).round(6).tolist(), strict=True))


def _tells_apart(feature: Feature, voters: Codes) -> bool:
    """An attribute on which the voters agree cannot change the answer, however they spell it."""
    values, codes = feature.values, set(feature.codes.take(voters).tolist()) - {UNKNOWN}
    if len(codes) > 1 and values.words.spellings:
        words = values.words
        return len({tuple(words.word[words.code == code].tolist()) or code for code in codes}) > 1
    return len(codes) > 1


def warnings(nearby: Neighbourhood, matches: Sequence[Match], asked: Sequence[int]) -> Iterator[str]:
    stated, base = nearby.similarity.attributes, nearby.base
    kind, cases = nearby.precedents.kind, len(nearby.precedents) - len(nearby.query.left_out)
    # No two accounts are worded alike, and the more a text tells, the lower all scores are. Only the text is judged.
    if nearby.text:
        if nearby.text.similarity(nearby.rows).max() < _POOR_FOR_A_TEXT:
            yield "No stored account is worded much like this report, so read the precedents before trusting them."
    elif matches[0].score < max(nearby.fit.poor_score, _POOR_SCORE):
        yield f"This {kind} is unlike any stored: the best match scores only {matches[0].score:.2f}."
    if strange := dict.fromkeys(filter(None, map(_beyond_the_base, stated.values()))):
        yield f"Outside what the base has seen: {'; '.join(strange)}."
    if cases < _SMALL_BASE:
        yield f"The base is too small to trust: it holds {cases} {kind}{'s' * (cases != 1)}. Read the precedents."
    elif thin := [f"{base.names[c]} ({base.counts[c]})" for c in asked if base.counts[c] < _FEW_RECORDS]:
        yield f"Too few cases record these for the answer to be trusted: {', '.join(thin)}."
    if not nearby.answers.recorded.any():
        yield f"No stored {kind} records {'a scenario' if base.are_chances else 'an amount'} to predict from."


def uncompared_notes(nearby: Neighbourhood) -> Iterator[str]:
    labels = [label for label in stated_by(nearby.query) if fold(label) not in nearby.similarity.attributes]
    if names := dict.fromkeys(map(_plain, labels) if nearby.query.objects else labels):
        yield f"Not compared, because no stored {nearby.precedents.kind} has them: {', '.join(names)}."


def _plain(label: str) -> str:
    _, holder, name = label.split("/", 2)
    return f"{name} of the other vessel" if holder == "Other vessel" else name


def stored_target_notes(query: Query) -> Iterator[str]:
    """Why the answer for a stored case is better than one for a new case would be."""
    target, definition = query.target, query.precedents.definition
    stated = dict.fromkeys([*target.attributes, *(name for _, m in target.all_objects() for name in m.attributes)])
    late = [name for name in stated if (d := definition(name)) and (d.hindsight or d.outcome) and not d.identifier]
    if late:
        yield f"It is compared on facts that were known only afterwards: {', '.join(late)}."
    if late or len(query.precedents) < _SWAYED_BASE:
        yield "The fit has seen it, so this answer is no test of accuracy: an evaluation is."


def _beyond_the_base(piece: StatedAttribute) -> str | None:
    feature, scaled = piece.feature, piece.scaled
    if scaled.own.values is feature.values and feature.counts[scaled.code]:
        return None
    place, stated = positions(scaled.own.values)[scaled.code], f"{feature.name} of {format_value(piece.value)}"
    if scaled.is_text:
        # The fit lists the commoner texts; a rare one is sought only when none of those is the target's.
        if scaled.own.membership[scaled.code].any() or (scaled.table[1:][feature.counts[1:] > 0] >= 0.99).any():
            return None
        return None if isinstance(piece.value, list) else stated
    if not (knots := scaled.own.scale.knots):
        return f"{stated} is a number among texts"
    margin = _FAR_BEYOND * (knots[-1] - knots[0])
    if knots[0] - margin <= place <= knots[-1] + margin:
        return None
    stored = positions(feature.values)[feature.counts > 0]
    if (stored <= place).any() and (stored >= place).any():  # A case since the fit has widened the range.
        return None
    return f"{stated} is {'above' if place > knots[-1] else 'below'} anything stored"
