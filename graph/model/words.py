"""Prose as a run of stems, the form in which accounts are kept and compared. A Chinese character counts as a word."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import Stemmer

FULL_STOP = "."
DENIED = "¬"
"""Stands before a word that is denied or only feared, so that "no fire" and "risk of fire" never match a fire."""

_HAN = "\u3400-\u9fff"
# A blank line ends one too, as does a line of a form, which begins with a label.
SENTENCE_END = re.compile(r"[.!?](?!\S)|[。！？]|\n\s*\n|\n(?=[^\n:：]{1,40}[:：])")
_TOKEN = re.compile(rf"没有|[{_HAN}]|[^\W\d_{_HAN}][^\W_{_HAN}]*(?:['’]t)?|\d+|{SENTENCE_END.pattern}|[,;:，；：]")
_SMALL = frozenset(
    re.findall(
        r"\w+",
        """a an the and of to at by for from with as is are was were be been being has have had it its this that these
        those he she his her him they their them we our us my you which who when while there then than so but about
        after before also did do does would could will can any yet 的 了""",
    )
)
_DENYING = frozenset(
    re.findall(
        r"\w+", "no not nil never without neither cannot risk danger threat fear feared avoid prevent 无 未 没有"
    )
)
_LONGEST_CHINESE_DENIAL = 6
_LONGEST_WORD = 40
_STEMMER, _STEMMING = Stemmer.Stemmer("english", 0), threading.Lock()


def words_in(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Each word that carries meaning and each sentence's end, as its stem with the place where it stands."""
    denied, last = 0, ""  # How many of the next words are denied.
    for token in _TOKEN.finditer(text):
        stem = _stem(token[0])
        if stem is None:
            continue
        if stem == DENIED:
            denied = _LONGEST_CHINESE_DENIAL if is_chinese(token[0]) else 1
        elif stem in ("or", "nor"):
            denied = last.startswith(DENIED)
        elif stem:
            yield (last := DENIED + stem if denied and stem != FULL_STOP else stem), token
            denied = denied - 1 if denied and is_chinese(stem) else 0
        else:
            denied = 0


def stems_in(text: str) -> list[str]:
    """The words that carry meaning, in order, with a full stop after each sentence.

    >>> stems_in("No 3 hold is flooding, but no fire or explosion. 起火，无伤亡")
    ['hold', 'flood', '¬fire', '¬explos', '.', '起', '火', '¬伤', '¬亡']
    """
    return [stem for stem, _ in words_in(text)]


def is_chinese(stem: str) -> bool:
    return "\u3400" <= stem[-1] <= "\u9fff"


@lru_cache(maxsize=2**16)
def _stem(token: str) -> str | None:
    """`None` for a small word. Empty for a number, a single letter or a comma, which end a denial."""
    if token[0] in ".!?。！？\n":
        return FULL_STOP
    word = unicodedata.normalize("NFKC", token[:_LONGEST_WORD]).casefold()
    if word in _DENYING or word.endswith(("n't", "n’t")):
        return DENIED
    if word in _SMALL:
        return None
    if not word[0].isalpha() or (len(word) == 1 and not is_chinese(word)):
        return ""
    with _STEMMING:
        return str(_STEMMER.stemWord(word))
