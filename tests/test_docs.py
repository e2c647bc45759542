"""The manual's examples run and print what it shows, and its names and links exist."""

import re
import shlex
from pathlib import Path

import pytest
import typer

import casegraph
from casegraph.cli import app

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]}
TEXTS = {name: path.read_text(encoding="utf-8") for name, path in PAGES.items()}
COMMANDS = typer.main.get_command(app).commands
INSIDE = r"((?:(?!```).*\n)*)```"


def blocks(page, language):
    return re.findall(rf"```{language}\n{INSIDE}", TEXTS[page])


def examples(page, language):
    """Each block that has its output shown right under it, with that output."""
    return re.findall(rf"```{language}\n{INSIDE}\n```text\n{INSIDE}", TEXTS[page])


def commands_in(block):
    lines = (line.removeprefix("uv run ") for line in block.splitlines())
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("casegraph ")]


def is_excerpt(shown, printed):
    """The shown lines are whole printed lines, in order. "…" stands for anything, and spacing does not count."""
    remaining = (" ".join(line.split()) for line in printed.splitlines())
    patterns = (".*".join(map(re.escape, " ".join(line.split()).split("…"))) for line in shown.splitlines())
    return all(any(re.fullmatch(pattern, line) for line in remaining) for pattern in patterns)


def anchors(text):
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in re.findall(r"(?m)^#+ (.+)", text)}


@pytest.fixture
def among_the_examples(base_environment, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("webbrowser.open", lambda url: True)


def test_an_excerpt_must_be_whole_lines_in_order():
    printed = "a   1\nb 2\nc 3"
    assert is_excerpt("a 1\nc …", printed)
    assert not any(is_excerpt(shown, printed) for shown in ("a", "a 2", "b 2\na 1"))


def test_the_commands_print_what_is_shown(empty_database, cli, base_environment, among_the_examples):
    # One base serves all pages. Getting started fills it, upkeep changes it, and a recipe changes its vocabulary.
    for page in sorted(PAGES, key=lambda page: page != "getting-started.md"):
        for block, shown in examples(page, "sh"):
            printed = ""
            for arguments in commands_in(block):
                outcome = cli(*arguments)
                assert outcome.status == 0, (arguments, outcome.err)
                printed += outcome.err + outcome.out
            assert is_excerpt(shown, printed), f"{page} shows\n{shown}\nbut this was printed:\n{printed}"

    *reading, pressure, scale = (base_environment.cypher(query, write=True) for query in blocks("graph.md", "cypher"))
    assert reading and all(reading) and pressure and scale
    assert base_environment.get("74").attributes["Central pressure"] == 930


def test_the_python_examples_print_what_is_shown(among_the_examples, capsys):
    names = {}
    for block, shown in examples("python.md", "python"):
        exec(block, names)
        assert capsys.readouterr().out == shown
    assert names


def test_no_output_is_shown_that_is_not_checked():
    for page in PAGES:
        checked = examples(page, "sh") + (examples(page, "python") if page == "python.md" else [])
        assert len(checked) == len(blocks(page, "text")), page


def test_the_files_shown_are_read_as_described(tmp_path):
    def saved(page, suffix):
        for number, block in enumerate(blocks(page, suffix)):
            (path := tmp_path / f"{page}{number}.{suffix}").write_text(block, encoding="utf-8")
            yield path

    cases = casegraph.read(*saved("formats.md", "json"), *saved("formats.md", "toml"))
    assert [case.key for case in cases] == ["typhoon/default/74", "accident/default/C3"]
    assert cases.vocabulary.scenario_name("货物液化") == "Cargo Liquefaction"

    by_case, by_attribute = casegraph.read(*saved("tables.md", "csv"))
    assert len(by_case.scenarios) == 4 and "Abandon Ship" in by_case.ruled_out
    assert [scenario.type for scenario in by_attribute.scenarios] == ["Hull Rupture", "Hull Flooding"]

    (table := tmp_path / "own.csv").write_text("Rec_Key,WaveHt,Sh2_Type,Blaze,Clerk\nk1,10,Tug,J,Bo\n")
    (mapped,) = casegraph.read(table, mapping=next(saved("tables.md", "toml")))
    assert (mapped.id, mapped.scenarios[0].type) == ("k1", "Vessel Fire")

    (report := tmp_path / "report.txt").write_text("On 3 May 2020 the tanker was boarded by armed pirates.")
    (attacked,) = casegraph.read(report, lexicon=next(saved("reports.md", "toml")))
    assert "Piracy" in [scenario.type for scenario in attacked.scenarios]


@pytest.mark.parametrize("page", PAGES)
def test_every_command_and_option_shown_exists(page):
    for name, *arguments in commands_in("".join(blocks(page, "sh"))):
        command = COMMANDS[name]
        if arguments and arguments[0] in getattr(command, "commands", ()):
            command = command.commands[arguments[0]]
        options = {option for parameter in command.params for option in (*parameter.opts, *parameter.secondary_opts)}
        assert {argument for argument in arguments if argument.startswith("--")} <= options, (name, arguments)


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", TEXTS[page]):
        path = PAGES[page].parent / (file or page)
        assert path.exists(), file
        assert not anchor or anchor in anchors(TEXTS[path.name]), (file, anchor)


def test_every_command_and_saved_query_is_documented():
    assert set(COMMANDS) <= set(re.findall(r"(?:`|casegraph )(?=([a-z]+))", "".join(TEXTS.values())))
    assert set(casegraph.saved_queries()) <= set(re.findall(r"`([a-z-]+)`", TEXTS["graph.md"]))
