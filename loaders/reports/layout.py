"""Lines to sentences: headings say which section a sentence is in, and a table's labels which fact it gives."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Literal, cast

from casegraph.graph.model.case import Quotation
from casegraph.loaders.reports.documents import Line
from casegraph.loaders.reports.lexicon import Lexicon, Section

LONGEST_SENTENCE = 1_000  # Longer runs are cut, which bounds the work on any one.
_LONGEST_HEADING = 70
_SHORT_LINE = 45
_UNNUMBERED = 9  # The depth of a heading that does not show its own.

_FOLDED = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "İ’‘“”–—‐‑−º˚′″〜", "i''\"\"-----°°'\"~"
)
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\xad\u200b-\u200f\ufeff\ud800-\udfff]")
_NUMBERING = re.compile(
    r"(?P<hashes>#{1,6}) (?:[\d.]+ )?|(?:Section |SECTION )?(?P<figures>\d\d?(?:\.\d\d?){0,3})"
    r"(?:\. ?(?![\da-z])|、|\)| [-–:] |(?P<bare> )(?=[A-Z一-鿿]))"
    r"|(?P<chinese>[一二三四五六七八九十]+、)|[(（][一二三四五六七八九十\d]+[)）]|[A-H]\. |[-*•▪\ue000-\uf8ff] "
)
_NO_PROSE = re.compile(r"\.{5}|…{3}|^(?:Figure|Fig\.|Table|Photo|图|表) ?\d+[:. ](?! ?[a-z])|^[-=|: ]+$")
_SENTENCE_END = re.compile(r"[.!?][\"”)]?(?: (?=[^a-z])|(?<=[A-Za-z]{3}\.)(?=[A-Z][A-Za-z ]))|[。！？]")
_ABBREVIATION = re.compile(
    r"(?:\b(?:nos?|mr|capt|st|approx|abt|lat|long|pos|bft|co|m[./]?[vts]"
    r"|[ap]\.m|u\.s|jan|feb|aug|sept?|oct|nov|dec)| [a-z])\.$",
    re.I,
)


def fold_prose(text: str) -> str:
    """Lower case with plain punctuation, and of the same length, so that offsets hold for both."""
    return (text if text.isascii() else text.translate(_FOLDED)).lower()


@dataclass
class Passage:
    """A sentence, a line of the title, or a table's label with its value."""

    text: str
    page: int | None = None
    section: Section | Literal["title", "unknown"] = "account"
    label: str | None = None
    number: int = 0

    @cached_property
    def evidence(self) -> Quotation:
        return Quotation(quote=self.text, page=self.page)

    @property
    def stated_value(self) -> str:
        return self.text.partition(": ")[2]


