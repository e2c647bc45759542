import re
import time
from contextlib import suppress
from importlib.resources import files

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from casegraph.graph.errors import InputError
from casegraph.loaders.context import InputFile, ReadOptions
from casegraph.loaders.reports import case_from_text, read_narrative, read_report
from casegraph.loaders.reports.phrases import Grammar

OPTIONS = ReadOptions()
EXAMPLES = "\n".join(path.read_text(encoding="utf-8") for path in (files("casegraph") / "examples/reports").iterdir())
ODD = [
    *"\n\f|#:\"“”'(<İ",
    "\n\n",
    "99/99/9999",
    "01/02/0001",
    "0",
    "1,2,3",
    "9" * 30,
    "95°99'N 200°E",
    "Name:",
    "Typhoon",
]
PIECES = sorted({*re.findall(r"[^,.，。\n]+.?", EXAMPLES), *EXAMPLES.split()})
PROSE = st.lists(st.sampled_from(PIECES) | st.sampled_from(ODD) | st.text(max_size=5), max_size=30).map(" ".join)


@given(PROSE, st.sampled_from([".txt", ".md", ".html"]))
@settings(deadline=None, max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_any_document_gives_a_valid_case_or_a_reason(tmp_path, text, suffix):
    file = InputFile(tmp_path / f"report{suffix}", ReadOptions(encoding="utf-8"))
    file.path.write_bytes(text.encode())
    with suppress(InputError):
        assert read_report(file) or file.notices
    assert not file.errors


@given(PROSE)
@settings(deadline=None, max_examples=200)
def test_any_typed_text_gives_a_target_or_advice(text):
    try:
        assert case_from_text(text, OPTIONS).id.startswith("text-")
    except InputError as error:
        assert "; try" in str(error) or " such as " in str(error)


@given(
    st.lists(st.sampled_from([*"()[]|!_#*\\.{}=火", "...", "fire", "=1", "#m", "{ship}", " "]), max_size=12).map(
        "".join
    )
)
def test_any_phrase_compiles_or_is_refused(phrase):
    grammar = Grammar({"ship": ["# tugs"], "gap_ends": ["no #"], "chinese_gap_ends": ["未"]}, {"m": {"m": 1}})
    try:
        piece = grammar.parse(phrase)
    except ValueError:
        return
    assert re.compile(piece.regex).groups == len(piece.readers)


@pytest.mark.parametrize(
    "unit", ["no fire ", "1 ", "1,", "1°", "oil ", "Aa ", "3 crew died and ", "无火灾", "一", "<a ", "_", "["]
)
def test_repetitive_text_does_not_blow_up(tmp_path, unit):
    text = unit * (10_000 // len(unit))
    start = time.process_time()
    read_narrative(text, OPTIONS)
    for name in ("a.html", "a.md"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        read_report(InputFile(tmp_path / name))
    assert time.process_time() - start < 5
