"""Lines to sentences: headings say which section a sentence is in, and a table's labels which fact it gives."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from casegraph.loaders.parsing.chinese import has_chinese
from casegraph.loaders.parsing.patterns import pattern
from casegraph.loaders.reports.documents import Line
from casegraph.loaders.reports.labels import (
    LONGEST_LABEL,
    Labelled,
    chinese_fields,
    field_named,
    in_columns,
    openings,
    section_headed,
    stated,
)
from casegraph.loaders.reports.lexicon import Lexicon
from casegraph.loaders.reports.lexicon_tables import Section
from casegraph.loaders.reports.mending import closed_up, mended
from casegraph.loaders.reports.passages import LONGEST_SENTENCE, Passage, fold_prose, sentences_in

_SHORT_LINE = 45
_WIDEST_PAGE = 160  # Bytes on a line.
_LONGEST_VALUE = 200
LISTED = 8  # The depth of a bullet, or of a letter or number in brackets.
_UNNUMBERED = 9  # The depth of a heading that does not show its own.
_CONCLUDING = ("cause", "lessons", "recommendations", "skipped")

_NUMBERING = pattern(
    r"(?P<hashes>#{1,6}) (?:[\d.]+ )?|(?:Section |SECTION )?(?P<figures>\d\d?(?:\.\d\d?){0,3})"
    r"(?:\. ?(?![\da-z])|[、．）] ?|\)| [-–:] |(?P<bare> ?)(?=[“一-鿿])(?![年月日时分名人艘吨米号个份级万余]|海里)"
    r"|(?P<spaced> )(?=[A-Z])|(?<=\d\.\d\.\d) (?=[a-z]))"
    r"|(?P<chinese>[一二三四五六七八九十]+[、．.])|[(（](?P<bracketed>[一二三四五六七八九十]+)[)）]|[(（](?:\d+|[a-h])[)）]"
    r"|[A-Ha-h]\. |[-*•●▪\ue000-\uf8ff] |(?P<reference>\d{6}SR\d+(?:-\d)? ?[:：]?|20\d\d/\d{3}M? (?=[A-Z]))"
)
_NO_PROSE = pattern(r"(?:Figure|Fig\.|Table|Photo|图|表) ?\d+[:：. ](?! ?[a-z])|[-=|: ]+$")
_PAGE_NUMBER = pattern(r"[-–— ]*\d ?\d?[-–— |]*|\d+ / \d+|第 ?\d+ ?页.{0,10}")
_APPENDIX = pattern(r"[# ]*(?:Appendix|APPENDIX|Annex|ANNEX|附[件录]) ?[A-Z\d一二三]{0,2}(?:$|[:：.]| [-–A-Z])")
_QUOTED_NAME = pattern("“([^“”]{1,20})”")
_DANGLING = pattern(r"(?:\b(?:the|of|and|an?|to|in|on|with|no|not)|[,，、])$")


class _Heading(NamedTuple):
    depth: int
    section: Section | Literal["unknown"]


@dataclass
class _Outline:
    lexicon: Lexicon
    start: Section
    wrapped: bool
    """Whether lines are broken at the margin, and not only where a paragraph ends."""
    quoted_names: set[str]
    passages: list[Passage] = field(default_factory=list)
    first_heading: int = 0
    """How many passages stand before it."""
    bare_labels: list[int] = field(default_factory=list)
    """The passages whose label had a line to itself."""
    _headings: list[_Heading] = field(default_factory=list)
    _chinese_chapters: bool = False
    _in_columns: bool = False
    _after_capitals: bool = False
    _paragraph: list[Line] = field(default_factory=list)
    _depth: int = 0
    _width: int = 0
    """Of the paragraph's last line, with its number."""
    _open_field: Passage | None = None
    _column_labels: list[str] = field(default_factory=list)

    @property
    def section(self) -> Section | Literal["unknown"]:
        return self._headings[-1].section if self._headings else self.start

    def add(self, text: str, page: int | None) -> None:
        awaits_value = self._open_field and not self._open_field.stated_value
        # In Chinese, no letter case shows that a sentence goes on past the foot of a page.
        in_chinese = self._paragraph and has_chinese(self._paragraph[-1].text)
        if not text and (awaits_value or (in_chinese and self._runs_on())):
            return
        if in_chinese and _PAGE_NUMBER.fullmatch(text):
            return
        if not text or _NO_PROSE.match(text) or "....." in text or "………" in text:
            self.close()
        elif text[0] == "|":
            self.close()
            self._row([cell.strip() for cell in text.strip("|").split("|")], page)
        elif awaits_value or not _PAGE_NUMBER.fullmatch(text):
            self._line(text, page)

    def begin_appendix(self) -> None:
        if not self._runs_on():
            self.close()
            self._headings = [_Heading(0, "skipped")]

    def _line(self, text: str, page: int | None) -> None:
        numbering = _NUMBERING.match(text)
        body = text[numbering.end() :].strip() if numbering else text
        if numbering and self._heading(body, numbering, page):
            return
        unmarked = numbering and (numbering["bare"] is not None or numbering["spaced"])
        if numbering and unmarked and "." not in numbering["figures"]:
            numbering, body = None, text  # As in "18 March" or "3 CREW".
        if not (self._field(body, page) or (not numbering and self._heading(body, None, page))):
            self._prose(body, self._depth_of(numbering) if numbering else 0, page)
            self._width = len(text)

    def close(self) -> None:
        self._open_field = None
        if lines := self._paragraph:
            self._paragraph = []
            text, starts = "", []
            for line in lines:
                starts.append(len(text))
                text += closed_up(line.text) + ("" if line.text[-1] >= "\u2018" else " ")
            paragraph = len(self.passages)
            for start, sentence in sentences_in(text):
                passage = self._passage(sentence, lines[bisect_right(starts, start) - 1].page)
                passage.paragraph, passage.depth = paragraph, self._depth
        self._depth = 0

    def _passage(self, text: str, page: int | None, label: str | None = None) -> Passage:
        in_chapter = any(heading.section == self.section and heading.depth < LISTED for heading in self._headings)
        number = len(self.passages)
        text = text[:LONGEST_SENTENCE]
        self.passages.append(Passage(text, page, self.section, label, number, number, in_chapter=in_chapter))
        return self.passages[-1]

    def _runs_on(self) -> bool:
        if not self._paragraph:
            return False
        last = self._paragraph[-1].text
        if has_chinese(last):
            unclosed = last.count("（") > last.count("）")
            return unclosed or (self._width >= _SHORT_LINE // 2 and not last.endswith((*":。：！？", "报告")))
        return len(last) >= _SHORT_LINE and last[-1] not in ".:!?"

    def _prose(self, text: str, depth: int, page: int | None) -> None:
        if not text:
            return
        self._after_capitals = False
        continues = text[0].islower() or text[0] in ",.(;，。"
        if self._open_field and not depth and (continues or not self._open_field.stated_value):
            label, _, value = self._open_field.text.partition(": ")
            self._open_field.text = stated(label, f"{value} {text}".strip())[:LONGEST_SENTENCE]
            return
        dangles = self._paragraph and _DANGLING.search(self._paragraph[-1].text[-6:])
        # A list of findings that is copied from a web page loses its bullets, and often starts each in lower case.
        listed = not self.wrapped and self.section in _CONCLUDING
        if depth or listed or self._open_field or not (continues or dangles or self._runs_on()):
            self.close()
            self._depth = depth
        self._paragraph.append(Line(text, page))

    def _depth_of(self, numbering: re.Match[str]) -> int:
        if figures := numbering["figures"]:
            if numbering[0].rstrip().endswith((")", "）")):
                return LISTED
            return figures.count(".") + 1 if "." in figures or not self._chinese_chapters else 3
        if numbering["hashes"]:
            return len(numbering["hashes"])
        if numbering["chinese"]:
            return 1
        return 2 if numbering["bracketed"] else LISTED

    def _heading(self, text: str, numbering: re.Match[str] | None, page: int | None) -> bool:
        hashes = numbering and numbering["hashes"]
        chinese = has_chinese(text)
        if not numbering and text.isupper() and self._after_capitals:  # A heading's second line.
            return True
        closed = text.endswith((".", ",")) or (text.endswith("。") and not (numbering and len(text) < 16))
        if not hashes and (len(text) > LONGEST_LABEL or text[:1].islower() or closed):
            return False
        depth = self._depth_of(numbering) if numbering else _UNNUMBERED
        known = section_headed(closed_up(text), bool(numbering), self.lexicon)
        above = [heading for heading in self._headings if heading.depth < depth]
        if chinese and above and above[-1].section in _CONCLUDING and known not in (*_CONCLUDING, "analysis"):
            return False  # Here a short numbered line opens an item.
        plain = len(text) < 22 and "，" not in text if chinese else len(text) < 40 and not re.search(r"[\d:]", text)
        numbered = depth <= 2 and self._headings and plain
        mid_sentence = self.wrapped and self._runs_on() and not chinese
        if not hashes and known in (None, "skipped") and (mid_sentence or not (known or numbered)):
            return False
        self.close()
        if known is None and not self._headings and hashes and len(self.passages) < 5:
            self._passage(text, page).section = "title"
            return True
        if not self._headings:
            self.first_heading = len(self.passages)
        self._in_columns = False
        self._chinese_chapters |= bool(numbering and numbering["chinese"])
        # A chapter of facts holds rules and machinery beside the narrative, so its parts are judged one by one.
        inherited = above[-1].section if above and above[-1].section != "facts" else "unknown"
        in_appendix = bool(above) and above[0].depth == 0
        stays = depth < _UNNUMBERED and (inherited == "skipped" or (inherited, known) == ("analysis", "account"))
        self._headings = [*above, _Heading(depth, known if known and not (stays or in_appendix) else inherited)]
        self._after_capitals = text.isupper() and len(text) >= _SHORT_LINE
        return True

    def _field(self, text: str, page: int | None) -> bool:
        chinese = has_chinese(text[:20])
        if text[:1].islower() or (self._runs_on() and not (chinese and "：" in text)):
            return False
        fields = chinese_fields(text, self.lexicon) if chinese else list(self._english_field(text))
        if not fields or len(fields[0].value) > _LONGEST_VALUE:  # A paragraph with a label in front is no field.
            return False
        self.close()
        for name, label, value in fields:
            if name == "Ship name":
                self._in_columns = bool(self.quoted_names and in_columns(value, self.quoted_names))
            if self._in_columns and value:
                for ship, own in enumerate(in_columns(value, self.quoted_names if name == "Ship name" else set())):
                    self._passage(stated(label, own), page, name).ship = ship
                continue
            if not value and len(fields) == 1:
                self.bare_labels.append(len(self.passages))
            self._open_field = self._passage(stated(label, value), page, name)
        return True

    def _english_field(self, text: str) -> Iterator[Labelled]:
        folded = fold_prose(text[:LONGEST_LABEL])
        label, colon, _ = folded.partition(":")
        name, end = field_named(label, self.lexicon) if colon else None, len(label)
        if not name:
            # A PDF's table has only a space after the label, so it takes a short line or a table under way to tell.
            name, end = next(iter(openings(folded, "field", self.lexicon)), (None, 0))
            rest = text[end:]
            tabular = self._open_field or (len(text) < LONGEST_LABEL and not rest[:1].islower())
            if rest and (not tabular or rest[-1] in ".。" or text[end - 1] != " "):
                return
        if name:
            yield Labelled(name, text[:end].strip(), text[end:].lstrip(":： "))

    def _row(self, cells: list[str], page: int | None) -> None:
        cells = [closed_up(cell) for cell in cells]
        names = [field_named(cell, self.lexicon) for cell in cells]
        labels, self._column_labels = self._column_labels, []
        if len(cells) > 2 and sum(map(bool, names)) > 0.6 * len(cells):
            self._column_labels = cells
            return
        if len(labels) != len(cells) and len(cells) == 3 and names[0] and not names[2]:  # A column for each ship.
            for ship, value in enumerate(cells[1:]):
                self._passage(stated(cells[0], value), page, names[0]).ship = ship if cells[2] else None
            return
        pairs = list(zip(labels, cells, strict=True)) if len(labels) == len(cells) else list(pairwise(cells))[::2]
        fields = [(label, value, name) for label, value in pairs if (name := field_named(label, self.lexicon))]
        for label, value, name in fields:
            self._passage(stated(label, value), page, name)
        if not fields and any(cells):
            self._paragraph = [Line(": ".join(filter(None, cells)), page)]
            self.close()


def passages_in(lines: list[Line], lexicon: Lexicon, section: Section = "account") -> list[Passage]:
    """The sentences and particulars of a text, which is in `section` until a heading says otherwise."""
    lines = mended(lines)
    widths = [len(line.text.encode()) for line in lines]
    wrapped = section == "account" and 5 * sum(width for width in widths if width > _WIDEST_PAGE) <= sum(widths)
    names = {name.replace(" ", "") for line in lines for name in _QUOTED_NAME.findall(line.text)}
    layout = _Outline(lexicon, section, wrapped, names)
    for index, line in enumerate(lines):
        if 2 * index > len(lines) and _APPENDIX.match(line.text):  # An earlier one is in the table of contents.
            layout.begin_appendix()
        layout.add(line.text, line.page)
    layout.close()
    passages = layout.passages
    for number in layout.bare_labels:
        if sum(bool(passage.label) for passage in passages[max(0, number - 2) : number + 3]) == 1:
            passages[number].label = None  # Outside a table, "Location of accident" is a map's caption.
    if section == "account" and any(passage.text.endswith((".", "。")) for passage in passages):
        for passage in passages[: layout.first_heading or 1]:
            if not passage.label and not passage.text.endswith((".", "。")) and len(passage.text) < 200:
                passage.section = "title"
    _assign_ships(passages)
    return passages


def _assign_ships(passages: list[Passage]) -> None:
    """Where several ships have particulars, a value is of the last one named, and so is a sentence about the crew."""
    names = [p.stated_value.strip('"“”').replace(" ", "") for p in passages if p.label == "Ship name"]
    names = list(dict.fromkeys(filter(None, names)))[:10]
    current = None
    for passage in passages if len(names) > 1 else ():
        if passage.label == "Ship name" or passage.section in ("background", "unknown"):
            text = passage.text.replace(" ", "")
            current = max((ship for ship, name in enumerate(names) if name in text), default=current)
        elif not passage.label:
            current = None
        if passage.ship is None and passage.label not in ("date", "time", "place"):
            passage.ship = current
