"""Both papers written out plainly, one case and one equation at a time, as the oracle for the fast code."""

import math
from collections import Counter, defaultdict
from statistics import fmean

from casegraph.graph.model.values import Distribution, Interval
from casegraph.graph.vocabulary import builtin_vocabulary

GRADES = [
    "Tropical Depression",
    "Tropical Storm",
    "Severe Tropical Storm",
    "Typhoon",
    "Severe Typhoon",
    "Super Typhoon",
]
POWER_SET = "power set"


def is_numeric(value):
    first = value[0] if isinstance(value, list) else value
    return isinstance(first, int | float | Interval) and not isinstance(first, bool)


def spans(value):
    if isinstance(value, Interval):
        return [value.ends]
    return [(number, number) for number in (value if isinstance(value, list) else [value])]


def words(value):
    return {word.lower() if isinstance(word, str) else word for word in (value if isinstance(value, list) else [value])}


def jaccard(first, second):
    return len(set(first) & set(second)) / len(set(first) | set(second))


# Typhoons


def hull(value):
    return min(low for low, _ in spans(value)), max(high for _, high in spans(value))


def grade_probabilities(value, scale):
    if value is None:
        return dict.fromkeys(range(len(scale)), 1 / len(scale))
    terms = value.terms if isinstance(value, Distribution) else {value: 1}
    return dict(sorted((scale.index(term), probability) for term, probability in terms.items()))


def aligned_distance(first, second, terms):
    """Definitions 2 and 3: cut both distributions into blocks of equal probability."""
    first, second, distance = [list(pair) for pair in first.items()], [list(pair) for pair in second.items()], 0
    while first and second:
        block = min(first[0][1], second[0][1])
        distance += block * abs(first[0][0] - second[0][0]) / (terms - 1)
        for side in (first, second):
            side[0][1] -= block
            if side[0][1] < 1e-15:
                side.pop(0)
    return distance


def typhoon_similarities(name, own, values, printed):
    known = [value for value in values if value is not None]
    if name == "Grade":
        used = {term for v in [own, *known] for term in (v.terms if isinstance(v, Distribution) else [v])}
        scale = GRADES if GRADES[0] in used else GRADES[1:]
        target, stored = grade_probabilities(own, scale), [grade_probabilities(value, scale) for value in values]
        if printed:
            return [1 - aligned_distance(target, other, len(scale)) for other in stored]
        mine, *ranks = (sum((place + 1) * p for place, p in grades.items()) for grades in [target, *stored])
        return [0 if v is None else min(mine, rank) / max(mine, rank) for v, rank in zip(values, ranks, strict=True)]
    if not is_numeric(own):
        return [0 if value is None or is_numeric(value) else jaccard(words(own), words(value)) for value in values]
    low, high = hull(own)
    if printed:
        everything = min(hull(value)[0] for value in known), max(hull(value)[1] for value in known)
        distances = [math.dist((low, high), everything if value is None else hull(value)) for value in values]
        return [math.exp(-distance / max(distances)) if distance else 1 for distance in distances]

    def tabulated(other_low, other_high):
        middles, widths = ((low + high) / 2, (other_low + other_high) / 2), (high - low, other_high - other_low)
        if (low, high) == (other_low, other_high):
            return 1
        divisor = max(middles) - min(widths)
        return max(0, 1 - (abs(middles[0] - middles[1]) + abs(widths[0] - widths[1])) / divisor) if divisor > 0 else 0

    return [0 if value is None else tabulated(*hull(value)) for value in values]


def belief(similarities):
    groups = defaultdict(set)
    for case, similarity in enumerate(similarities):
        groups[round(similarity, 10)].add(case)
    if not any(groups):
        return {frozenset(range(len(similarities))): 1}
    return {frozenset(cases): similarity / sum(groups) for similarity, cases in groups.items()}


def jousselme(first, second):
    difference = {focal: first.get(focal, 0) - second.get(focal, 0) for focal in {*first, *second}}
    return math.sqrt(
        max(0, sum(x * y * jaccard(a, b) for a, x in difference.items() for b, y in difference.items()) / 2)
    )


