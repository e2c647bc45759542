"""What takes the whole document to get right. Every document here is invented."""

import io
import subprocess

import docx
import pypdfium2
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from casegraph.loaders.context import InputFile, ReadOptions
from casegraph.loaders.reports import conversion, documents, read_report
from casegraph.loaders.reports.targets import case_from_text

STORY = "On 5 June 2021 the trawler Grey Tern caught fire off Cape Ansel."


@pytest.fixture
def read(tmp_path):
    def read(content, name="a.txt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        file = InputFile(tmp_path / name)
        cases = read_report(file)
        return cases[0] if cases else file.notices[0].message

    return read


def values(case, role="vulnerable"):
    members = (member for _, member in case.all_objects() if member.role == role)
    return {name: value for member in members for name, value in member.attributes.items()}


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("Published 1 March 2022\n\nThe tug Alba sank on 5 June 2021.", "2021-06-05"),
        ("Date: 1 March 2022\n\nThe tug Alba sank on 5 June 2021.", "2021-06-05"),
        ("This report was adopted on 1 March 2022. The tug Alba sank off Ansel.", None),
        ("Issued March 2022\n\nThe tug Alba sank off Ansel.", None),
        ("The tug left Ansel on 1 March 2020 and sank on 4 March 2020.", "2020-03-04"),
        ("On 1 March 2020 the tug sailed from Ansel, and on 4 March she sank.", "2020-03-04"),
        ("The tug sailed on 27 February 2020. Three days later she sank.", "2020-03-01"),
        ("The tug sailed at 2200 on 1 March 2020. At 0300 she ran aground.", "2020-03-02"),
        ("The tug sailed at 0900 on 1 March 2020. At 1400 she ran aground.", "2020-03-01"),
        ("The tug sailed on 1 March 2020. During the voyage she caught fire.", "2020-03"),
        ("The tug sank on 4 March 2020, having sailed on 1 March 2020.", "2020-03-04"),
        ("“青鹭”轮于 2020 年 7 月 25 日开航。27 日 0003 时，该轮发生搁浅。", "2020-07-27"),
        ("某港“7·27”“青鹭”轮搁浅事故调查报告\n一、事故简况\n2020年7月25日，“青鹭”轮开航，后搁浅。", "2020-07-27"),
    ],
)
def test_the_date_is_the_accidents(read, text, date):
    assert read(text).date == date


def test_an_earlier_accident_gives_neither_events_nor_a_response(read):
    case = read(
        f"{STORY} The crew fought the fire. A lifeboat was launched.\n\n"
        "In 2015 she ran aground. Salvors refloated her, and she was towed to Ansel."
    )
    assert [scenario.type for scenario in case.scenarios] == ["Vessel Fire"]
    assert case.response == case.evidence["response"].quote == "The crew fought the fire. A lifeboat was launched."


def test_a_distress_call_is_no_response_to_itself():
    call = "MAYDAY F/V Grey Tern, taking water in engine room, 5 POB."
    assert case_from_text(call, ReadOptions()).response is None
    assert case_from_text(f"{call} Lifeboat launched.", ReadOptions()).response == "Lifeboat launched."


def test_lessons_stop_at_the_appendix(read):
    appendix = "Appendix 1: Procedures for a fire on board the trawler Grey Tern at sea\nSound the alarm."
    assert read(f"1. Summary\n{STORY}\n2. Key lessons\nTest the alarms.\n{appendix}").lessons == "Test the alarms."


def test_an_investigated_near_miss_is_a_case(read):
    case = read("Summary\nOn 5 June 2021 two ships passed 50 m apart.\nSafety issues\nThe mate was distracted.")
    assert ([factor.type for factor in case.factors], case.scenarios) == (["Lookout"], [])
    assert "Vessel Collision" in case.unrecorded


def test_a_table_may_have_a_column_for_each_ship(read):
    table = "| Name | Alba | Wren |\n| Type | Bulk carrier | Trawler |\n| Gross tonnage | 25000 | 120 |"
    case = read(f"{table}\n\nOn 5 June 2021 Alba collided with Wren.", "a.md")
    assert (case.name, values(case)["Gross tonnage"], values(case, "hazard")["Gross tonnage"]) == ("Alba", 25000, 120)


CHINESE = """某港“2·9”“青鹭”轮搁浅事故调查报告
报告编制时间：2031 年 8 月 1 日
一、事故简况
2031 年 2 月 9 日 0630 时，散货船“青鹭”轮自甲港驶往乙港途中，在某港外搁
- 1 -

浅，无人员伤亡，未导致水域污染。
二、船舶概况
船    名：青鹭 船籍港：某港
建成日期：2012.06.18 船体材料：钢质
总长（米） 61.2 总吨 1730
（二）船员情况
该轮需配备 9 名船员，本航次实际配备船员 7 名。
三、应急处置和搜救情况
搜救中心立即启动应急预案。
四、事故原因分析与责任认定。
（一）直接原因
1.值班驾驶员疏于瞭望。
该驾驶员一直在使用手机。
（二）间接原因
1.船舶配员不足。
五、处理建议
建议对船长予以处罚。
六、安全管理建议
（一）某航运有限公司
1.加强船员值班管理，配齐船员。
某海事局
2031 年 8 月 1 日
"""


