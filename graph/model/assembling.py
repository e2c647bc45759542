"""The one place where statements and tolls become a case's scenarios."""

from collections.abc import Iterable
from typing import NamedTuple

from casegraph.graph.model.case import ALL_OTHERS, Case, Scenario, merge_objects
from casegraph.graph.model.facts import checked
from casegraph.graph.model.severity import CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS, MISSING, Thresholds
from casegraph.graph.model.statements import Harm, Stance, Statement, Toll, said
from casegraph.graph.model.values import fold

_PEOPLE: tuple[Harm, ...] = ("dead", "missing", "dead or missing", "seriously injured", "injured", "casualties")
# Harm without a figure may be major, unless one of these has a figure.
_SIZED_BY: dict[Harm, tuple[Harm, ...]] = {
    "dead": ("dead or missing",),
    "missing": ("dead or missing",),
    "dead or missing": ("dead", "missing"),
    "casualties": _PEOPLE,
}
_OTHER_GRADE = {fold(a): fold(b) for pair in (CASUALTY_SCENARIOS, LEAKAGE_SCENARIOS) for a, b in (pair, pair[::-1])}


class Assembled(NamedTuple):
    """The fields of a case that statements settle."""

    scenarios: list[Scenario]
    ruled_out: list[str]
    unrecorded: list[str]


def assemble(statements: Iterable[Statement]) -> Assembled:
    """The last word on each scenario stands, so give the weakest statements first. Only "absent" leaves a denial be.

    Scenarios keep the order in which they were first stated, and gather the links and objects of every statement. A
    grade of harm that takes the other's place takes over its quotation, links and objects.

    >>> told = [Statement("Grounding", leads_to=["Listing"]), Statement("Listing")]
    >>> scenarios, ruled_out, unrecorded = assemble(said("unknown", "Total Loss") + told + said("denied", "Listing"))
    >>> [(s.type, s.leads_to) for s in scenarios], ruled_out, unrecorded
    ([('Grounding', [])], ['Listing'], ['Total Loss'])
    """
    statements = list(statements)
    last: dict[str, Statement] = {}
    for statement in statements:
        earlier = last.get(name := fold(statement.scenario), statement)
        if (earlier.stance, statement.stance) != ("denied", "absent"):
            last[name] = Statement(earlier.scenario, statement.stance)
    present = {name: statement.scenario for name, statement in last.items() if statement.stance == "stated"}
    standing = {_OTHER_GRADE[name]: present[name] for name in present if name in _OTHER_GRADE} | present

    gathered: dict[str, list[Statement]] = {}
    for statement in statements:
        if statement.stance == "stated" and (scenario := standing.get(fold(statement.scenario))):
            gathered.setdefault(scenario, []).append(statement)
    scenarios = [
        Scenario(
            type=scenario,
            leads_to=[
                later
                for statement in group
                for written in statement.leads_to
                if (later := standing.get(fold(written))) and later != scenario
            ],
            objects=merge_objects(member for statement in group for member in statement.objects),
            evidence=next((statement.evidence for statement in group if statement.evidence), None),
        )
        for scenario, group in gathered.items()
    ]
    ruled_out, unrecorded = ([s.scenario for s in last.values() if s.stance == one] for one in ("denied", "unknown"))
    return Assembled(scenarios, ruled_out, unrecorded)


def implied_by(tolls: Iterable[Toll], thresholds: Thresholds, otherwise: Stance = "absent") -> list[Statement]:
    """The missing, the casualties and the leakage that tolls amount to. `otherwise` is said of what they exclude.

    Of two tolls of one harm the larger stands. A 0 beside harm without a figure means that nobody filled it in.

    >>> [s[:2] for s in implied_by([Toll("dead", 4)], Thresholds())]
    [('Major Personnel Casualties', 'stated'), ('General Personnel Casualties', 'absent')]
    >>> [s[:2] for s in implied_by([Toll("spilt"), Toll("spilt", 0)], Thresholds())]
    [('General Pollutant Leakage', 'stated'), ('Major Pollutant Leakage', 'unknown')]
    """
    tolls = sorted(tolls, key=lambda toll: toll.count or 0)
    counted = {toll.harm for toll in tolls}
    suffered = {toll.harm: toll for toll in tolls if toll.count != 0}

    def size(*harms: Harm) -> float:
        return sum(max(suffered[harm].count or 1, suffered[harm].least) for harm in harms if harm in suffered)

    def has_figure(*harms: Harm) -> bool:
        return any(suffered[harm].count for harm in harms if harm in suffered)

    def graded(grades: tuple[str, str], major: bool, toll: Toll, sized: bool) -> list[Statement]:
        other = Statement(grades[not major], otherwise if major or sized else "unknown")
        return [Statement(grades[major], evidence=toll.evidence), other]

    statements = []
    if missing := suffered.get("missing"):
        statements.append(Statement(MISSING, evidence=missing.evidence))
    elif "missing" in counted:
        statements += said(otherwise, MISSING)

    if people := [suffered[harm] for harm in _PEOPLE if harm in suffered]:
        lost = max(size("dead", "missing"), size("dead or missing"))
        hurt = size("seriously injured")
        major = lost >= thresholds.major_dead_or_missing or hurt >= thresholds.major_serious_injuries
        sized = all(has_figure(harm, *others) for harm, others in _SIZED_BY.items() if harm in suffered)
        statements += graded(CASUALTY_SCENARIOS, major, people[0], sized)
    elif counted - {"missing", "spilt"}:
        statements += said(otherwise, *CASUALTY_SCENARIOS)

    if spill := suffered.get("spilt"):
        major = (spill.count or spill.least) >= thresholds.major_leakage_tonnes
        statements += graded(LEAKAGE_SCENARIOS, major, spill, has_figure("spilt"))
    elif "spilt" in counted:
        statements += said(otherwise, *LEAKAGE_SCENARIOS)
    return statements


def revised(case: Case, statements: Iterable[Statement]) -> Case:
    """The case after statements that overrule it. The objects of a scenario that goes stay in the case.

    >>> case = Case(id="1", kind="accident", ruled_out=["Grounding"])
    >>> revised(case, said("stated", "Grounding")).to_dict()["scenarios"]
    [{'type': 'Grounding'}]
    """
    statements = list(statements)
    stands_in = [scenario.type for scenario in case.scenarios] == ["Other"] and ALL_OTHERS in case.unrecorded
    if stands_in and any(statement.stance == "stated" for statement in statements):
        statements.insert(0, Statement("Other", "absent"))
    told = [Statement(s.type, "stated", s.leads_to, s.evidence, s.objects) for s in case.scenarios]
    assembled = assemble(told + said("denied", *case.ruled_out) + said("unknown", *case.unrecorded) + statements)
    kept = {fold(scenario.type) for scenario in assembled.scenarios}
    gone = [s for s in case.scenarios if kept.isdisjoint((fold(s.type), _OTHER_GRADE.get(fold(s.type))))]
    objects = merge_objects([*(member for scenario in gone for member in scenario.objects), *case.objects])
    lifted = set(case.ruled_out) - set(assembled.ruled_out)  # A denial takes its quotation with it.
    evidence = {name: quotation for name, quotation in case.evidence.items() if name not in lifted}
    return checked(dict(case) | assembled._asdict() | {"objects": objects, "evidence": evidence})
