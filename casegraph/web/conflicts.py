"""When someone else changed a case while a form was open: their version, with the form's changes laid on it."""

from collections.abc import Sequence

from casegraph.graph.editing.differences import differences
from casegraph.graph.model.case import Case
from casegraph.web.forms import CLASH, ORDER, CaseForm, Conflict, Field, same_text


def rebased(form: CaseForm, latest: Case, by: str | None) -> CaseForm:
    """The form redrawn from `latest`. Where both changed one field, it cannot be saved until one version is chosen."""
    fresh = CaseForm(latest, form.vocabulary, form.purpose)
    typed: dict[str, str] = {}
    for name, mine in form.changed().items():
        earlier = form.fields.get(name)
        if earlier is None:
            typed[name] = mine
            continue
        field = _counterpart(earlier, fresh)
        if name == ORDER:
            typed[name] = "\n".join(merged_steps(*map(form.steps, (earlier.initial, field.initial, mine))))
        else:
            typed[field.name] = mine
            if not (same_text(field.initial, earlier.initial) or same_text(field.initial, mine)):
                typed[CLASH + field.name] = ""
    redrawn = CaseForm(latest, form.vocabulary, form.purpose, typed)
    redrawn.conflict = Conflict(by, differences(form.original, latest))
    return redrawn


def _counterpart(earlier: Field, fresh: CaseForm) -> Field:
    """The same field in the redrawn form. An item of a list is known by its words, as its number may have changed."""
    if not earlier.is_item:
        return fresh.fields.get(earlier.name) or Field(earlier.name, earlier.label)
    items = fresh.group(earlier.group)
    return next((item for item in items if item.initial == earlier.initial), fresh.fields.get(earlier.name, items[-1]))


def merged_steps(earlier: Sequence[str], theirs: Sequence[str], mine: Sequence[str]) -> list[str]:
    """What either added, without what either removed.

    >>> merged_steps(["A > B", "B > C"], ["A > B", "B > C", "C > D"], ["A > B", "B > E"])
    ['A > B', 'C > D', 'B > E']
    """
    removed = set(earlier) - (set(theirs) & set(mine))
    return [step for step in dict.fromkeys([*theirs, *mine]) if step not in removed]