def digit_by_digit(text):
    return "".join(f"{character} " if character in "0123456789." else character for character in text)


def shredded(text):
    lines = [line for line in text.replace("搁\n- 1 -\n\n", "搁").splitlines() if " " not in line or "。" in line]
    return "\n \n".join("\n".join(line.replace(" ", "")) for line in lines)


@pytest.mark.parametrize("saved", [str, digit_by_digit, shredded])
def test_a_chinese_report_however_its_text_was_saved(read, saved):
    case = read(saved(CHINESE))
    assert (case.date, [scenario.type for scenario in case.scenarios]) == ("2031-02-09", ["Grounding"])
    assert (values(case)["Crew on board"], case.response) == (7, "搜救中心立即启动应急预案。")
    assert [factor.type for factor in case.factors] == ["Lookout", "Manning"]
    assert [item.quote for item in case.findings] == ["值班驾驶员疏于瞭望。该驾驶员一直在使用手机。", "船舶配员不足。"]
    assert [item.quote for item in case.recommendations] == ["某航运有限公司 加强船员值班管理，配齐船员。"]


def test_a_chinese_table_has_several_labels_on_a_line(read):
    assert [values(read(CHINESE))[name] for name in ("Gross tonnage", "Length", "Year built")] == [1730, 61.2, 2012]


def word_file(cells=()):
    document = docx.Document()
    for label, value, properties in cells:
        label_cell, cell = document.add_table(1, 2).rows[0].cells
        label_cell.text, cell.text = label, value
        control = parse_xml(f"<w:sdt {nsdecls('w')}><w:sdtPr>{properties}</w:sdtPr><w:sdtContent/></w:sdt>")
        cell._tc.addprevious(control)
        control[1].append(cell._tc)
    document.add_paragraph(STORY)
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def test_content_controls_give_their_values_but_not_their_prompts(read):
    case = read(word_file([("Gross tonnage", "499", ""), ("Flag", "Choose one", "<w:showingPlcHdr/>")]), "a.docx")
    assert (values(case)["Gross tonnage"], values(case).get("Flag")) == (499, None)


OLD_WORD = bytes.fromhex("d0cf11e0a1b11ae1")


@pytest.mark.skipif(not conversion.office_program(), reason="needs LibreOffice")
def test_old_word_files_are_read_through_libreoffice(read, tmp_path):
    (tmp_path / "old.docx").write_bytes(word_file())
    office = conversion.office_command(conversion.office_program())
    subprocess.run([*office, "--convert-to", "doc", "old.docx"], cwd=tmp_path, check=True)
    assert read((tmp_path / "old.doc").read_bytes(), "-a.wps").name == "Grey Tern"


def test_without_libreoffice_the_notice_names_it(read, monkeypatch):
    monkeypatch.setattr(documents, "office_program", lambda: None)
    assert "install LibreOffice" in read(OLD_WORD, "a.doc")


def scan(bitmap):
    document = pypdfium2.PdfDocument.new()
    page, picture = document.new_page(600, 60), pypdfium2.PdfImage.new(document)
    picture.set_bitmap(bitmap)
    picture.set_matrix(pypdfium2.PdfMatrix().scale(600, 60))
    page.insert_obj(picture)
    page.gen_content()
    document.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.fixture
def scanned():
    stream = f"BT /F1 16 Tf 20 25 Td ({STORY}) Tj ET"
    typed = (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 60]/Contents 4 0 R"
        "/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
        f"4 0 obj<</Length {len(stream)}>>stream\n{stream}\nendstream endobj\ntrailer<</Root 1 0 R>>"
    )
    return scan(pypdfium2.PdfDocument(typed.encode())[0].render(scale=2))


@pytest.mark.skipif(not conversion.can_read_scans(), reason="needs the extra `ocr`")
def test_a_scan_is_read(read, scanned):
    case = read(scanned, "a.pdf")
    assert (case.name, case.date, case.scenarios[0].evidence.page) == ("Grey Tern", "2021-06-05", 1)


def test_without_the_extra_the_notice_names_it(read, scanned, monkeypatch):
    monkeypatch.setattr(documents, "can_read_scans", lambda: False)
    assert "extra `ocr`" in read(scanned, "a.pdf")


def test_a_chinese_table_may_part_two_ships_by_spaces_alone(read):
    case = read(
        "一、事故概要\n2031年2月9日，“青鹭”轮与“某渔 12”船发生碰撞。\n二、船舶概况\n"
        "船名 青鹭 某渔 12\n总吨 1730 13\n船长 61.2 米 17.9 米"
    )
    assert (case.name, values(case)["Length"], values(case, "hazard")["Gross tonnage"]) == ("青鹭", 61.2, 13)


def test_the_summarys_toll_outranks_the_searchs(read):
    case = read(f"1. Summary\n{STORY} One deckhand died.\n2. Search and rescue\nAt 0420 one man was missing.")
    assert (values(case)["Number of deaths"], values(case).get("Number of missing")) == (1, None)
