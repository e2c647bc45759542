"""Traditional Chinese is read as simplified, so that the lexicon needs only one script."""

import re
from collections.abc import Callable
from functools import cache

from casegraph.loaders.parsing.patterns import pattern

_CHINESE = pattern("[一-鿿]+")


def has_chinese(text: str) -> bool:
    return not text.isascii() and bool(_CHINESE.search(text))


def simplified(text: str) -> str:
    """The text in simplified characters, and of the same length, so that offsets hold for both.

    >>> simplified("漁船著火")
    '渔船着火'
    """
    return text if text.isascii() else _CHINESE.sub(_simplify, text)


def _simplify(run: re.Match[str]) -> str:
    converted = _converter()(run[0])
    return converted if len(converted) == len(run[0]) else run[0]


@cache
def _converter() -> Callable[[str], str]:
    from opencc import OpenCC

    convert: Callable[[str], str] = OpenCC("tw2s").convert
    return convert
