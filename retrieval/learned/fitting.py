"""Fitting the default methods to a base. It works on a bounded sample, drawn and ordered by the cases' keys."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from casegraph.graph.model.columns import Codes, Floats, Mask
from casegraph.graph.model.values import fold
from casegraph.graph.results.fits import ACCOUNT, Fit, Question, Scale, pinned
from casegraph.retrieval.evidence.attributes import ranked
from casegraph.retrieval.evidence.fusion import evidence_in, labels_in
from casegraph.retrieval.evidence.rule import SHARPNESS
from casegraph.retrieval.index.accounts import Accounts
from casegraph.retrieval.index.consequences import Consequences
from casegraph.retrieval.index.features import Feature, features_of
from casegraph.retrieval.index.precedents import Precedents
from casegraph.retrieval.learned import freshness
from casegraph.retrieval.learned.calibration import calibrate, choose_threshold, with_ranges
from casegraph.retrieval.learned.trends import learn_scales, restated, rounded
from casegraph.retrieval.learned.trials import Fold, Trial, learn_weights
from casegraph.retrieval.learned.wording import FEWEST_ACCOUNTS, WordLearner

_SAMPLE = 4_000
_FEATURES = 40
_QUESTIONS = 40
_FOLDS = 5
_POOL = 2_500
_PAIRS = 3e7  # Of a target's value and a voter's, over all the trials.
_FEWEST_FOR_TRIALS = 10
_FIRST_REPORT_FACTS = 3
_ACCOUNTS_OF_HALF_WORTH = 200


@dataclass(frozen=True)
class _Sample:
    cases: Precedents
    order: Codes
    folds: Codes
    """For each of `order`. An event's records are in the same."""
    features: dict[str, Feature]
    """Those to learn from: the best recorded, unless known only in hindsight or pinned at 0."""
    ranked: dict[str, Scale]
    answers: Consequences
    telling: Mask
    """The questions that teach something: their answers vary, and restate no attribute."""
    restated: Mask

    @property
    def usual_facts(self) -> float:
        return round(sum(feature.cases for feature in self.features.values()) / len(self.order), 2)

    def fold(self, rows: Codes) -> Fold:
        scaled, levels = learn_scales(self.features, self.ranked, rows, self.answers.part(rows), self.telling)
        return Fold(self.cases, self.features, scaled, levels, self.answers, rows[:_POOL], self.usual_facts)


def fit_base(precedents: Precedents, scope: str = "", pins: Mapping[str, float] | None = None) -> Fit:
    pins = dict(pins or {})
    sample = _draw_sample(precedents, pins)
    whole = sample.fold(sample.order)
    usual = round(1 / max(SHARPNESS, sample.usual_facts), 4)
    trials = _trials(sample)
    pinned_at = {label: pinned(pins, label, name) for label, name in labels_in(precedents).items()}
    by_label = {
        label: (evidence.usual_weight or usual) if (pin := pinned_at[label]) is None else pin
        for evidence in evidence_in(precedents)
        for label in evidence.labels()
    }
    learned = list(trials[0].distances) if trials else []
    free = np.array([pinned_at[label] is None for label in learned], dtype=bool)
    weights = learn_weights(trials, np.array([by_label[label] for label in learned]), free, sample.telling)
    by_label |= zip(learned, weights.tolist(), strict=True)
    levels, deviations = rounded(whole.levels), rounded(sample.answers.part(sample.order).deviations)
    questions = [
        Question(name=name, level=levels[column], spread=deviations[column], restates=sample.restated[column])
        for column, name in enumerate(sample.answers.names)
    ]
    features = features_of(precedents).values()
    others = {f.key: ranked(f) for f in features if f.key not in whole.scaled}
    fit = Fit(
        kind=precedents.kind,
        scope=scope,
        cases=len(precedents),
        weights=by_label,
        pins=pins,
        usual_weight=usual,
        usual_facts=sample.usual_facts,
        scales={key: own.scale for key, own in whole.scaled.items()} | others,
        questions=questions,
        corpus=Accounts.of(precedents).corpus if ACCOUNT in by_label else None,
        rates=Consequences.of(precedents).rates,
        recipe=freshness.recipe(precedents),
        fingerprints=freshness.fingerprints(precedents),
        recorded=freshness.recorded(precedents),
    )
    if trials and fit.weights.get(ACCOUNT):
        fit = _with_text(fit, precedents, sample, trials)
    fit = _calibrated(fit, sample, trials, weights) if trials else fit
    heaviest_first = sorted(fit.weights.items(), key=lambda pair: (-pair[1], fold(pair[0])))
    return fit.model_copy(update={"weights": dict(heaviest_first)}).identified()


