"""Undoes what saving a PDF's text does to it, above all in Chinese."""

import re

from casegraph.loaders.parsing.chinese import has_chinese
from casegraph.loaders.parsing.patterns import pattern
from casegraph.loaders.reports.documents import Line

_INVISIBLE = pattern("[\x00-\x08\x0e-\x1b\xad\u200b-\u200f\ufeff\ud800-\udfff]")
_SPACED_YEAR = pattern(r"[12] [09] \d \d ?年")
_HEADING = pattern("[一二三四五六七八九十]+、|（[一二三四五六七八九十]+）")
_LONGEST_LINE = 2_000
_SPACE_IN_NUMBER = pattern(r"(?<=[\d.]) (?=[\d.])|(?<=\d) (?=- \d)|(?<=\d -) (?=\d)")


def mended(lines: list[Line]) -> list[Line]:
    """Without invisible characters, spaces between all digits, or a break after every few characters.

    >>> mended([Line("2 0 1 6 年 3 月 1 5  日")])[0].text
    '2016 年 3 月 15 日'
    """
    lines = [Line(" ".join(_INVISIBLE.sub("", line.text).split()), line.page) for line in lines]
    if any(_SPACED_YEAR.search(line.text) for line in lines if not line.text.isascii()):
        return [line._replace(text=_SPACE_IN_NUMBER.sub("", line.text)) for line in lines]
    written = [line.text for line in lines if line.text]
    shredded = len(written) > 50 and 4 * sum(len(text) == 1 and not text.isascii() for text in written) > len(written)
    return _rejoined(lines) if shredded else lines


def closed_up(text: str) -> str:
    """Without the spaces that justify a line of Chinese.

    >>> closed_up("在 某 港 3 号 泊位")
    '在某港 3 号泊位'
    """
    return re.sub("(?<=[一-鿿，。；、“”]) (?=[一-鿿，。；、“”])", "", text) if has_chinese(text) else text


def _rejoined(lines: list[Line]) -> list[Line]:
    """A blank line is a real break, unless it parts the characters of a short label; so is the start of a heading."""
    whole, broken = [lines[0]], False
    for index, line in enumerate(lines[1:], 1):
        last, ahead = whole[-1], "".join(later.text for later in lines[index : index + 3])
        in_label = len(last.text) < 3 and len(line.text) == 1 and has_chinese(last.text[:1]) and has_chinese(line.text)
        opens = _HEADING.match(ahead) and last.text[-1:] not in "一二三四五六七八九十第"
        ends_heading = last.text.endswith("。") and len(last.text) < 20
        is_label = (
            len(line.text) > 1 and ahead[len(line.text) :].startswith("：") and not re.search("[，（]", last.text)
        )
        if line.text and ((broken and not in_label) or opens or ends_heading or (is_label and "：" in last.text)):
            whole.append(line)
        elif line.text:
            whole[-1] = Line(last.text + line.text, last.page)
        broken = not line.text or len(whole[-1].text) > _LONGEST_LINE
    return whole