def combine(earlier, later):
    """One step of the GC rule, Eq. 24 to 27."""
    combined = defaultdict(float)
    for first, one in earlier.items():
        for second, other in later.items():
            focal = second if first is POWER_SET else first if second is POWER_SET else first & second
            if focal:
                combined[focal] += one * other
    return {focal: mass / sum(combined.values()) for focal, mass in combined.items()}


def gc(target, cases, printed):
    """Each case's probability, and each attribute's weight and reliability."""
    frame = frozenset(range(len(cases)))
    beliefs = {
        name: belief(typhoon_similarities(name, own, [case.attributes.get(name) for case in cases], printed))
        for name, own in target.attributes.items()
        if any(name in case.attributes for case in cases)
    }
    entropies = {
        name: -sum(mass * (math.log2(mass) - math.log2(2 ** len(focal) - 1)) for focal, mass in masses.items() if mass)
        for name, masses in beliefs.items()
    }
    total, count = sum(entropies.values()), len(beliefs)
    weights = {n: (1 - e / total) / (count - 1) if total and count > 1 else 1 / count for n, e in entropies.items()}
    reliabilities = {n: 1 - sum(jousselme(b, other) for other in beliefs.values()) / count for n, b in beliefs.items()}

    fused = {POWER_SET: 1}
    for name, masses in beliefs.items():
        weight, reliability = weights[name], reliabilities[name]
        discounted = defaultdict(float, {focal: weight * reliability * mass for focal, mass in masses.items()})
        discounted[frame] += weight * (1 - reliability)
        fused = combine(fused, {**discounted, POWER_SET: 1 - weight})
    fused.pop(POWER_SET)
    size = sum(mass * len(focal) for focal, mass in fused.items())
    probabilities = {
        case.id: sum(m for focal, m in fused.items() if row in focal) / size for row, case in enumerate(cases)
    }
    return probabilities, weights, reliabilities


# Accidents


def expectation(function, first, second):
    """Over two uniform spans, by quadrature, with the integral cut where the function has a kink."""
    from scipy.integrate import quad

    def over(inner, span, kinks):
        low, high = span
        if low == high:
            return inner(low)
        return quad(inner, low, high, points=[k for k in kinks if low < k < high] or None)[0] / (high - low)

    return over(lambda x: over(lambda y: function(x, y), second, [x]), first, second)


def attribute_similarity(name, own, other, observed):
    if is_numeric(own) != is_numeric(other):
        return 0
    if not is_numeric(own):
        return jaccard(words(own), words(other))
    definition = builtin_vocabulary().attribute("accident", name)
    scale = definition.range if definition else None
    if scale is None and min(observed) < 0:
        scale = min(observed), max(observed)

    def pointwise(x, y):
        if scale is None:
            return min(x, y) / max(x, y) if max(x, y) else 1
        return 1 - abs(x - y) / (scale[1] - scale[0]) if scale[1] > scale[0] else 1

    return max(0, fmean(expectation(pointwise, first, second) for first in spans(own) for second in spans(other)))


def divergence(name, values):
    numeric = [value for value in values if is_numeric(value)]
    if len(numeric) >= len(values) - len(numeric):
        samples = [fmean((low + high) / 2 for low, high in spans(value)) for value in numeric]
    else:
        texts = [words(value) for value in values if not is_numeric(value)]
        counts = Counter(word for text in texts for word in text)
        definition = builtin_vocabulary().attribute("accident", name)
        scores = {term.name.lower(): term.score for term in definition.terms} if definition else {True: 1, False: 0}
        if any(scores.get(word) is None for word in counts):
            scores = {word: rank for rank, word in enumerate(sorted(counts, key=lambda w: (-counts[w], w)), 1)}
        samples = [fmean(scores[word] for word in text) for text in texts]
    if math.isclose(min(samples), max(samples)):
        return 0
    scaled = [(sample - min(samples)) / (max(samples) - min(samples)) for sample in samples]
    shares = [z / sum(scaled) for z in scaled]
    return 1 + sum(share * math.log(share) for share in shares if share) / math.log(len(samples))


