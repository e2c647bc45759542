from concurrent.futures import ThreadPoolExecutor

import pytest
from base_fixture import wipe

import casegraph
from casegraph import Base, Case, CasegraphError
from casegraph.graph.store import terms
from casegraph.graph.vocabulary import builtin_vocabulary

STORM = Case(id="1", kind="typhoon", attributes={"Grade": "Typhoon"})


def test_a_new_base_has_its_format_constraints_and_vocabulary(empty_database, tmp_path):
    with Base(empty_database, tmp_path) as base:
        assert base.cypher("MATCH (b:CaseBase) RETURN b.format") == [{"b.format": 2}]
        assert base.vocabulary.model_dump() == builtin_vocabulary().model_dump()
        base.load([STORM])
        with pytest.raises(CasegraphError, match="already exists"):
            base.cypher("CREATE (:Case {key: 'typhoon/default/1'})", write=True)


def test_commands_that_start_together_set_a_new_base_up_once(empty_database, tmp_path):
    for index in ("INDEX casegraph_case_id", "INDEX casegraph_during", "CONSTRAINT casegraph_base"):
        wipe(empty_database, f"DROP {index} IF EXISTS")
    with ThreadPoolExecutor(4) as commands:
        for opened in commands.map(Base, [empty_database] * 4, [tmp_path] * 4):
            with opened as base:
                assert base.cypher("MATCH (b:CaseBase) RETURN count(b) AS n") == [{"n": 1}]


def test_someone_elses_cases_are_refused_untouched(empty_database, tmp_path):
    wipe(empty_database, "CREATE (:Case {court: 'high'})")
    for _ in range(2):  # A second attempt would pass had the first one claimed the database.
        with pytest.raises(CasegraphError, match="labelled Case but no CaseBase"):
            Base(empty_database, tmp_path)


def test_other_data_in_the_database_is_left_alone(empty_database, tmp_path):
    wipe(empty_database, "CREATE (:Person {id: '1', key: 'typhoon/default/1'})")
    with Base(empty_database, tmp_path) as base:
        base.load([STORM])
        assert list(base.cases()) == [STORM]
        assert base.cypher("MATCH (p:Person) RETURN size(keys(p)) AS k, COUNT { (p)--() } AS n") == [{"k": 2, "n": 0}]


def test_a_newer_format_is_refused(empty_database, tmp_path):
    wipe(empty_database, "CREATE (:CaseBase {format: 9})")
    with pytest.raises(CasegraphError, match=r"format 9.*Upgrade"):
        Base(empty_database, tmp_path)


def test_users_extend_the_vocabulary_and_a_release_leaves_their_entries(empty_database, tmp_path, monkeypatch):
    (tmp_path / "own.toml").write_text('[typhoon.Swell]\nunit = "m"\naliases = ["涌浪"]\n', encoding="utf-8")
    with Base(empty_database, tmp_path) as base:
        base.load(casegraph.read(tmp_path / "own.toml"))
        base.cypher("MATCH (a:AttributeType {name: 'Wave height'}) SET a.range = [0, 20]", write=True)
    monkeypatch.setattr(terms, "builtin_digest", lambda: "a later release")
    with Base(empty_database, tmp_path) as base:
        assert base.vocabulary.attribute("accident", "wave height").range == (0, 20)
        base.load([Case(id="1", kind="typhoon", attributes={"涌浪": 4})])
        assert base.get("1").attributes == {"Swell": 4}
        (tmp_path / "export.jsonl").write_text("\n".join(base.export()), encoding="utf-8")
    exported = casegraph.read(tmp_path / "export.jsonl").vocabulary
    assert {entry.name for entry in exported.attributes} == {"Wave height", "Swell"}


def test_an_entry_in_other_letter_case_replaces_the_known_one(empty_database, tmp_path):
    (tmp_path / "own.toml").write_text('[accident."WAVE HEIGHT"]\nrange = [0, 20]\n', encoding="utf-8")
    with Base(empty_database, tmp_path) as base:
        base.load(casegraph.read(tmp_path / "own.toml"))
        (entry,) = [entry for entry in base.vocabulary.attributes if entry.name.lower() == "wave height"]
    assert (entry.name, entry.range) == ("Wave height", (0, 20))


def test_the_longest_id_and_collection_fit_the_index(base):
    case = Case(id="🌊" * 500, collection="🌊" * 500, kind="typhoon", attributes={"Grade": "Typhoon"})
    base.load([case])
    assert base.get(case.key) == case


@pytest.mark.parametrize(
    "ask",
    [
        lambda base: base.get("\udcff"),
        lambda base: base.runs(10**30),
        lambda base: base.cypher("RETURN $x", {"x": {1}}),
        lambda base: base.cypher(""),
    ],
)
def test_what_the_driver_cannot_send_is_refused_in_words(base, ask):
    with pytest.raises(CasegraphError, match="cannot be sent to Neo4j"):
        ask(base)
    assert base.cypher("RETURN 1 AS one") == [{"one": 1}]
