"""Every document here is invented."""

import hashlib
import time
import zipfile
from importlib.resources import files
from pathlib import Path

import docx
import pytest

from casegraph.graph.errors import InputError
from casegraph.graph.model.case import ROLES
from casegraph.loaders.context import InputFile, ReadOptions
from casegraph.loaders.reports import documents, read_report

EXAMPLES = Path(str(files("casegraph") / "examples" / "reports"))
STORY = "On 5 June 2021 the trawler Grey Tern caught fire off Cape Ansel. Two crew were injured."
ENCRYPTION = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<01><01>]"


def pdf(pages, trailer=""):
    """A PDF with the given lines on each page. The reader rebuilds the missing table of offsets."""
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    parts = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for lines in pages:
        stream = "BT /F1 10 Tf 14 TL 40 800 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
        parts += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]"
            f"/Resources<</Font<</F1 3 0 R>>>>/Contents {len(parts) + 2} 0 R>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{part}\nendobj\n" for number, part in enumerate(parts, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF".encode()


@pytest.fixture
def saved(tmp_path):
    def save(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return InputFile(path, ReadOptions(**options))

    return save


def values(case):
    return {name: value for member in case.objects for name, value in member.attributes.items()}


@pytest.mark.parametrize(
    ("name", "ship", "date", "scenarios"),
    [
        ("tanker-collision.md", "Amber Petrel", "2021-03-14", "Collision Rupture Fire Casualties Leakage"),
        ("ferry-grounding.txt", "Skerry Lass", "2019-11-02", "Grounding Rupture Flooding"),
        ("trawler-sinking.html", "Northern Wren", "2018-01-09", "Failure Flooding Capsizing Ship Missing Casualties"),
        ("cargo-ship-typhoon-zh.txt", "远岚 18", "2018-09-16", "Grounding Rupture Flooding Missing Casualties Leakage"),
    ],
)
def test_examples(name, ship, date, scenarios):
    (case,) = read_report(InputFile(EXAMPLES / name))
    assert (case.name, case.date, case.status, case.invented) == (ship, date, "draft", True)
    assert [scenario.type.split()[-1] for scenario in case.scenarios] == scenarios.split()
    assert {member.role for _, member in case.all_objects()} == set(ROLES)
    assert all(member.evidence.keys() == member.attributes.keys() for _, member in case.all_objects())
    assert {"name", "date", "place", "response"} <= case.evidence.keys()
    assert case.source.sha256 == hashlib.sha256((EXAMPLES / name).read_bytes()).hexdigest()


def test_a_pdf_gives_pages_and_is_read_through_its_layout(saved):
    pages = [
        ["Fire on the trawler Grey Tern", "Published 1 March 2022"],
        ["Data summary", "Name: Grey Tern", "Date and time", "5 June 20211", "Location Ansel Bay", "Injuries nil"],
        ["1. Narrative", "1.1. The trawler was hauling her nets, with nine crew on board, when there was no"],
        ["sign of flooding. Her engine room caught fire.", "2. Recommendations", "2.1. An explosion is deadly."],
    ]
    (case,) = read_report(saved("a.pdf", pdf([[f"Report 7, page {n}", *lines] for n, lines in enumerate(pages)])))
    assert (case.name, case.date, case.place) == ("Grey Tern", "2021-06-05", "Ansel Bay")
    (fire,) = case.scenarios
    assert (fire.type, fire.evidence.page, fire.evidence.quote) == ("Vessel Fire", 4, "Her engine room caught fire.")
    assert {"Hull Flooding", "General Personnel Casualties"} <= set(case.ruled_out)


def test_sixty_dense_pages_take_under_two_seconds(saved):
    file = saved(
        "long.pdf",
        pdf([[STORY] + ["The skipper had held his certificate for many years and knew the coast well."] * 40] * 60),
    )
    start = time.process_time()
    assert read_report(file)[0].name == "Grey Tern"
    assert time.process_time() - start < 2


def test_docx_headings_and_tables(tmp_path):
    document = docx.Document()
    for row, cells in zip(document.add_table(2, 2).rows, [("Flag", "Norway"), ("Gross tonnage", "499")], strict=True):
        row.cells[0].text, row.cells[1].text = cells
    document.add_heading("Summary", 1)
    document.add_paragraph(STORY)
    document.add_heading("Previous accidents", 1)
    document.add_paragraph("Another trawler sank here.")
    document.save(tmp_path / "a.docx")
    (case,) = read_report(InputFile(tmp_path / "a.docx"))
    assert [scenario.type for scenario in case.scenarios] == ["Vessel Fire", "General Personnel Casualties"]
    assert (values(case)["Flag"], values(case)["Gross tonnage"]) == ("NOR", 499)


def test_html_scripts_and_menus_are_not_the_report(saved):
    page = f"<nav>Ferry sank</nav><script>tug sank</script><table><tr><td>Flag<td>Norway</table><p>{STORY}"
    (case,) = read_report(saved("a.html", page))
    assert (case.scenarios[0].type, len(case.scenarios), values(case)["Flag"]) == ("Vessel Fire", 2, "NOR")


def test_the_id_follows_the_words(saved):
    first, resaved, other = (
        read_report(saved("a.txt", content))[0].id
        for content in (STORY, f"{STORY}\r\n".encode("utf-16"), STORY.replace("Two", "Six"))
    )
    assert first == resaved != other


def test_only_a_full_report_is_silent_about_what_did_not_happen(saved):
    (short,) = read_report(saved("a.txt", STORY))
    assert "General Pollutant Leakage" in short.unrecorded
    assert "Vessel Collision" not in short.unrecorded
    (full,) = read_report(saved("a.txt", STORY + " The voyage had been routine." * 200))
    assert full.unrecorded == []
    (unsized,) = read_report(saved("a.txt", STORY + " Oil was spilled." + " The voyage had been routine." * 200))
    assert unsized.unrecorded == ["Major Pollutant Leakage"]


@pytest.mark.parametrize(
    ("text", "options", "date"),
    [
        ("The tug sailed on 30 December 2020. On 2 January she sank.", {}, "2021-01-02"),
        ("The tug sailed on March 3, 2020. She sank the next day.", {}, "2020-03-04"),
        ("The tug sank on 03/04/2020.", {"date_order": "mdy"}, "2020-03-04"),
        ("The tug sank on 03/04/2020. She was raised on 25/04/2020.", {}, "2020-04-03"),
        ("The tug sank on 03/04/2020.", {}, "2020"),
    ],
)
def test_dates(saved, text, options, date):
    file = saved("a.txt", text, **options)
    assert read_report(file)[0].date == date
    assert any(notice.remedies for notice in file.notices) == (date == "2020")


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("blank.pdf", pdf([[], []]), "no text"),
        ("empty.txt", "", "no text"),
        ("log.txt", "The ship sailed at noon. The crew held a fire drill.", "no accident"),
        ("manual.md", "A fire spreads fast on a ship. You must close all vents.", "no accident"),
        ("notes.txt", "The hash collision was fixed on Monday.", "no accident"),
    ],
)
def test_a_document_without_an_accident_is_a_notice(saved, name, content, reason):
    file = saved(name, content)
    assert (read_report(file), file.errors) == ([], [])
    assert reason in file.notices[0].message


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.pdf", pdf([[STORY]], ENCRYPTION), "encrypted"),
        ("a.pdf", b"%PDF-1.4 and no more", "damaged"),
        ("a.pdf", pdf([[]] * (documents.MOST_PAGES + 1)), "over the limit"),
        ("a.docx", bytes.fromhex("d0cf11e0a1b11ae1") + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        ("a.docx", b"PK\x03\x04 and no more", "damaged"),
        ("a.txt", "ship " * (documents.MOST_CHARACTERS // 4), "over the limit"),
    ],
    ids=range(6),
)
def test_unreadable_documents_are_refused(saved, name, content, reason):
    with pytest.raises(InputError, match=reason):
        read_report(saved(name, content))


def test_a_zip_bomb_is_refused_unopened(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(documents.LARGEST_MARKUP + 1))
    with pytest.raises(InputError, match="unpacked"):
        read_report(InputFile(tmp_path / "a.docx"))
