"""Documents that need another program to give up their text: scans, and Word's and WPS's old formats."""

import os
import shutil
import tempfile
import threading
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from casegraph.loaders.context import InputFile

CONVERSION_SECONDS = 120
_SCAN_PIXELS = 2_000  # Along a page's longer side, which for A4 is about 170 dots an inch.
# Their installers leave these off the search path.
_OFFICE_FOLDERS = ("/Applications/LibreOffice.app/Contents/MacOS", r"C:\Program Files\LibreOffice\program")
_OFFICE_SETTINGS = (
    ("Common/Security/Scripting", "DisableMacrosExecution", "true"),
    ("Common/Security/Scripting", "BlockUntrustedRefererLinks", "true"),
    ("Writer/Content/Update", "Link", "2"),  # Never.
)
_ONE_OFFICE = threading.Lock()  # A profile serves one process at a time.
_FILTER = "MS Word 97"  # Left to guess, LibreOffice would take a damaged file for plain text.


def can_read_scans() -> bool:
    return bool(find_spec("rapidocr") and find_spec("onnxruntime"))


@cache
def _recogniser() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "critical", "Global.use_cls": False, "Det.limit_type": "max"})


def scanned_text(page: Any) -> str:
    """The text in the picture of a PDF's page, with the pieces that stand side by side on one line."""
    found = _recogniser()(page.render(scale=_SCAN_PIXELS / max(*page.get_size(), 1)).to_numpy())
    if not found.txts:
        return ""
    height = sorted(box[3][1] - box[0][1] for box in found.boxes)[len(found.txts) // 2]
    pieces = sorted(zip(found.boxes[:, :, 1].mean(axis=1), found.boxes[:, 0, 0], found.txts, strict=True))
    lines: list[list[tuple[float, float, str]]] = []
    for piece in pieces:
        if lines and piece[0] - lines[-1][0][0] < height / 2:
            lines[-1].append(piece)
        else:
            lines.append([piece])
    return "\n".join(" ".join(text for _, _, text in sorted(line, key=lambda piece: piece[1])) for line in lines)


def office_program() -> str | None:
    folders = os.pathsep.join([os.environ.get("PATH", ""), *_OFFICE_FOLDERS])
    return shutil.which("soffice", path=folders) or shutil.which("libreoffice", path=folders)


@cache
def _profile() -> tempfile.TemporaryDirectory[str]:
    """Settings of our own, so that an open LibreOffice takes no part, no macro runs and no link is followed."""
    profile = tempfile.TemporaryDirectory()
    items = "".join(
        f'<item oor:path="/org.openoffice.Office.{path}"><prop oor:name="{name}"><value>{value}</value></prop></item>'
        for path, name, value in _OFFICE_SETTINGS
    )
    Path(profile.name, "user").mkdir()
    Path(profile.name, "user", "registrymodifications.xcu").write_text(
        f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>', encoding="utf-8"
    )
    return profile


def office_command(program: str) -> list[str]:
    return [program, f"-env:UserInstallation={Path(_profile().name).as_uri()}", "--headless"]


def as_docx(file: InputFile, data: bytes, program: str) -> bytes:
    from subprocess import DEVNULL

    import psutil

    with _ONE_OFFICE, tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "report.doc")
        source.write_bytes(data)
        kind = "Rich Text Format" if data.startswith(rb"{\rtf") else _FILTER
        command = [*office_command(program), f"--infilter={kind}", "--convert-to", "docx", source.name]
        with psutil.Popen(command, cwd=folder, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL) as office:
            try:
                office.wait(CONVERSION_SECONDS)
            except psutil.TimeoutExpired:
                raise file.refusal(f"LibreOffice did not convert it in {CONVERSION_SECONDS} seconds") from None
            finally:
                for process in [*office.children(recursive=True), office] if office.is_running() else ():
                    process.kill()
        if not (converted := source.with_suffix(".docx")).exists():
            raise file.refusal("LibreOffice cannot open it: it is damaged or encrypted, or is not a Word document")
        return converted.read_bytes()
