import json
import subprocess
import sys

import pytest
from table_samples import TYPHOONS, problems, read, write

from casegraph.graph.model.values import Interval
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.reading import read_paths


def storm(case_id="1", **attributes):
    return {"id": case_id, "kind": "typhoon", "attributes": attributes}


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize(
    "dump", [json.dumps, lambda cases: lines(*cases), lambda cases: "".join(json.dumps(c, indent=1) for c in cases)]
)
def test_json_forms(tmp_path, dump):
    cases = read(write(tmp_path, dump([storm("1"), storm("2")]), "cases.json")).cases
    assert [(case.id, case.source.file) for case in cases] == [("1", "cases.json"), ("2", "cases.json")]


def test_a_null_source_stays_none(tmp_path):
    assert read(write(tmp_path, lines(storm() | {"source": None}), "c.jsonl")).cases[0].source is None


def test_every_problem_is_listed_with_its_place(tmp_path):
    content = lines(storm("good"), storm("nan", x=float("nan")), storm("bad") | {"date": "May"}, 7)
    path = write(tmp_path, content + '{"id": "twice", "kind": "typhoon", "kind": "accident"}\n{"id":\n', "c.jsonl")
    assert [(problem.place, problem.field) for problem in problems(path)] == [
        ("line 2, case nan", "attributes.x"),
        ("line 3, case bad", "date"),
        ("line 4", ""),
        ("line 5, case twice", "kind"),
        ("line 6, column 7", ""),
    ]
    reading = read(path, skip_invalid=True)
    assert [case.id for case in reading.cases] == ["good"]
    assert reading.notices == reading.skipped == problems(path)


def test_deep_nesting(tmp_path):
    assert "nested" in problems(write(tmp_path, "[" * 200_000, "c.json"))[0].message


def test_known_numbers_written_as_text(tmp_path):
    written = storm(**{"Central pressure": "925", "Wind force": "8-9", "Force 7 radius": "n/a", "Code": "12"})
    case = read(write(tmp_path, lines(written), "c.json")).cases[0]
    assert case.attributes == {"Central pressure": 925, "Wind force": Interval(low=8, high=9), "Code": "12"}
    assert problems(write(tmp_path, lines(storm(**{"Wind force": "strong"})), "c.json"))[0].field == "Wind force"


def test_repeats_collapse_and_conflicts_name_both_places(tmp_path):
    first = write(tmp_path, lines(storm(x=1)), "a.jsonl")
    assert len(read(first, write(tmp_path, lines(storm(x=1)), "b.jsonl")).cases) == 1
    (problem,) = problems(first, write(tmp_path, lines(storm("2"), storm(x=2)), "c.jsonl"))
    assert "c.jsonl, line 2" in str(problem)
    assert "a.jsonl, line 1" in str(problem)


def test_a_near_miss_is_pointed_out_once_and_kept(tmp_path):
    cases = [storm(str(n), **{"Central presure": 950, "Force 11 radius": 9, "Eye": 1}) for n in range(3)]
    reading = read(write(tmp_path, lines(*cases), "c.jsonl"))
    (notice,) = reading.notices
    assert "'Central pressure'" in notice.message
    assert "Central presure" in reading.cases[0].attributes


def test_a_folder(tmp_path):
    for folder in ("deep", ".git"):
        (tmp_path / folder).mkdir()
    for name in ("deep/t.CSV", ".git/x.json", ".hidden.json", "~$t.xlsx", "photo.jpg"):
        write(tmp_path, TYPHOONS, name)
    steps = []
    reading = read_paths([tmp_path], ReadOptions(collection="mine"), lambda *step: steps.append(step))
    assert [case.key for case in reading.cases] == ["typhoon/mine/1", "typhoon/mine/2"]
    assert [notice.file for notice in reading.notices] == [str(tmp_path / "photo.jpg")]
    assert steps == [(1, 1)]


def test_named_paths_must_be_readable(tmp_path):
    assert len(problems(tmp_path / "absent.csv", write(tmp_path, "", "photo.jpg"))) == 2


def test_a_vocabulary_applies_to_the_other_files(tmp_path):
    table = write(tmp_path, "ID,Grade,Eye (nm)\n1,TY,10\n")
    toml = write(tmp_path, '[typhoon."Eye width"]\nunit = "km"\naliases = ["Eye"]\n', "v.toml")
    reading = read(table, toml)
    assert reading.cases[0].attributes["Eye width"] == 18.52
    exported = write(tmp_path, lines({"vocabulary": reading.vocabulary.model_dump(mode="json")}), "v.jsonl")
    assert read(table, exported).cases == reading.cases


@pytest.mark.parametrize("content", ["typhoon = 3", "[typhoon.Eye]\ncolour = 1", "[[", '[typhoon]\nEye = "km"'])
def test_a_bad_vocabulary(tmp_path, content):
    assert problems(write(tmp_path, content, "v.toml"))[0].file.endswith("v.toml")


@pytest.mark.parametrize(
    ("name", "content", "unwanted"),
    [("t.json", lines(storm()), ["casegraph.loaders.tables", "casegraph.loaders.reports"]), ("t.csv", TYPHOONS, [])],
)
def test_a_small_target_loads_no_heavy_library(tmp_path, name, content, unwanted):
    script = (
        "import sys; from casegraph.loaders.reading import ReadOptions, read_paths;"
        "read_paths(sys.argv[1:], ReadOptions()); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script, write(tmp_path, content, name)], text=True).split()
    assert not {"pint", "python_calamine", "xlsxwriter", "pypdfium2", "rapidfuzz", *unwanted} & set(loaded)
