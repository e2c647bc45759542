"""From a publisher's or a user's spelling to the vocabulary's term."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import accumulate, takewhile

from casegraph.graph.model.values import Value
from casegraph.graph.vocabulary import AttributeType, Vocabulary
from casegraph.loaders.parsing.chinese import simplified
from casegraph.loaders.parsing.patterns import pattern

_WORD = pattern(r"[a-z0-9]+|[^\W_]")  # Chinese has no spaces, so each character is a word.
_IES, _PLURAL = pattern(r"ies\b"), pattern(r"s\b(?<=[a-z]{2}[a-rt-z]s)")
_DENIALS = frozenset({"no", "not", "non", "without", "无", "未", "非"})
_IMPLIED = frozenset({"at", "ship", "vessel", "water", "cargo"})  # By a column's header: "Sea" is "At sea".
_LONGEST_TEXT = 1_000
_SLIP_FROM_LETTERS = 8  # Shorter words are too often one letter from another word.


def match_term(attribute: AttributeType, text: str) -> str | None:
    """The term that a free text names: "Crude Oil Aframax product carrier" is a Crude oil tanker.

    Of several terms the text's first counts, or a narrower one that it also names. `None` if it names none.

    >>> from casegraph.graph.vocabulary import builtin_vocabulary
    >>> match_term(builtin_vocabulary().attribute("accident", "Ship type"), "Chemical/Products Tanker")
    'Chemical tanker'
    """
    return term.name if (term := attribute.term(text)) else _index(attribute).match(text)


def accident_term(vocabulary: Vocabulary, attribute: str, text: str) -> str | None:
    """The same, by the name of an accident's attribute."""
    known = vocabulary.attribute("accident", attribute)
    return match_term(known, text) if known and text else None


def _match(attribute: AttributeType, text: str) -> str | None:
    # Brackets often hold mere examples, as in "Other dry cargo (livestock, barge, etc.)".
    found = terms_in(attribute, re.sub(r"\([^()]*\)", " ", text)) or terms_in(attribute, text)
    if not found:
        return _index(attribute).short_forms.get("".join(_words(text[:_LONGEST_TEXT])))
    return max((name for name in found if found[0] in attribute.lineage(name)), key=lambda n: len(attribute.lineage(n)))


def terms_in(attribute: AttributeType, text: str) -> list[str]:
    """Each term whose name or alias stands in the text undenied, in order. Of two that overlap, the longer counts."""
    index = _index(attribute)
    words = [index.spelling(word) for word in _words(text[:_LONGEST_TEXT])]
    named = []
    for start in range(len(words)):
        spellings = takewhile(index.beginnings.__contains__, accumulate(words[start : start + index.longest]))
        named += [(-size, start, index.phrases[key]) for size, key in enumerate(spellings, 1) if key in index.phrases]
    found: dict[int, str] = {}
    taken: set[int] = set()
    for shortness, start, name in sorted(named):
        if taken.isdisjoint(places := range(start, start - shortness)):
            found[start] = name
            taken.update(places)
    return list(dict.fromkeys(found[at] for at in sorted(found) if not _is_denied(words[max(at - 2, 0) : at])))


def _is_denied(before: list[str]) -> bool:
    return bool(before) and (before[-1] in _DENIALS or before in (["risk", "of"], ["danger", "of"], ["threat", "of"]))


def texts(value: Value | None) -> list[str]:
    """A text or a list of texts as a list. Any other value has none."""
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


@dataclass
class _Index:
    attribute: AttributeType
    phrases: dict[str, str] = field(default_factory=dict)
    """By their letters alone, so that "ro-ro", "ro ro" and "roro" are one."""
    short_forms: dict[str, str] = field(default_factory=dict)
    """These name a term only when they are the whole text."""
    beginnings: set[str] = field(default_factory=set)
    """Of the phrases."""
    words: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """By their first two letters."""
    longest: int = 0

    def __post_init__(self) -> None:
        self.match = lru_cache(maxsize=5_000)(partial(_match, self.attribute))  # An export repeats a few spellings.

    def spelling(self, word: str) -> str:
        """The known word of which this is a misspelling, or the word itself."""
        if len(word) < _SLIP_FROM_LETTERS or word in self.words[word[:2]]:
            return word
        from rapidfuzz.distance import OSA

        slips = 2 if len(word) > 10 else 1
        near = (known for known in self.words[word[:2]] if OSA.distance(known, word) <= slips)
        return min(near, default=word)


_indexes: dict[str, _Index] = {}


def _index(attribute: AttributeType) -> _Index:
    index = _indexes.get(attribute.name)
    if index is None or index.attribute is not attribute:
        index = _Index(attribute)
        aliases = [(alias, term.name) for term in attribute.terms for alias in term.aliases]
        for spelling, name in [*aliases, *((term.name, term.name) for term in attribute.terms)]:
            words = _words(spelling)
            index.phrases["".join(words)] = name
            if len(words) == 2:
                index.short_forms |= {word: name for word, other in (words, words[::-1]) if other in _IMPLIED}
            index.beginnings.update(accumulate("".join(words)))
            for word in words:
                index.words[word[:2]].add(word)
            index.longest = max(index.longest, len(words) + 1)
        _indexes[attribute.name] = index
    return index


def _words(text: str) -> list[str]:
    """Lower-case words without a plural's s."""
    return _WORD.findall(_PLURAL.sub("", _IES.sub("y", simplified(text.casefold()))))
