"""Twins in the graph. The accident records of one event have one `same_event`, by which queries count them once."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

from casegraph.graph.errors import Problem, Remedy
from casegraph.graph.identity.twins import first_records, may_have_twin
from casegraph.graph.model.case import KINDS, Case
from casegraph.graph.model.columns import Columns
from casegraph.graph.store.cases.pulling import distinct_pairs, pull_columns
from casegraph.graph.store.gateway import Gateway
from casegraph.graph.vocabulary import Vocabulary

_TWINS_NAMED = 5


def new_twins(gateway: Gateway, vocabulary: Vocabulary, cases: Sequence[Case]) -> tuple[list[Problem], dict[str, str]]:
    """A notice of the twins that these cases will have once they are stored, and the labels that those then need."""
    from casegraph.graph.editing.checking import duplicates_in

    if not (cases := list(filter(may_have_twin, cases))):
        return [], {}
    keys = {case.key for case in cases}
    near = gateway.read("history/near_in_time", **_times_and_names(cases))[0]["cases"]
    nodes = [node for node, key in near if key not in keys]
    stored = [columns for batch in pull_columns(gateway, nodes, vocabulary) for columns in batch.columns]
    pairs, labels, distinct = [], dict[str, str](), distinct_pairs(gateway)
    for kind in KINDS:
        if columns := Columns.from_cases(kind, (case for case in cases if case.kind == kind), with_words=False):
            columns = replace(columns.extended([part for part in stored if part.kind == kind]), distinct=distinct)
            own = [pair for pair in duplicates_in(columns) if keys & {pair.keep, pair.other}]
            pairs += own
            labels |= first_records(columns) if own and kind == "accident" else {}
    if not pairs:
        return [], {}
    some = "; ".join(f"{pair.keep} and {pair.other} ({pair.reason})" for pair in pairs[:_TWINS_NAMED])
    more = f"; and {len(pairs) - _TWINS_NAMED:,} more" * (len(pairs) > _TWINS_NAMED)
    message = f"twins, which are probably of the same event and so share one vote: {some}{more}"
    remedy = Remedy("merge them or mark them as different", "merge", command="check")
    events = {first for key, first in labels.items() if key in keys}
    return [Problem(message, remedies=(remedy,))], {key: first for key, first in labels.items() if first in events}


def label_twins(gateway: Gateway, labels: Mapping[str, str | None]) -> None:
    if rows := list(labels.items()):
        gateway.write("shared/label_twins", labels=rows, alters_base=False)


def relabel_twins(gateway: Gateway, accidents: Columns) -> None:
    """Make the labels agree with all of the base's accidents."""
    held, wanted = dict[str, object](gateway.read("shared/twin_labels")), first_records(accidents)
    label_twins(gateway, {key: wanted.get(key) for key in {*held, *wanted} if held.get(key) != wanted.get(key)})


def _times_and_names(cases: Sequence[Case]) -> dict[str, list[str]]:
    dates = {(case.date or "")[:10] for case in cases if case.kind == "accident"} - {""}
    days = {text[:7] for text in dates}  # A case dated to a month is found under that.
    for day in (date.fromisoformat(text) for text in dates if len(text) == len("2024-12-02")):
        with suppress(OverflowError):
            days.update((day + timedelta(step)).isoformat() for step in (0, 1, -1))
    return {
        "days": list(days),
        "months": [text for text in dates if len(text) == len("2024-12")],
        "seasons": list({case.date[:4] for case in cases if case.kind == "typhoon" and case.date}),
        "names": list({case.name for case in cases if case.name}),
    }
