"""PDF, Word, HTML, Markdown and text as lines, with headings and table rows written as in Markdown."""

import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from typing import Any, NamedTuple

from casegraph.loaders.context import InputFile
from casegraph.loaders.parsing.text import read_bytes, read_text
from casegraph.loaders.reports.conversion import as_docx, can_read_scans, office_program, scanned_text

MOST_PAGES = 1_000
MOST_SCANNED_PAGES = 200
MOST_CHARACTERS = 3_000_000
LARGEST_DOCUMENT = 200 * 2**20
LARGEST_MARKUP = 50 * 2**20  # A text file, or the XML inside a DOCX.
_DOCX_BLOCKS = ".//*[(self::w:p or self::w:tr) and not(ancestor::w:p or ancestor::w:tr)]"
_DOCX_CELLS = "./w:tc | ./w:sdt/w:sdtContent/w:tc"  # A content control may wrap a whole cell.
_WORD_SUFFIXES = (".docx", ".doc", ".wps")
_OLD_FORMATS = (bytes.fromhex("d0cf11e0"), rb"{\rtf")
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_LEAST_TEXT = 50  # Characters. A scanned page may have a stamp or a page number as text.


class Line(NamedTuple):
    text: str
    page: int | None = None


def read_lines(file: InputFile) -> list[Line]:
    suffix = file.path.suffix.lower()
    limit = LARGEST_DOCUMENT if suffix in (".pdf", *_WORD_SUFFIXES) else LARGEST_MARKUP
    if file.path.stat().st_size > limit:
        raise file.refusal(f"the document is over the limit of {limit // 2**20} MB")
    if suffix == ".pdf":
        return list(_pdf_lines(_pdf_pages(file)))
    text = _docx_text(file) if suffix in _WORD_SUFFIXES else read_text(file)
    if suffix in (".html", ".htm"):
        text = _html_text(file, text)
    _check_length(file, len(text))
    return text_lines(_without_markup(text) if suffix in (".md", ".markdown") else text)


def text_lines(text: str) -> list[Line]:
    """A form feed starts a page, as in text saved from a PDF."""
    pages = unicodedata.normalize("NFC", text).split("\f")
    return [
        Line(line, number if pages[1:] else None) for number, page in enumerate(pages, 1) for line in page.splitlines()
    ]


def _check_length(file: InputFile, characters: int) -> None:
    if characters > MOST_CHARACTERS:
        raise file.refusal(f"the document is over the limit of {MOST_CHARACTERS:,} characters; split it")


def _pdf_pages(file: InputFile) -> list[str]:
    import pypdfium2

    pages, characters = [], 0
    try:
        with pypdfium2.PdfDocument(read_bytes(file)) as document:
            if len(document) > MOST_PAGES:
                raise file.refusal(f"its {len(document):,} pages are over the limit of {MOST_PAGES:,}; split it")
            for page in document:
                text = page.get_textpage()
                _check_length(file, characters := characters + text.count_chars())
                pages.append(text.get_text_range())
                page.close()
            _read_scans(file, document, pages)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower() or "security" in str(error).lower():
            raise file.refusal("the PDF is encrypted; save a copy without the password") from None
        raise file.refusal("the file is damaged, or is not a PDF") from None
    return pages


def _read_scans(file: InputFile, document: Any, pages: list[str]) -> None:
    """Fills in the pages of a scan. Where most pages have text, the others are covers and figures."""
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    blank = [index for index, text in enumerate(pages) if len(text.strip()) < _LEAST_TEXT]
    if 2 * len(blank) <= len(pages):
        return
    scans = [index for index in blank if next(document[index].get_objects([FPDF_PAGEOBJ_IMAGE]), None)]
    if scans and not can_read_scans():
        file.notice(f"left out {len(scans)} scanned pages; to read them, install casegraph with its extra `ocr`")
    elif len(scans) > MOST_SCANNED_PAGES:
        raise file.refusal(f"its {len(scans):,} scanned pages are over the limit of {MOST_SCANNED_PAGES}; split it")
    else:
        for index in scans:
            pages[index] = scanned_text(document[index])


def _pdf_lines(pages: list[str]) -> Iterator[Line]:
    """Without running heads and footnote marks, and with split words joined."""
    everything = "".join(pages)
    words = set(re.findall("[a-z]+", everything.lower())) if "\ufffe" in everything else set()

    def joined(split: re.Match[str]) -> str:  # PDFium marks a hyphen at a line's end, which may belong to the word.
        return split[0].replace("\ufffe", "" if (split[1] + split[2]).lower() in words else "-")

    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line.strip())

    texts = [re.sub(r"\b([A-Za-z]*+)\ufffe([A-Za-z]*)", joined, page).strip().splitlines() for page in pages]
    edges = Counter(edge for lines in texts for edge in set(map(shape, lines[:1] + lines[-1:])))
    for number, lines in enumerate(texts, 1):
        for index, line in enumerate(lines):
            if number == 1 or 0 < index < len(lines) - 1 or edges[shape(line)] < 3:
                yield Line(re.sub(r"(?<=[a-z]{3})\d\d?$", "", line), number)


