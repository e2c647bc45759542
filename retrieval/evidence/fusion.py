"""A target's evidence: each thing that it knows, fused by the GC rule into every case's plausibility."""

from functools import cached_property

import numpy as np

from casegraph.graph.model.case import CaseObject, merge_objects
from casegraph.graph.model.columns import Codes, Floats, Mask
from casegraph.graph.model.values import Value, fold
from casegraph.graph.results.answers import ScenarioScore
from casegraph.graph.results.fits import Fit
from casegraph.retrieval.evidence.attributes import LAYOUT_KEY, Clue, is_settled, scaled_values, weights_of
from casegraph.retrieval.evidence.layers import completeness, layout_similarity
from casegraph.retrieval.evidence.search import StormSearch
from casegraph.retrieval.index.features import Consequences, features_of, label_of
from casegraph.retrieval.index.layers import LayerScores, Overlap
from casegraph.retrieval.index.scenarios import ScenarioIndex
from casegraph.retrieval.learned.votes import SHARPNESS, TIED, log_plausibility, to_score
from casegraph.retrieval.query import Query

_DISSENT = 0.03  # All else equal, what the cases that contradict a known scenario weigh against those that agree.
_FEW = 1 / 30  # Of the base. So few cases are compared one by one, not sought among the rest.


class Evidence:
    def __init__(self, query: Query, fit: Fit, settled_only: bool = False) -> None:
        """With `settled_only`, it leaves out whatever would make a score depend on the other cases."""
        self.query, self.fit, self.precedents, self._settled_only = query, fit, query.precedents, settled_only
        target = query.target
        self.weights = weights_of(self.precedents, fit)
        self.objects: list[CaseObject] = merge_objects(member for _, member in target.all_objects())
        self.clues: dict[str, Clue] = {}
        self.unmatched: list[str] = []
        """The target's attributes that no precedent has."""
        for name in self.precedents.vocabulary.in_order(target.kind, target.attributes):
            self._compare(None, name, target.attributes[name])
        for member in self.objects:
            for name, value in member.attributes.items():
                self._compare(member.reference, name, value)
        self.known = {scenario.type: True for scenario in target.scenarios} | dict.fromkeys(target.ruled_out, False)
        """The scenarios that the target lists or rules out."""

        self._others: list[tuple[Floats, float]] = []
        """Beside the clues: each case's similarity in a known scenario or in its layout, and the weight."""
        for name, present in self.known.items():
            self._add_scenario(name, present)
        if self.objects:
            self._add_layout()
        weights = [*(clue.weight for clue in self.clues.values()), *(weight for _, weight in self._others)]
        self.floor = log_plausibility(0, np.array(weights)).sum()
        """The plausibility, in logs, of a case that matches in nothing."""
        if not self.floor:
            reason = "every weight that applies is pinned at 0" if self.clues else "no stored {} has anything it states"
            raise query.refusal("nothing to compare: " + reason.format(target.kind))

    def nearest(self, count: int, among: Mask) -> tuple[Codes, Floats]:
        """The most plausible cases and all that tie with the last, in no order, with their plausibilities in logs."""
        if (size := int(np.count_nonzero(among))) < _FEW * len(among):
            rows = np.flatnonzero(among)
            logs = self._logs(rows)
        elif self._search:
            return self._search.nearest(self.clues, count, among)
        else:
            rows, logs = None, self._all_logs if size == len(among) else np.where(among, self._all_logs, -np.inf)
        last = np.partition(logs, -min(count, size))[-min(count, size)] if size else np.inf
        near = np.flatnonzero(logs >= last - TIED)
        return near if rows is None else rows[near], logs[near]

    def scores(self, logs: Floats) -> Floats:
        return to_score(logs, self.floor)

    def scenario_scores(self, rows: Codes) -> list[list[ScenarioScore]]:
        """Each precedent's scenarios, with their layered similarity to the target."""

        def measure(member: CaseObject, name: str) -> tuple[Floats, float]:
            if clue := self.clues.get(fold(label_of(member.reference, name))):
                return clue.reading.table, clue.weight
            return np.zeros(len(self.precedents.attribute("facts", name).values)), 0

        owners, scenarios = self.precedents.entries_of("scenarios", rows)
        layers = LayerScores(self._overlap, measure, among=scenarios)
        found: list[list[ScenarioScore]] = [[] for _ in rows]
        for place, owner in enumerate(owners.tolist()):
            found[owner].append(layers.summary(place))
        return found

    @cached_property
    def _search(self) -> StormSearch | None:
        search = None if self._settled_only else StormSearch.once_it_pays(self.precedents, self.fit)
        return search if search and self.clues.keys() <= search.places.keys() else None

    @cached_property
    def _all_logs(self) -> Floats:
        return self._logs(None)

    def _logs(self, rows: Codes | None) -> Floats:
        logs = np.zeros(len(self.precedents if rows is None else rows))
        for clue in self.clues.values():
            logs += clue.logs(rows)
        for similarity, weight in self._others:
            logs += log_plausibility(similarity if rows is None else similarity[rows], weight)
        return logs

    @cached_property
    def _overlap(self) -> Overlap:
        return Overlap(ScenarioIndex.of(self.precedents), self.objects)

    def _compare(self, reference: str | None, name: str, value: Value) -> None:
        label, left_out = label_of(reference, name), self.query.left_out
        feature = features_of(self.precedents).get(fold(label))
        if feature and self._settled_only and not is_settled(self.fit, feature):
            return
        if feature and (feature.cases > len(left_out) or feature.cases > np.count_nonzero(feature.codes[left_out])):
            reading = scaled_values(self.precedents, self.fit, feature).read(value, feature.code_of(value))
            self.clues[feature.key] = Clue(feature, value, reading, self.weights[feature.key])
        elif self.precedents.is_compared(name):
            self.unmatched.append(label)

    def _add_layout(self) -> None:
        complete = completeness(sum(not clue.feature.hindsight for clue in self.clues.values()), self.fit.usual_facts)
        layout = layout_similarity(self._overlap, complete)
        if layout.any(where=self.query.allowed):
            self._others.append((layout, self.weights[LAYOUT_KEY]))

    def _add_scenario(self, name: str, present: bool) -> None:
        """Condition on a known scenario. A case that leaves it unrecorded counts by the chance that it agrees."""
        answers = Consequences.of(self.precedents)
        if fold(name) not in (names := list(map(fold, answers.names))):
            return
        states = answers.table[:, names.index(fold(name))]
        agreeing, unrecorded = states == present, np.isnan(states)
        rate = self.fit.rates.get(fold(name), 0)
        if not 0 < rate < 1:  # Unknown to the fit, or always the same in it.
            if self._settled_only or not agreeing.any(where=self.query.allowed):
                return
            rate = states[~unrecorded & self.query.allowed].mean()
        chance = rate if present else 1 - rate
        weight = 1 - (_DISSENT * chance) ** (1 / SHARPNESS)
        self._others.append((np.where(unrecorded, 1 - (1 - chance ** (1 / SHARPNESS)) / weight, agreeing), weight))
