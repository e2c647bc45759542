"""The manual's examples run, and it names every command."""

import re
import shlex
from pathlib import Path

import pytest
import typer

import casegraph
from casegraph.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = typer.main.get_command(app).commands


def blocks(page, language):
    text = (page if isinstance(page, Path) else ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def commands_in(page):
    lines = (
        line.removeprefix("uv run ") for block in blocks(page, "sh") for line in block.replace("\\\n", "").splitlines()
    )
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("casegraph ")]


@pytest.fixture
def among_the_examples(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("examples", ".")


@pytest.mark.parametrize("page", ["getting-started.md", "published-methods.md"])
def test_the_commands_run_and_print_what_is_shown(page, cli, base_environment, among_the_examples):
    printed = []
    for arguments in commands_in(page):
        outcome = cli(*arguments)
        assert outcome.status == 0, (arguments, outcome.err)
        printed += [line.strip() for line in outcome.out.splitlines()]
    assert printed
    for block in blocks(page, "text"):
        assert set(block.splitlines()) <= set(printed)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_and_option_shown_exists(page):
    for name, *arguments in commands_in(page):
        command = COMMANDS[name]
        if arguments and arguments[0] in getattr(command, "commands", ()):
            command = command.commands[arguments[0]]
        options = {option for parameter in command.params for option in (*parameter.opts, *parameter.secondary_opts)}
        assert {argument for argument in arguments if argument.startswith("--")} <= options, (name, arguments)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / link).exists(), link


def test_every_command_is_documented():
    assert set(COMMANDS) <= set(re.findall(r"`([a-z]+)[ `]", (ROOT / "docs/commands.md").read_text(encoding="utf-8")))


def test_the_python_examples_run(base_environment, among_the_examples):
    names = {}
    for page in ("python.md", "default-methods.md"):
        for block in blocks(page, "python"):
            exec(block, names)
    assert names["deaths"].low <= names["deaths"].high
    base_environment.load(casegraph.read("accidents.jsonl"))
    for block in blocks("evaluation.md", "python"):
        exec(block, names := {"base": base_environment})
    assert names["evaluation"].overall["cascade"].unanswered == 0


def test_the_formats_and_edits_shown_are_accepted(empty_database, tmp_path):
    for suffix in ("json", "toml"):
        for number, block in enumerate(blocks("formats.md", suffix)):
            (tmp_path / f"{number}.{suffix}").write_text(block, encoding="utf-8")
    with casegraph.Base(empty_database, tmp_path / "home") as base:
        assert base.load(casegraph.read(*sorted(tmp_path.glob("*.*")))).new == 2
        for block in blocks("graph.md", "cypher"):
            base.cypher(block, write=True)
        assert base.get("74").attributes["Central pressure"] == 930
        assert base.vocabulary.attribute("accident", "Wave height").range == (0, 20)
        assert base.vocabulary.scenario_name("货物液化") == "Cargo Liquefaction"