def _docx_text(file: InputFile) -> str:
    import zipfile

    import docx

    data = read_bytes(file)
    if data.startswith(_OLD_FORMATS):  # Whatever its suffix says.
        if _ENCRYPTED in data:
            raise file.refusal("the document is encrypted; save a copy without the password")
        if not (program := office_program()):
            file.notice("left out: to read this old format, install LibreOffice, or save the document as .docx")
            return ""
        data = as_docx(file, data, program)
    lines = []
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        markup = sum(part.file_size for part in parts if "/media/" not in part.filename)
        oversized = markup > LARGEST_MARKUP or sum(part.file_size for part in parts) > LARGEST_DOCUMENT
        if not oversized:
            document = docx.Document(io.BytesIO(data))
            for prompt in document.element.body.xpath(".//w:sdt[w:sdtPr/w:showingPlcHdr]//w:t"):
                prompt.text = ""  # "Click here to enter a date" is no value.
            styles = {style.style_id: style.name or "" for style in document.styles}
            for block in document.element.body.xpath(_DOCX_BLOCKS):
                if block.tag.endswith("}tr"):
                    lines.append(_row(map(_docx_text_of, block.xpath(_DOCX_CELLS))))
                else:
                    heading = re.fullmatch(r"Title|Heading ([1-6])", styles.get(block.style, ""))
                    lines += [("#" * int(heading[1] or 1) + " " if heading else "") + _docx_text_of(block), ""]
    except Exception:  # The zip, zlib, XML and package layers each fail in their own ways.
        raise file.refusal("the file is damaged, or is not a Word document") from None
    if oversized:
        limits = f"{LARGEST_MARKUP // 2**20} MB of text or {LARGEST_DOCUMENT // 2**20} MB in all"
        raise file.refusal(f"unpacked, the document is over the limit of {limits}")
    return "\n".join(lines)


def _docx_text_of(element: Any) -> str:
    """With tracked insertions and form fields, which python-docx's `text` leaves out."""
    texts = {"t": None, "tab": " ", "p": "\n", "br": "\n", "noBreakHyphen": "-"}
    nodes = ((node, str(node.tag).rpartition("}")[2]) for node in element.iter())
    return "".join(texts[tag] or node.text or "" for node, tag in nodes if tag in texts).strip()


def _row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(" ".join(cell.replace("|", "/").split()) for cell in cells) + " |"


class _HtmlText(HTMLParser):
    _UNSEEN = frozenset({"script", "style", "nav", "aside", "footer", "template", "title", "select", "svg", "del"})
    _INLINE = frozenset({"a", "b", "i", "u", "em", "strong", "span", "font", "sup", "sub", "abbr", "time", "mark"})

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._unseen = 0
        self._in_row = self._preformatted = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._unseen += tag in self._UNSEEN
        self._preformatted |= tag == "pre"
        if tag in ("tr", "dt"):
            self._in_row = True
            self.parts.append("\n| " if tag == "dt" else "\n")
        elif tag in ("td", "th", "dd"):
            self.parts.append("| ")
        elif re.fullmatch("h[1-6]", tag):
            self._in_row = False  # A table that holds headings only lays the page out.
            self.parts.append(f"\n\n{'#' * int(tag[1])} ")
        else:
            self._part(tag)

    def handle_endtag(self, tag: str) -> None:
        self._unseen -= bool(self._unseen and tag in self._UNSEEN)
        self._preformatted &= tag != "pre"
        self._in_row &= tag not in ("tr", "table", "dd", "dl")
        self._part(tag)

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self.parts.append(data if self._preformatted else data.replace("\n", " "))

    def _part(self, tag: str) -> None:
        if tag not in self._INLINE:
            self.parts.append(" " if self._in_row else "\n" if tag == "br" else "\n\n")


def _html_text(file: InputFile, markup: str) -> str:
    parser = _HtmlText()
    try:
        # What follows the last tag is kept from the parser, which takes quadratic time over tags left open.
        tags, bracket, rest = markup.rpartition(">")
        parser.feed(tags + bracket + rest.replace("<", "&lt;") + "<p>")
    except AssertionError:  # The parser's answer to a malformed declaration.
        raise file.refusal("the HTML is damaged: a declaration that starts with <![ is malformed") from None
    return "".join(parser.parts)


def _without_markup(markdown: str) -> str:
    text = re.sub(r"(!?)\[([^\[\]\n]*+)\]\([^()\n]*+\)", lambda link: "" if link[1] else link[2], markdown)
    return re.sub(r"(?m)^>+ ?|(?<!^)\*|^\*(?! )|`|(?<!\w)_++|(?<!_)_++(?!\w)", "", text)
