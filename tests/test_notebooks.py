"""Display, DataFrames and NetworkX. The odd cases here are invented."""

import re
import subprocess
import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import casegraph
from casegraph import Case, CasegraphError, InputError, Retriever
from casegraph.files import EXAMPLES
from casegraph.graph.model.cases import Cases
from casegraph.graph.store.rows import Rows
from casegraph.interchange.networks import graphml

TYPHOONS = EXAMPLES / "typhoons-2014-2024.csv"
MARKUP = "<img src=x>"


def odd(id, *scenarios, **fields):
    vessel = {"role": "vulnerable", "name": "Vessel", "attributes": {"Ship type": MARKUP, "Length": 20, MARKUP: [1, 2]}}
    listed = [{"type": name} for name in scenarios]
    return Case(id=id, kind="accident", name=MARKUP, response=MARKUP, objects=[vessel], scenarios=listed, **fields)


ODD = Cases(
    [
        odd("1", "Grounding", MARKUP, status="draft", summary="Bell\x07 & 船"),
        odd("2", "Listing", unrecorded=["Grounding"], invented=True),
        odd("3", "Grounding", unrecorded=["*"], ruled_out=["Listing"]),
    ]
)


def content(cases):
    return [case.model_dump(exclude={"source"}) for case in cases]


def python(script):
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_displays_escape_text_and_mark_doubtful_cases():
    retriever = Retriever(ODD)
    result = retriever.retrieve(odd("T"))
    for thing in (result, retriever.compare(ODD[0], ODD[2]), ODD[0], ODD, Rows([{MARKUP: MARKUP}])):
        assert "&lt;img" in (html := thing._repr_html_()) and "<img" not in html
    assert all(">draft<" in thing._repr_html_() and ">invented<" in thing._repr_html_() for thing in (result, ODD))


def test_a_display_is_styled_and_leaves_the_notebook_alone(chromium):
    result = Retriever(casegraph.read(TYPHOONS)).retrieve(casegraph.read(EXAMPLES / "ragasa.csv")[0])
    with chromium.new_context() as context:
        page = context.new_page()
        page.set_content(f"<h2>Mine</h2>{result._repr_html_()}")
        rules = page.locator("h2").evaluate_all("all => all.map(h => getComputedStyle(h).borderBottomWidth)")
        assert rules[:2] == ["0px", "1px"]
        assert page.evaluate("getComputedStyle(document.body).margin") == "8px"
        assert "Deaths" in page.inner_text(".casegraph")


def test_ipython_displays_a_plain_list_of_cases_and_no_other():
    shown = python(
        "from IPython import InteractiveShell; shell = InteractiveShell.instance(); import casegraph\n"
        "case = casegraph.Case(id='1', kind='typhoon')\n"
        "print([('text/html' in shell.display_formatter.format(x)[0]) for x in (case, [case], [case, 1], [])])"
    )
    assert shown.strip() == "[True, True, False, False]"


def test_a_frame_reads_as_its_file_does():
    expected = content(casegraph.read(TYPHOONS))
    frame = pd.read_csv(TYPHOONS)
    for variant in (
        frame,
        frame.convert_dtypes(),
        frame.set_index(frame.columns[0]),
        pd.read_csv(TYPHOONS, header=None),
    ):
        assert content(casegraph.read(variant)) == expected


def test_a_frames_own_types(tmp_path):
    frame = pd.DataFrame(
        {
            "ID": [1.0, 2.0],
            "Date": pd.to_datetime(["2021-03-04 00:00", "2021-03-05 14:30"]),
            "Scenarios": [["Grounding", "Listing"], ["Contact"]],
            "Wave height (m)": np.array([1.234, np.nan], dtype="float32"),
            "Abandon Ship": pd.array([True, None], dtype="boolean"),
        }
    )
    file = tmp_path / "same.csv"
    file.write_text(
        "ID,Date,Scenarios,Wave height (m),Abandon Ship\n"
        "1,2021-03-04,Grounding; Listing,1.234,yes\n2,2021-03-05T14:30,Contact,,\n"
    )
    assert content(casegraph.read(frame)) == content(casegraph.read(file, decimal="point"))


def test_a_bad_cell_is_placed():
    with pytest.raises(InputError, match="DataFrame, row 3, Central pressure"):
        casegraph.read(pd.DataFrame({"Name": ["One", "Two"], "Central pressure": [950, "low"]}), kind="typhoon")
    with pytest.raises(CasegraphError, match="not a list"):
        casegraph.read([1])


def test_cases_as_a_frame_tell_absent_from_unrecorded():
    frame = casegraph.to_frame(ODD).set_index("id")
    assert frame["Grounding"].tolist() == [True, pd.NA, True]
    assert frame["Listing"].tolist() == [False, True, False]
    assert frame[MARKUP].tolist() == [True, False, pd.NA]
    assert casegraph.to_frame(odd("4").as_precedent())["Other"].isna().all()
    assert (frame["Length"].sum(), frame.loc["1", "status"]) == (60, "draft")
    assert casegraph.to_frame(ODD[0], "values")["number"].dropna().tolist() == [20, 1.5]


def test_results_and_rows_as_frames():
    result = Retriever(casegraph.read(TYPHOONS)).retrieve(casegraph.read(EXAMPLES / "ragasa.csv")[0], top=3)
    matches = casegraph.to_frame(result)
    assert matches[["id", "score", "Deaths"]].values.tolist() == [
        [match.id, match.score, match.outcomes["Deaths"]] for match in result.matches
    ]
    assert casegraph.to_frame(result, "outcomes").set_index("outcome").high["Deaths"] == result.outcomes["Deaths"].high
    accident = Retriever(ODD).retrieve(odd("T"))
    assert dict(casegraph.to_frame([accident], "scenarios")[["scenario", "probability"]].values) == accident.scenarios
    assert casegraph.to_frame(Rows([{"n": 1}, {"n": 2}])).n.sum() == 3
    with pytest.raises(CasegraphError, match="matches"):
        casegraph.to_frame(result, "values")


def test_without_pandas_only_frames_fail():
    said = python(
        "import sys; sys.modules['pandas'] = None\nimport casegraph\nfrom casegraph import *\n"
        "try: casegraph.to_frame([])\nexcept CasegraphError as error: print(error)"
    )
    assert "casegraph[pandas]" in said


def test_a_case_as_a_graph_and_graphml(tmp_path):
    graph = casegraph.to_networkx(ODD[0])
    layers = [layer for _, layer in graph.nodes(data="layer")]
    assert [layers.count(layer) for layer in ("Case", "Scenario", "Object", "Attribute")] == [1, 2, 1, 3]
    assert nx.dag_longest_path_length(graph) == 3
    assert nx.is_weakly_connected(casegraph.to_networkx(odd("T")))

    casegraph.write_graphml(graph, tmp_path / "case.graphml")
    back = nx.read_graphml(tmp_path / "case.graphml")
    assert set(back.edges) == set(graph.edges)
    assert back.nodes[ODD[0].key]["summary"] == "Bell  & 船"
    assert set(nx.get_node_attributes(back, "value").values()) == {MARKUP, "20", "[1, 2]"}


def test_graphml_gives_every_edge_its_own_id():
    ids = re.findall(r'<edge [^>]*id="(\w+)"', graphml(nx.MultiDiGraph([("a", "b"), ("a", "b"), ("b", "c")])))
    assert len(set(ids)) == 3
