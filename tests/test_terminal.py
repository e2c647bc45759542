"""Answers as a terminal shows them. The cases made here are invented."""

import io
import re

from rich.console import Console

from casegraph import Case, Retriever, read
from casegraph.cli.results import draw_result
from casegraph.files import EXAMPLES, read_text
from casegraph.views.advice import Advice

TYPHOONS, ACCIDENTS = EXAMPLES / "typhoons-2014-2024.csv", EXAMPLES / "accidents.jsonl"


def drawn(result, **options):
    console = Console(file=io.StringIO(), width=80)
    for part in draw_result(result, **options):
        console.print(part)
    return console.file.getvalue()


def test_an_answer_is_short_in_a_narrow_terminal_unless_asked_in_full():
    result = Retriever(read(ACCIDENTS)).retrieve(read_text("Tanker on fire"))
    brief, full = drawn(result), drawn(result, in_full=True)
    assert len(brief.splitlines()) < 115 and brief.count("(invented)") > 10
    assert "What was done" in brief and "Jaccard" not in brief
    assert re.search(r"comes from: [^%]+ \d+%", brief)
    assert "Largest shares" in full and "Jaccard" in full


def test_nothing_predicted_does_not_read_as_safe():
    result = Retriever(read(ACCIDENTS)).retrieve(read_text("Tanker on fire after a collision"))
    unsure = result.model_copy(update={"predicted": list(result.known), "order": list(result.known)})
    shown = " ".join(drawn(unsure).split())
    assert f"watch for {Advice(unsure).chances[0].name}" in shown and "usual order" not in shown


def test_a_precedent_that_decides_the_answer_is_pointed_out():
    result = Retriever(read(ACCIDENTS)).retrieve(read_text("Tanker on fire"))
    result.matches[0].share = 0.6
    assert any("alone has 60% of the vote" in caution for caution in Advice(result).cautions)


def test_the_storms_listed_are_those_that_vote_when_the_closest_record_nothing():
    peak = {"Grade": "Super Typhoon", "Central pressure": 905, "Maximum wind speed": 61}
    tracks = [Case(id=f"track-{number}", kind="typhoon", attributes=peak) for number in range(12)]
    retriever, target = Retriever([*read(TYPHOONS), *tracks]), Case(id="new", kind="typhoon", attributes=peak)
    result = retriever.retrieve(target)
    assert all(match.outcomes for match in result.matches)
    deaths = next(line for line in drawn(result).splitlines() if line.startswith("Deaths"))
    assert "." not in deaths
    assert "No estimate" in drawn(retriever.retrieve(target, method="gc-paper"))


def test_an_id_wins_over_a_folder_of_that_name(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("74", "targets"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "ragasa.csv").write_bytes((EXAMPLES / "ragasa.csv").read_bytes())
    for argument, target in (("74", "74"), ("./74", "Ragasa"), ("targets", "Ragasa")):
        (result,) = cli("retrieve", argument, "--cases", TYPHOONS, "--method", "gc-paper", "--json").json
        assert result["target"] == target


def test_a_saved_query_says_once_what_every_row_repeats(cli, base_environment):
    cli("load", ACCIDENTS)
    shown = cli("cypher", "follows", "--param", "scenario=flooding").out
    assert "In every row: after = Hull Flooding" in shown and "Vessel Capsizing" in shown
    assert " \n" not in shown


def test_a_deleted_case_is_said_to_be_deleted(cli, base_environment):
    cli("load", EXAMPLES / "orko.json")
    cli("delete", "C3")
    assert "was deleted; to bring it back, run `casegraph restore`" in cli("show", "C3").err


def test_an_evaluation_keeps_names_whole_in_a_narrow_terminal(cli, monkeypatch):
    monkeypatch.setattr("casegraph.cli.console._WIDTH_WHEN_PIPED", 80)
    shown = cli("evaluate", "--cases", ACCIDENTS, "--folds", 2, "--method", "cascade-paper,base-rates").out
    methods = shown.partition("by scenario")[0].splitlines()
    assert any(line.startswith("cascade-paper ") and "(" not in line for line in methods[:-3])
