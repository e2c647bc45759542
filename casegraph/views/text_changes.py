"""Which words of a text changed."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

_WORDS_AROUND = 8
_MOST_COMPARED = 3_000  # Comparing takes the square of this.
_WORD = re.compile(r"[\u3000-\u9fff\uff00-\uffef]\s*|[^\s\u3000-\u9fff\uff00-\uffef]+\s*|\s+")


class Change(NamedTuple):
    fate: Literal["kept", "removed", "added"]
    text: str


def text_changes(before: str, after: str, whole: bool = False) -> list[Change]:
    """Both texts in one. Unless it is wanted `whole`, only a few words stand around each change.

    >>> [tuple(stretch) for stretch in text_changes("Two tugs came.", "Three tugs came.")]
    [('removed', 'Two '), ('added', 'Three '), ('kept', 'tugs came.')]
    """
    stretches = [(fate, words) for fate, words in _compared(_WORD.findall(before), _WORD.findall(after)) if words]
    return [
        Change(fate, "".join(words if whole or fate != "kept" else _shortened(words, place, len(stretches))))
        for place, (fate, words) in enumerate(stretches)
    ]


def _compared(old: list[str], new: list[str]) -> Iterator[tuple[Literal["kept", "removed", "added"], list[str]]]:
    bare_old, bare_new = ([word.strip() for word in words] for words in (old, new))
    start = _shared_start(bare_old, bare_new)
    end = _shared_start(bare_old[start:][::-1], bare_new[start:][::-1])
    left, right = bare_old[start : len(old) - end], bare_new[start : len(new) - end]
    steps = [("replace", 0, len(left), 0, len(right))]
    if max(len(left), len(right)) <= _MOST_COMPARED:
        steps = [*SequenceMatcher(None, left, right).get_opcodes()]
    yield "kept", new[:start]
    for step, old_from, old_to, new_from, new_to in steps:
        if step != "equal":
            yield "removed", old[start + old_from : start + old_to]
        yield "kept" if step == "equal" else "added", new[start + new_from : start + new_to]
    yield "kept", new[len(new) - end :]


def _shared_start(one: list[str], other: list[str]) -> int:
    return next(
        (place for place, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other))
    )


def _shortened(words: list[str], place: int, stretches: int) -> list[str]:
    head = words[:_WORDS_AROUND] if place > 0 else []
    tail = words[-_WORDS_AROUND:] if place < stretches - 1 else []
    return [*head, "… ", *tail] if len(words) > len(head) + len(tail) + 2 else words
