"""Who votes on one target, with what share, and what they say."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from casegraph.graph.model.columns import Codes, Floats, Mask
from casegraph.graph.model.severity import CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS
from casegraph.graph.model.values import fold
from casegraph.graph.results.answers import Support, Vote
from casegraph.graph.results.fits import Fit, Question, Wording
from casegraph.retrieval.evidence.attributes import scaled_values
from casegraph.retrieval.evidence.fusion import Similarity
from casegraph.retrieval.evidence.rule import TIED, nearest_first, to_votes
from casegraph.retrieval.evidence.search import nearest
from casegraph.retrieval.index.consequences import Consequences
from casegraph.retrieval.index.features import features_of
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.index.values import UNKNOWN, ratio
from casegraph.retrieval.learned.votes import VOTERS, Tally
from casegraph.retrieval.learned.wording import OTHER_WORDS, WordTrend
from casegraph.retrieval.published.base_rates import from_logs, outcome_table
from casegraph.retrieval.query import Query

_TIED_VOTERS = 800
_FEWEST_RECORDING = 50
_WORDS, _TELLING = 5, 0.05
LISTED = 20
"""So many of the best matches, with ties in id order, are always among the voters."""


class _AlignedFit:
    """A fit's questions and trend, in the order of the base's answers. A new question gets a plain vote."""

    def __init__(self, precedents: Precedents, fit: Fit, wording: Wording | None) -> None:
        base, stored = Consequences.of(precedents), features_of(precedents)
        places = {fold(question.name): place for place, question in enumerate(fit.questions)}
        columns = [places.get(fold(name), -1) for name in base.names]
        self.questions = [
            (wording or fit).questions[place].model_copy(update={"name": name})
            if place >= 0
            else Question(name=name, level=base.levels[column], spread=base.deviations[column])
            for column, (name, place) in enumerate(zip(base.names, columns, strict=True))
        ]
        self.levels = np.array([question.level for question in self.questions])
        self.arrangement = (np.arange(len(fit.questions))[:, None] == np.array(columns, dtype=np.intp)).astype(float)
        """Effects on the fit's questions, times this, are effects on the base's."""
        self.features = [stored[key] for key, scale in fit.scales.items() if scale.effects and key in stored]
        self.effects = [scaled_values(feature, fit).effects @ self.arrangement for feature in self.features]
        self.words = WordTrend(wording) if wording else None
        self.graded = list(_graded(base))
        self.rarest_first: list[int] = np.argsort(base.counts, kind="stable").tolist()


def _graded(base: Consequences) -> Iterator[tuple[int, int, float]]:
    """The columns of a general scenario and its major kind, and the share of the general that are likely major.

    A spill with no figure stands as general and cannot vote for major, while every case with no spill votes against.
    It is taken to be major as often as spills with a figure are.
    """
    for names in (CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS):
        if set(names) <= set(base.names):
            general, major = map(base.names.index, names)
            minor, grave = base.table[:, general] == 1, base.table[:, major] == 1
            unsized = minor & ~base.recorded[:, major]
            if unsized.any() and grave.any():
                yield general, major, unsized.sum() / minor.sum() * grave.sum() / (grave | (minor & ~unsized)).sum()


def _telling_words(words: Sequence[str], moves: Floats) -> tuple[list[str], Floats]:
    """Each word's move of each level, and last the other words' together. Only the few largest stand alone."""
    named = [place for place, word in enumerate(words) if word != OTHER_WORDS]
    sizes = np.abs(moves[named])
    alone = moves[named] * ((sizes >= _TELLING) & ((-sizes).argsort(axis=0).argsort(axis=0) < _WORDS))
    return [*(words[place] for place in named), OTHER_WORDS], np.vstack([alone, moves.sum(axis=0) - alone.sum(axis=0)])


class Neighbourhood:
    """A target's nearest cases. Arrays are by `rows`, nearest first, and by the base's scenarios or outcomes."""

    def __init__(self, query: Query) -> None:
        query, precedents = query.without_twins(), query.precedents
        if len(query.left_out) == len(precedents):
            raise query.refusal("nothing to compare: the base holds only records of this same event")
        similarity = Similarity(query)
        self.query, self.precedents, self.similarity = query, precedents, similarity
        self.fit = fit = similarity.fit
        self.base = Consequences.of(precedents)
        self.text = similarity.text
        wording = fit.wording if self.text else None
        aligned = precedents.kept((Neighbourhood, fit.id, not wording), lambda: _AlignedFit(precedents, fit, wording))
        self._aligned = aligned
        self.questions, self.features = aligned.questions, aligned.features
        self.rows, self.logs = self._shortlist()
        self.events = precedents.events.take(self.rows)
        self.twins = self._twins()
        """For each event with several records among the voters, their places."""
        self.answers = self._one_answer_an_event()
        self.votes = to_votes(self.logs)
        recorded = self.votes[:, None] * self.answers.recorded
        self.shares = ratio(recorded, recorded.sum(axis=0))

        self.effects = effects = np.empty((len(self.features), len(self.rows), len(self.questions)))
        """By feature, voter and question."""
        own = np.zeros((1, len(self.features), len(self.questions)))
        for place, (feature, by_value) in enumerate(zip(self.features, aligned.effects, strict=True)):
            codes = feature.codes.take(self.rows)
            by_value.take(codes, axis=0, out=effects[place], mode="clip")
            if piece := similarity.attributes.get(feature.key):
                value = piece.scaled
                # A broad term stands for the voters that fall under it: a tanker is some kind of tanker.
                if value.is_text and (under := self.votes * ((value.table[codes] >= 1) & (codes != UNKNOWN))).any():
                    own[0, place] = under @ effects[place] / under.sum()
                else:
                    own[0, place] = value.own.effects[value.code] @ aligned.arrangement
        known = np.array([[feature.key in similarity.attributes for feature in self.features]], dtype=bool)
        self.tally = Tally.count(self.votes[None], self.answers, aligned.levels, self.effects, own, known)
        self.words: list[str] = []
        self.word_moves = np.zeros((0, len(self.questions)))
        """How far each of the words of the target's text moves each level."""
        if aligned.words:
            self.words, moves = aligned.words.effects(query.target)
            self.word_moves = moves @ aligned.arrangement
            self.tally = replace(self.tally, wording=(moves.sum(axis=0) + aligned.words.offsets) @ aligned.arrangement)
        self.levels: Floats = self.tally.levels(self.questions)[0]
        for general, major, hidden in aligned.graded:
            chances = self.base.from_level(self.levels)
            chances[[general, major]] += np.array([-hidden, hidden]) * min(chances[general], 1 - chances[major])
            self.levels[[general, major]] = self.base.to_level(chances)[[general, major]]

    def _shortlist(self) -> tuple[Codes, Floats]:
        """The nearest cases and, for a question that few of them record, the nearest that do."""
        base, allowed = self.base, self.query.allowed
        rows, logs = self._nearest(VOTERS, allowed)
        recording = base.recorded[rows].sum(axis=0)
        for column in self._aligned.rarest_first:
            if recording[column] < min(_FEWEST_RECORDING, base.counts[column]):
                more, more_logs = self._nearest(2 * _FEWEST_RECORDING, base.recorded[:, column] & allowed)
                new = ~np.isin(more, rows, assume_unique=True)
                rows, logs = np.append(rows, more[new]), np.append(logs, more_logs[new])
                recording = base.recorded[rows].sum(axis=0)
        order = nearest_first(self.precedents, rows, logs)
        return rows[order], logs[order]

    def _nearest(self, count: int, among: Mask) -> tuple[Codes, Floats]:
        """Cases that tie with the last come too, or a sample of them: ids follow time or source, so cannot choose."""
        precedents, (rows, logs) = self.precedents, nearest(self.similarity, count, among)
        if len(rows) <= _TIED_VOTERS:
            return rows, logs
        tied = logs <= np.partition(logs, -count)[-count] + TIED
        if len(last := rows[tied]) > _TIED_VOTERS:
            listed = last[np.argpartition(precedents.id_order[last], LISTED)[:LISTED]]
            kept = ~tied | np.isin(rows, np.append(listed, precedents.sample(last, _TIED_VOTERS)), kind="table")
            rows, logs = rows[kept], logs[kept]
        return rows, logs

    def _twins(self) -> dict[int, list[int]]:
        records: dict[int, list[int]] = {}
        for place in np.flatnonzero(self.precedents.event_sizes.take(self.events) > 1).tolist():
            records.setdefault(self.events.item(place), []).append(place)
        return {event: places for event, places in records.items() if len(places) > 1}

    def _one_answer_an_event(self) -> Consequences:
        """Of several records of one event, the nearest that records a question answers it."""
        table = self.base.table[self.rows]
        for places in self.twins.values():
            records = table[places]
            records[np.cumsum(~np.isnan(records), axis=0) > 1] = np.nan
            table[places] = records
        return Consequences(self.base.names, table, self.base.are_chances)

    @cached_property
    def overall_shares(self) -> Floats:
        """Each voter's mean share over the questions; in a base that records none, its share of the similarity."""
        shares = self.shares.sum(axis=1) if self.shares.any() else self.votes
        return np.asarray(shares / shares.sum())

    def support(self, asked: Sequence[int]) -> dict[str, Support]:
        """Where each answer comes from."""
        base, top = self.base, self.query.options.top
        vote, means, said = self.tally.vote[0], base.means, self.answers.table
        corrections = self.tally.corrections[0] * np.array([question.pull for question in self.questions])
        words, by_word = _telling_words(self.words, self.word_moves * [question.heed for question in self.questions])
        labels, moves = [*(feature.label for feature in self.features), *words], np.vstack([corrections, by_word])
        left = self.levels - base.to_level(vote) - moves.sum(axis=0)
        largest = (-np.abs(moves.T)).argsort(kind="stable").tolist()
        counts = (np.abs(moves) > 1e-12).sum(axis=0).tolist()
        named, growth = (said == 1, math.e) if base.are_chances else (self.answers.recorded, 10.0)
        if not base.are_chances:
            (vote, means), said = from_logs(np.array([vote, means])), outcome_table(self.precedents)[1][self.rows]
        ids, keys, names = (self.precedents.columns.fields[name] for name in ("id", "key", "name"))
        support, factors = {}, (growth**moves.T).tolist()
        for column in asked:
            places = named[:, column].nonzero()[0][:top]
            rows, shares, values = (a[places].tolist() for a in (self.rows, self.shares[:, column], said[:, column]))
            support[base.names[column]] = Support(
                vote=vote.item(column),
                base=means.item(column),
                recorded=base.counts.item(column),
                voters=self.answers.counts.item(column),
                corrections={labels[place]: factors[column][place] for place in largest[column][: counts[column]]},
                calibration=growth ** left.item(column),
                cases=[
                    Vote(id=ids[row], key=keys[row], name=names[row], share=share, value=value)
                    for row, share, value in zip(rows, shares, values, strict=True)
                ],
            )
        return support