@dataclass
class _Layout:
    lexicon: Lexicon
    passages: list[Passage] = field(default_factory=list)
    first_heading: int = 0
    """How many passages stand before it."""
    bare_labels: list[int] = field(default_factory=list)
    """The passages whose label had a line to itself."""
    _headings: list[tuple[int, Section | Literal["unknown"]]] = field(default_factory=list)
    _paragraph: list[Line] = field(default_factory=list)
    _open_field: Passage | None = None
    _column_labels: list[str] = field(default_factory=list)

    @property
    def section(self) -> Section | Literal["unknown"]:
        return self._headings[-1][1] if self._headings else "account"

    def add(self, text: str, page: int | None) -> None:
        if not text and self._open_field and not self._open_field.stated_value:
            return
        if not text or _NO_PROSE.search(text):
            self.close()
        elif text[0] == "|":
            self.close()
            self._row([cell.strip() for cell in text.strip("|").split("|")], page)
        else:
            self._line(text, page)

    def _line(self, text: str, page: int | None) -> None:
        numbering = _NUMBERING.match(text)
        body = text[numbering.end() :].strip() if numbering else text
        if numbering and self._heading(body, numbering, page):
            return
        if numbering and numbering["bare"] and "." not in numbering["figures"]:
            numbering, body = None, text  # As in "18 March" or "3 CREW".
        if not (self._field(body, page) or (not numbering and self._heading(body, None, page))):
            self._prose(body, bool(numbering), page)

    def close(self) -> None:
        self._open_field = None
        if lines := self._paragraph:
            self._paragraph = []
            text, starts = "", []
            for line in lines:
                starts.append(len(text))
                text += line.text + ("" if line.text[-1] >= "\u3000" else " ")
            for start, sentence in _sentences(text):
                self.passages.append(Passage(sentence, lines[bisect_right(starts, start) - 1].page, self.section))

    def _runs_on(self) -> bool:
        last = self._paragraph[-1].text if self._paragraph else ""
        return len(last) >= (_SHORT_LINE if last.isascii() else _SHORT_LINE // 2) and last[-1] not in ".:!?。：！？"

    def _prose(self, text: str, numbered: bool, page: int | None) -> None:
        if not text:
            return
        continues = text[0].islower() or text[0] in ",.(;"
        if self._open_field and not numbered and (continues or not self._open_field.stated_value):
            self._open_field.text = f"{self._open_field.text.rstrip()} {text}"[:LONGEST_SENTENCE]
            return
        dangles = self._paragraph and re.search(
            r"(?:\b(?:the|of|and|an?|to|in|on|with|no|not)|[,，])$", self._paragraph[-1].text[-6:]
        )
        if numbered or self._open_field or not (continues or dangles or self._runs_on()):
            self.close()
        self._paragraph.append(Line(text, page))

    def _heading(self, text: str, numbering: re.Match[str] | None, page: int | None) -> bool:
        hashes = numbering and numbering["hashes"]
        if not hashes and (len(text) > _LONGEST_HEADING or text[:1].islower() or text.endswith((".", "。", ","))):
            return False
        depth = _UNNUMBERED
        if numbering:
            figures = numbering["figures"]
            depth = len(hashes) if hashes else figures.count(".") + 1 if figures else 1 if numbering["chinese"] else 8
        folded = fold_prose(text).rstrip(": ")
        known = next((name for name, end in self._opening(folded, "heading") if end == len(folded)), None)
        numbered = depth <= 2 and self._headings and len(text) < 40 and not re.search(r"[\d:：，]", text)
        if known in (None, "skipped") and not hashes and (self._runs_on() or not (known or numbered)):
            return False
        self.close()
        if known is None and not self._headings and hashes and len(self.passages) < 5:
            self.passages.append(Passage(text[:LONGEST_SENTENCE], page, "title"))
            return True
        if not self._headings:
            self.first_heading = len(self.passages)
        while self._headings and self._headings[-1][0] >= depth:
            self._headings.pop()
        # A chapter of facts holds rules and machinery beside the narrative, so its parts are judged one by one.
        inherited = self.section if self._headings and self.section != "facts" else "unknown"
        stays = depth < _UNNUMBERED and (inherited == "skipped" or (inherited, known) == ("analysis", "account"))
        self._headings.append((depth, cast(Section, known) if known and not stays else inherited))
        return True

    def _opening(self, folded: str, family: str) -> list[tuple[str, int]]:
        """The headings or labels with which a line starts, longest first, and where each ends."""
        found = self.lexicon.layout.at_start(folded)
        return sorted(((label.name, end) for label, end in found if label.family == family), key=lambda hit: -hit[1])

    def _label(self, text: str) -> str | None:
        folded = fold_prose(re.sub(r" ?\([^()]*\)|[:：]$", "", text[:_LONGEST_HEADING]))
        return next((name for name, end in self._opening(folded, "field") if end == len(folded)), None)

    def _field(self, text: str, page: int | None) -> bool:
        folded = fold_prose(text[:_LONGEST_HEADING])
        label, colon, _ = folded.partition(":")
        name, end = self._label(label) if colon else None, len(label)
        if not name:
            # A PDF's table has only a space after the label, so it takes a short line or a table under way to tell.
            name, end = next(iter(self._opening(folded, "field")), (None, 0))
            rest = text[end:]
            tabular = self._open_field or (len(text) < _LONGEST_HEADING and not rest[:1].islower())
            if rest and (not tabular or rest[-1] in ".。" or text[end - 1] != " "):
                return False
        if not name or text[0].islower() or self._runs_on():
            return False
        self.close()
        value = text[end:].lstrip(":： ")
        if len(value) > 200:  # A paragraph with a label in front.
            return False
        self._open_field = Passage(f"{text[:end].strip()}: {value}", page, self.section, name)
        if not value:
            self.bare_labels.append(len(self.passages))
        self.passages.append(self._open_field)
        return True

    def _row(self, cells: list[str], page: int | None) -> None:
        labels, self._column_labels = self._column_labels, []
        if len(cells) > 2 and sum(bool(self._label(cell)) for cell in cells) > 0.6 * len(cells):
            self._column_labels = cells
            return
        # Beyond the second column stand more labels, or the values for other ships.
        pairs = list(zip(labels, cells, strict=True)) if len(labels) == len(cells) else list(pairwise(cells))[::2]
        fields = [(label, value, name) for label, value in pairs if (name := self._label(label))]
        for label, value, name in fields:
            text = f"{label.rstrip(':：')}: {value}"
            self.passages.append(Passage(text[:LONGEST_SENTENCE], page, self.section, name))
        if not fields and any(cells):
            self._paragraph = [Line(": ".join(filter(None, cells)), page)]
            self.close()


def _sentences(text: str) -> Iterator[tuple[int, str]]:
    ends = [
        end.end()
        for end in _SENTENCE_END.finditer(text)
        if not _ABBREVIATION.search(text, max(0, end.start() - 7), end.start() + 1)
    ]
    for start, end in pairwise([0, *ends, len(text)]):
        for cut in range(start, end, LONGEST_SENTENCE):
            if sentence := text[cut : min(end, cut + LONGEST_SENTENCE)].strip():
                yield cut, sentence


def passages_in(lines: list[Line], lexicon: Lexicon) -> list[Passage]:
    layout = _Layout(lexicon)
    for line in lines:
        layout.add(" ".join(_INVISIBLE.sub("", line.text).split()), line.page)
    layout.close()
    passages = layout.passages
    for number, passage in enumerate(passages):
        passage.number = number
    for number in layout.bare_labels:
        if sum(bool(passage.label) for passage in passages[max(0, number - 2) : number + 3]) == 1:
            passages[number].label = None  # Outside a table, "Location of accident" is a map's caption.
    if any(passage.text.endswith((".", "。")) for passage in passages):
        for passage in passages[: layout.first_heading or 1]:
            if not passage.label and not passage.text.endswith((".", "。")) and len(passage.text) < 200:
                passage.section = "title"
    return passages
