"""Checking cases against the vocabulary and against each other. It knows nothing of the store."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from casegraph.graph.editing.consistency import TYPE_WORDS, contradictions, impossible, type_of
from casegraph.graph.editing.findings import AttributeCoverage, Checkup, Duplicate, Flaw, ScenarioCoverage
from casegraph.graph.identity.traits import Traits
from casegraph.graph.identity.twins import find_twins
from casegraph.graph.model.case import ALL_OTHERS, KINDS, Case, Kind
from casegraph.graph.model.columns import Columns
from casegraph.graph.model.values import Value, fold, format_value
from casegraph.graph.settings import Settings
from casegraph.graph.vocabulary import AttributeType, ObjectType, ScenarioType, Vocabulary
from casegraph.graph.vocabulary.near_misses import NameKind, names_in, near_misses

FEW_CASES = 10
_RARE = 2


@dataclass
class _Attribute:
    name: str
    cases: set[str] = field(default_factory=set)
    holders: dict[str, tuple[Value, list[str]]] = field(default_factory=dict)
    """Each distinct value, with the keys of the cases that have it."""


class Checker:
    """Takes cases in batches, and keeps of each only what the report needs."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._kinds: Counter[Kind] = Counter()
        self._drafts = 0
        self._thresholds = Settings.from_environment().thresholds
        self._contradictions: dict[str, list[str]] = {}
        self._attributes: dict[tuple[Kind, str], _Attribute] = {}
        self._names: dict[tuple[NameKind, str], list[str]] = {}
        self._happened: Counter[str] = Counter()
        self._unrecorded: Counter[str] = Counter()
        self._columns: dict[Kind, list[Columns]] = {kind: [] for kind in KINDS}

    def add(self, cases: Sequence[Case]) -> None:
        for kind, parts in self._columns.items():
            parts.append(Columns.from_cases(kind, (case for case in cases if case.kind == kind), with_words=False))
        for case in cases:
            self._count(case)

    def _count(self, case: Case) -> None:
        key = case.key
        self._kinds[case.kind] += 1
        self._drafts += case.status == "draft"
        for contradiction in contradictions(case, self._thresholds):
            self._contradictions.setdefault(contradiction.message, []).append(key)
        for name in names_in(case):
            self._names.setdefault(name, []).append(key)
        for values in (case.attributes, case.outcomes, *(member.attributes for _, member in case.all_objects())):
            for written, value in values.items():
                if (attribute := self._attributes.get((case.kind, fold(written)))) is None:
                    attribute = self._attributes[case.kind, fold(written)] = _Attribute(written)
                attribute.cases.add(key)
                attribute.holders.setdefault(fold(repr(value)), (value, []))[1].append(key)
        listed = [scenario.type for scenario in case.scenarios]
        if ALL_OTHERS in case.unrecorded:
            settled = {*listed, *case.ruled_out}
            self._unrecorded.update(entry.name for entry in self._vocabulary.scenarios if entry.name not in settled)
        else:
            self._unrecorded.update(case.unrecorded)
        self._happened.update(listed)

    def report(self, distinct: frozenset[frozenset[str]] = frozenset()) -> Checkup:
        """`distinct` holds the pairs of keys that are known to be of different events."""
        findings = [finding for (kind, _), found in self._attributes.items() for finding in self._faults(kind, found)]
        findings += self._name_findings()
        findings += [Flaw(problem="contradiction", message=m, cases=keys) for m, keys in self._contradictions.items()]
        wholes = (
            replace(first.extended(more), distinct=distinct) for first, *more in filter(None, self._columns.values())
        )
        scenarios = [entry.name for entry in self._vocabulary.scenarios] if self._kinds["accident"] else []
        return Checkup(
            cases=self._kinds.total(),
            drafts=self._drafts,
            findings=sorted(findings, key=lambda finding: (finding.problem, finding.message)),
            duplicates=[pair for columns in wholes for pair in duplicates_in(columns)],
            attributes=sorted(
                (self._coverage(kind, attribute) for (kind, _), attribute in self._attributes.items()),
                key=lambda row: (row.kind, -row.cases, row.name),
            ),
            scenarios=[
                ScenarioCoverage(name=name, cases=cases, unrecorded=self._unrecorded[name], few=cases < FEW_CASES)
                for name, cases in Counter(dict.fromkeys(scenarios, 0) | self._happened).most_common()
            ],
        )

    def _faults(self, kind: Kind, attribute: _Attribute) -> Iterator[Flaw]:
        entry = self._vocabulary.attribute(kind, attribute.name)
        uses: Counter[str] = Counter()
        for value, keys in attribute.holders.values():
            uses[type_of(value)] += len(keys)
        declared: str | None = entry.type if entry else None
        expected = declared or uses.most_common(1)[0][0]
        for value, keys in attribute.holders.values():
            stated = f"{attribute.name} is {repr(value) if type(value) is str else format_value(value)}"
            if type_of(value) != ("text" if expected == "grade" else expected):
                basis = "the vocabulary asks for" if declared else "other cases have"
                message = f"{stated}, {TYPE_WORDS[type_of(value)]} where {basis} {TYPE_WORDS[expected]}"
                yield Flaw(problem="type", message=message, cases=keys)
            elif entry and (excess := impossible(value, entry)):
                yield Flaw(problem="range", message=f"{stated}, {excess}", cases=keys)

    def _name_findings(self) -> Iterator[Flaw]:
        cases: dict[tuple[NameKind, str], list[str]] = {}
        for (kind, name), keys in self._names.items():
            cases.setdefault((kind, fold(name)), []).extend(keys)
        misses = near_misses(self._vocabulary, self._names)
        # A name of the users' own can be misspelt too: the rare spelling is then the slip.
        reported = {(miss.kind, fold(miss.written)) for miss in misses}
        others = [(kind, name) for kind, name in self._names if (kind, fold(name)) not in reported]
        usual = _vocabulary_of([(kind, name) for kind, name in others if len(cases[kind, fold(name)]) > _RARE])
        slips = near_misses(usual.extended(self._vocabulary), others)
        for miss in misses + slips:
            yield Flaw(problem="name", message=str(miss), cases=sorted(cases[miss.kind, fold(miss.written)]))

    def _coverage(self, kind: Kind, attribute: _Attribute) -> AttributeCoverage:
        counts = [len(keys) for _, keys in attribute.holders.values()]
        return AttributeCoverage(
            kind=kind,
            name=attribute.name,
            cases=len(attribute.cases),
            completeness=len(attribute.cases) / self._kinds[kind],
            distinct=len(counts),
            variation=1 - sum(count**2 for count in counts) / sum(counts) ** 2,
        )


def duplicates_in(columns: Columns) -> Iterator[Duplicate]:
    """Each pair of twins, the one that is confirmed or says more first. A storm has a record for each country."""
    countries = columns.fields["country"]

    def standing(row: int) -> tuple[bool, int, str]:
        traits, fields = Traits.of_row(columns, row), columns.fields
        return fields["status"][row] == "draft", -len(traits.values | traits.scenarios), fields["key"][row]

    for *rows, reason in find_twins(columns):
        if columns.kind == "typhoon" and countries[rows[0]] != countries[rows[1]]:
            continue
        keep, other = (key for *_, key in sorted(map(standing, rows)))
        yield Duplicate(keep=keep, other=other, reason=reason)


def _vocabulary_of(names: list[tuple[NameKind, str]]) -> Vocabulary:
    return Vocabulary(
        scenarios=[ScenarioType(name=name) for kind, name in names if kind == "scenario"],
        objects=[ObjectType(name=name) for kind, name in names if kind == "object"],
        attributes=[AttributeType(name=name, kind=of) for kind, name in names for of in KINDS if kind.startswith(of)],
    )