def _draw_sample(precedents: Precedents, pins: Mapping[str, float]) -> _Sample:
    """One record of each event and country, from the cases that record what followed if any do."""
    recording = Consequences.of(precedents).recorded.any(axis=1)
    rows = precedents.sample(np.flatnonzero(recording | ~recording.any()), _SAMPLE)
    countries = precedents.columns.fields["country"] if precedents.kind == "typhoon" else None
    firsts: dict[tuple[int, str | None], int] = {}
    for row, event in zip(rows.tolist(), precedents.events[rows].tolist(), strict=True):
        firsts.setdefault((event, countries[row] if countries else None), row)
    rows = np.array(list(firsts.values()), dtype=np.intp)
    numbers = {event: number for number, event in enumerate(dict.fromkeys(event for event, _ in firsts))}
    folds = np.array([numbers[event] % _FOLDS for event, _ in firsts])
    keep = np.zeros(len(precedents), dtype=bool)
    keep[rows] = True
    cases = precedents.part(keep)
    order = (np.cumsum(keep) - 1)[rows]

    usable = [f for f in features_of(cases).values() if not f.hindsight and pinned(pins, f.label, f.name) != 0]
    features = {feature.key: feature for feature in sorted(usable, key=lambda f: -f.cases)[:_FEATURES]}
    stored = features_of(precedents)
    scales = {key: ranked(stored[key]) for key in features}

    answers = Consequences.of(cases)
    ordered = answers.part(order)
    varied = np.flatnonzero(ordered.varied)
    columns = np.sort(varied[np.argsort(-(ordered.deviations**2 * ordered.counts)[varied], kind="stable")[:_QUESTIONS]])
    answers = answers.part(np.arange(len(cases)), columns)
    repeats = restated(features, order, answers.part(order))
    return _Sample(cases, order, folds, features, scales, answers, ~repeats | repeats.all(), repeats)


def _trials(sample: _Sample) -> list[Trial]:
    """A trial for each fold, or for as few as hold all the targets that there is time for."""
    count = len(sample.order)
    if count < _FEWEST_FOR_TRIALS or not (sample.features or Accounts.of(sample.cases).told.any()):
        return []
    wanted = int(_PAIRS / (sample.usual_facts + 1) / min(count, _POOL))
    trials = []
    for number in range(_FOLDS):
        held = sample.folds == number
        if len(targets := sample.order[held][: max(wanted, 0)]) and not held.all():
            trials.append(Trial(sample.fold(sample.order[~held]), targets))
        wanted -= len(targets)
    return trials


def _calibrated(fit: Fit, sample: _Sample, trials: list[Trial], weights: Floats) -> Fit:
    """Every other target is tried again as a first report, so that the answers hold for those too."""
    tallies, scores = zip(*(trial.run(weights) for trial in trials), strict=True)
    update: dict[str, object] = {"poor_score": round(float(np.quantile(np.concatenate(scores), 0.01)), 3)}
    if fit.questions:
        targets = np.concatenate([trial.targets for trial in trials])
        facts = max(min(_FIRST_REPORT_FACTS, int(sample.usual_facts / 2)), 1)
        brief = [Trial(trial.fold, trial.targets[::2], facts) for trial in trials]
        every = [*tallies, *(trial.run(weights)[0] for trial in brief)]
        truth = sample.answers.part(np.concatenate([targets, *(trial.targets for trial in brief)]))
        questions = calibrate(fit.questions, every, truth)
        if truth.are_chances:
            chances = truth.from_level(np.vstack([tally.levels(questions) for tally in tallies]))
            followed = truth.table[: len(targets)]
            update["threshold"] = choose_threshold(chances[:, sample.telling], followed[:, sample.telling])
        else:
            questions = with_ranges(questions, every, truth)
        update["questions"] = questions
    return fit.model_copy(update=update)


def _with_text(fit: Fit, precedents: Precedents, sample: _Sample, trials: list[Trial]) -> Fit:
    """The weight of a text, and the effects of its words: from the targets' openings, with a few attributes each."""
    told, fields = Accounts.of(sample.cases).told, sample.cases.columns.fields
    trials = [
        Trial(t.fold, own, _FIRST_REPORT_FACTS, fit.corpus) for t in trials if len(own := t.targets[told[t.targets]])
    ]
    if not (trials and fit.questions):
        return fit
    names = labels_in(precedents)
    labels = list(trials[0].distances)
    is_free = np.array([pinned(fit.pins, label, names[label]) is None for label in labels])
    is_text, weights = np.array(labels) == ACCOUNT, np.array([fit.weights[label] for label in labels])
    weights = np.where(is_free & ~is_text, np.minimum(weights, fit.usual_weight), weights)
    weights = learn_weights(trials, weights, is_free & is_text, sample.telling)
    fit = fit.model_copy(update={"weights": fit.weights | {ACCOUNT: weights[is_text].item()}})

    learner = WordLearner(precedents, sample.answers.names)
    if len(learner.rows) < FEWEST_ACCOUNTS:
        return fit
    targets = np.concatenate([trial.targets for trial in trials])
    events = precedents.events[[precedents.rows[fields["key"][row]] for row in targets.tolist()]]
    moves = learner.moves_unseen(events, [fields["summary"][row] for row in targets.tolist()])
    ends = np.cumsum([len(trial.targets) for trial in trials])[:-1]
    tallies = [replace(t.run(weights)[0], wording=own) for t, own in zip(trials, np.split(moves, ends), strict=True)]
    # The more accounts there are, the more the words are worth before the trials have their say.
    worth = len(learner.rows) / (len(learner.rows) + _ACCOUNTS_OF_HALF_WORTH)
    start = {"trust": round(1 - 0.4 * worth, 4), "pull": round(0.6 - 0.3 * worth, 4), "heed": round(0.7 * worth, 4)}
    questions = calibrate([q.model_copy(update=start) for q in fit.questions], tallies, sample.answers.part(targets))
    return fit.model_copy(update={"wording": learner.wording(questions)})