def objects_of(*levels):
    """By "role/name", each object's attributes and what it acts on."""
    merged = {}
    for member in (member for level in levels for member in level):
        attributes, acts_on = merged.get(member.reference, ({}, set()))
        merged[member.reference] = attributes | member.attributes, acts_on | set(member.acts_on)
    return merged


def adjacency(first, second):
    shared = first.keys() & second.keys()
    cells = [(end in first[start]) == (end in second[start]) for start in shared for end in shared]
    return fmean(cells) if cells else 0


class Cascade:
    def __init__(self, cases, targets, weighted):
        self.pool, self.observed = defaultdict(list), defaultdict(list)
        for members, stored in (((m for case in cases for _, m in case.all_objects()), True), (targets, False)):
            for name, value in (fact for member in members for fact in member.attributes.items()):
                if stored:
                    self.pool[name].append(value)
                if is_numeric(value):
                    self.observed[name] += hull(value)
        self.weights = {name: divergence(name, values) if weighted else 1 for name, values in self.pool.items()}

    def object_similarity(self, own, other):
        shared = own.keys() & other.keys()
        if not shared:
            return float(not own and not other)
        scores = [attribute_similarity(name, own[name], other[name], self.observed[name]) for name in shared]
        weights = [self.weights[name] for name in shared]
        return fmean(scores, weights if sum(weights) else None) * jaccard(own, other)

    def scenario_similarity(self, own, other):
        if not own and not other:
            return 0
        roles = []
        for role in {reference.split("/")[0] for reference in {*own, *other}}:
            mine, theirs = ({r for r in side if r.startswith(f"{role}/")} for side in (own, other))
            scores = [self.object_similarity(own[reference][0], other[reference][0]) for reference in mine & theirs]
            roles.append(fmean(scores) * jaccard(mine, theirs) if scores else 0)
        edges = ({reference: acts_on for reference, (_, acts_on) in side.items()} for side in (own, other))
        return (fmean(roles) + adjacency(*edges) * jaccard(own, other)) / 2


def cascade(target, cases, weighted):
    """Sim_S for each stored case and scenario."""
    method, hybrid = Cascade(cases, target.objects, weighted), objects_of(target.objects)
    return {
        case.id: {
            s.type: method.scenario_similarity(hybrid, objects_of(case.objects, s.objects)) for s in case.scenarios
        }
        for case in cases
    }


def default_cascade(target, case, attributes, fit):
    """The default method's score, from the similarities and weights of the attributes that it compares."""
    foreseen = [
        a for a in attributes if not getattr(builtin_vocabulary().attribute("accident", a.name), "hindsight", 0)
    ]
    complete = round(min(len(foreseen) / max(fit.usual_facts, 1), 1) ** 2, 1)
    own, layouts = {reference: acts_on for reference, (_, acts_on) in objects_of(target.objects).items()}, []
    for scenario in case.scenarios:
        other = {reference: acts_on for reference, (_, acts_on) in objects_of(case.objects, scenario.objects).items()}
        union = len(own) + complete * len(other.keys() - own)
        layouts.append(len(own.keys() & other) / union * adjacency(own, other))
    pieces = [(a.similarity, a.weight) for a in attributes] + [(max(layouts), fit.weights["Objects and relations"])]
    floor = math.prod(1 - weight for _, weight in pieces)
    return (math.prod(1 - weight * (1 - similarity) for similarity, weight in pieces) - floor) / (1 - floor)


def compare(first, second, cases):
    method = Cascade(cases, [], weighted=True)
    own, other = ({s.type: objects_of(case.objects, s.objects) for s in case.scenarios} for case in (first, second))
    scores = [method.scenario_similarity(own[name], other[name]) for name in own.keys() & other.keys()]
    edges = ({s.type: s.leads_to for s in case.scenarios} for case in (first, second))
    return ((fmean(scores) if scores else 0) + adjacency(*edges)) * jaccard(own, other) / 2
