import gzip
import json
from pathlib import Path

import pytest
from base_fixture import wipe
from upkeep.samples import set_in_cypher, storm, whole_graph

import casegraph
from casegraph import CasegraphError
from casegraph.files import EXAMPLES
from casegraph.graph.model.cases import Cases
from casegraph.graph.store.backup import restoring
from casegraph.graph.store.backup import saving as backup
from casegraph.graph.store.gateway import Transaction

# Made by release 0.1.0 with the steps of `fill`. They never change, and every release must open them.
BACKUP = Path(__file__).with_name("format-1.backup.gz")
EXPORT = Path(__file__).with_name("format-1.jsonl")
USERS_OWN = """
MATCH (c:Case {id: '1'})
SET c:`Odd ``label`, c.`odd ``name` = '🌊', c.day = date('2020-02-29'), c.days = [date('1850-01-01')],
  c.zoned = datetime('2021-10-31T02:30:00.123456789+01:00[Europe/Berlin]'),
  c.offset = datetime('2020-01-01T00:00-03:30'),
  c.local = localdatetime('2020-01-01T10:00'), c.time = time('10:00+08:00'), c.clock = localtime('10:00'),
  c.span = duration({months: 14, days: -2, seconds: -1.5}), c.flat = point({x: 1, y: 2, z: 3}), c.whole = 2.0,
  c.spots = [point({latitude: 1, longitude: 2})], c.none = [], c.endless = 1.0 / 0, c.bytes = $bytes
CREATE (c)-[:`SEE ``ALSO` {since: date('2020-01-01')}]->({unlabelled: true})
"""


def numbered_storm(number, **fields):
    attributes = {
        "Grade": {"terms": {"Typhoon": 0.7, "Severe Typhoon": 0.3}},
        "Central pressure": 930 + 5 * number,
        "Force 7 radius": {"low": 200, "high": 250 + number},
        "Berths": [number, 2.5],
    }
    described = {"name": f"Invented {number}", "date": f"20{number:02}-08-01", "invented": True} | fields
    return casegraph.Case(id=str(number), kind="typhoon", attributes=attributes, **described)


def fill(base):
    """Something of everything: drafts, corrections, a deletion, own terms, a model, runs and a user's additions."""
    vocabulary = casegraph.Vocabulary(attributes=[{"name": "Berths", "kind": "typhoon", "type": "number"}])
    base.load(Cases([numbered_storm(number, outcomes={"Deaths": 20 - number}) for number in range(1, 13)], vocabulary))
    base.load(casegraph.read(EXAMPLES / "reports"))
    base.correct("1", {"Deaths": 7})
    base.cypher("MATCH (c:Case) WHERE c.id IN ['1', '2'] CREATE (c)-[:NOTED]->(:Note {text: 'Ask'})", write=True)
    base.delete("2")
    base.retrieve(numbered_storm(20))
    base.retrieve(numbered_storm(21))
    base.retain("20", outcomes={"Deaths": 4}, lessons="Recall the boats sooner.")


@pytest.fixture
def database(empty_database, monkeypatch, tmp_path):
    monkeypatch.setenv("CASEGRAPH_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("NEO4J_URI", empty_database.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", empty_database.password)
    return empty_database


def test_the_stored_base_of_format_1_opens_and_works(database):
    casegraph.restore_backup(BACKUP)
    with casegraph.connect() as base:
        exported = list(map(json.loads, base.export()))
        as_loaded = {line["id"]: line.pop("as_loaded") for line in exported if "as_loaded" in line}
        assert exported == list(map(json.loads, EXPORT.read_bytes().splitlines()))
        assert as_loaded["1"]["outcomes"] == {"Deaths": 19}
        assert [entry.action for entry in base.history("1")] == ["loaded", "corrected"]
        assert base.load([numbered_storm(1, outcomes={"Deaths": 19})]).unchanged == 1
        assert base.restore("2").outcomes == {"Deaths": 18}
        assert base.cypher("MATCH (:Case)-[:NOTED]->(n) RETURN count(n) AS n") == [{"n": 2}]
        assert len(base.retain("21", outcomes={"Deaths": 3}).assessments) == 1
        assert len(base.retrieve(numbered_storm(22)).matches) == 10
        assert base.check().findings == []


def test_backup_then_restore_gives_the_same_graph_and_export(database, cli, tmp_path):
    file = tmp_path / "base.gz"
    with casegraph.connect() as base:
        fill(base)
        base.cypher(USERS_OWN + "CREATE (:Stranger)", {"bytes": b"\0\xff"}, write=True)
        assert "Left out 1 other nodes" in cli("backup", file).err
        assert "already exists" in cli("backup", file).err
        assert cli("backup", file, "--overwrite", "--everything").status == 0
        graph, export = whole_graph(base), cli("export").out
        assert "not empty" in cli("restore", "--backup", file).err
        assert whole_graph(base) == graph
        assert base.cypher("RETURN EXISTS { (:Run)-[:USED]->(:Model) } AS fitted") == [{"fitted": True}]
        wipe(database)
        assert cli("restore", file).status == 0
        assert whole_graph(base) == graph
    assert cli("export").out == export
    assert database.password.encode() not in gzip.decompress(file.read_bytes())


@pytest.mark.parametrize("step", ["backup/clear_restored", "backup/restore_relationships", "backup/release_restored"])
def test_an_interrupted_restore_bars_the_base_until_it_is_repeated(database, cli, monkeypatch, step):
    run = Transaction.run

    def fail_at_step(transaction, name, **parameters):
        if name == step:
            raise KeyboardInterrupt
        return run(transaction, name, **parameters)

    with casegraph.connect() as opened_before:
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Transaction, "run", fail_at_step)
            casegraph.restore_backup(BACKUP)
        assert "casegraph restore --backup FILE" in cli("export").err
        with pytest.raises(CasegraphError, match="being restored"):
            opened_before.load([storm("late")])
        contents = casegraph.restore_backup(BACKUP)
        assert casegraph.restore_backup(BACKUP) == contents
        repeated = opened_before.gateway.read("backup/count_graph")
        wipe(database)
        casegraph.restore_backup(BACKUP)
        assert opened_before.gateway.read("backup/count_graph") == repeated


@pytest.mark.parametrize("writer", ["product", "cypher"])
def test_a_write_during_a_backup_is_wholly_in_it(database, tmp_path, monkeypatch, writer):
    monkeypatch.setattr(backup, "_ROWS_IN_A_PAGE", 100)
    with casegraph.connect() as base, casegraph.connect() as colleague:
        base.load([storm(str(number)) for number in range(300)])
        writes = [
            lambda: colleague.cypher("MATCH (a:Attribute {name: 'Deaths'}) SET a.value = a.value + 1", write=True)
        ]
        writes = [lambda: colleague.delete("0", "299")] if writer == "product" else writes * 2
        base.backup(tmp_path / "base.gz", progress=lambda done, total: writes and done == 100 and writes.pop()())
        assert not writes
        export = list(base.export())
        wipe(database)
        casegraph.restore_backup(tmp_path / "base.gz")
        assert list(base.export()) == export


def test_an_interrupted_backup_leaves_the_earlier_file(base, tmp_path):
    def interrupt(done, total):
        raise KeyboardInterrupt

    (folder := tmp_path / "backups").mkdir()
    (folder / "base.gz").write_bytes(b"earlier")
    with pytest.raises(KeyboardInterrupt):
        base.backup(folder / "base.gz", overwrite=True, progress=interrupt)
    assert [path.read_bytes() for path in folder.iterdir()] == [b"earlier"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda whole: whole[:-9], "not a whole backup"),
        (lambda whole: whole[:2000] + b"damage" + whole[2006:], "not a whole backup"),
        (lambda whole: gzip.compress(b"".join(gzip.decompress(whole).splitlines(True)[:-1])), "not a whole backup"),
        (lambda whole: b'{"id": "1"}', "casegraph load"),
        (lambda whole: b"", "not a whole backup"),
        (lambda whole: gzip.compress(gzip.decompress(whole).replace(b'"format":1', b'"format":9')), "has format 9"),
    ],
)
def test_a_damaged_or_newer_backup_is_refused_before_any_server_starts(cli, tmp_path, monkeypatch, spoil, message):
    monkeypatch.setenv("CASEGRAPH_HOME", str(tmp_path / "home"))
    (tmp_path / "base.gz").write_bytes(spoil(BACKUP.read_bytes()))
    outcome = cli("restore", "--backup", tmp_path / "base.gz")
    assert outcome.status == 1 and message in outcome.err
    assert not (tmp_path / "home").exists()


def test_a_base_of_a_newer_format_is_left_untouched(database, cli, tmp_path):
    with casegraph.connect() as base:
        base.cypher("MATCH (b:CaseBase) SET b.format = 9", write=True)
        state = base.gateway.state()
        for command in (["restore", BACKUP], ["backup", tmp_path / "base.gz"], ["delete", "1"], ["check"]):
            assert "has format 9" in cli(*command).err
        assert base.gateway.state() == state


def test_a_damaged_or_stale_cache_is_rebuilt(database, tmp_path):
    def deaths():
        with casegraph.connect() as base:
            result = base.retrieve(storm("new"), method="gc-equations", write=False)
        return {match.id: match.outcomes["Deaths"] for match in result.matches}

    with casegraph.connect() as base:
        base.load([storm("1"), storm("2", central_pressure=990)])
        base.backup(tmp_path / "base.gz")
        set_in_cypher(base, "1", "Deaths", 9)
    assert deaths() == {"1": 9, "2": 3}
    (cache,) = (tmp_path / "home" / "columns").iterdir()
    whole = cache.read_bytes()
    for damaged in (b"", whole[:500], whole.replace(b"Invented", b"Inverted")):
        cache.write_bytes(damaged)
        assert deaths() == {"1": 9, "2": 3}
    wipe(database)  # Another base at the same address, whose cases even have the same stamps.
    casegraph.restore_backup(tmp_path / "base.gz")
    assert deaths() == {"1": 3, "2": 3}


def test_a_wrong_password_is_not_repeated(database, cli, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "hunter2-wrong")
    outcome = cli("restore", BACKUP)
    assert "refused the password" in outcome.err and "hunter2" not in outcome.err + outcome.out


def test_a_repeated_restore_does_not_claim_to_have_undone_an_edit(database):
    casegraph.restore_backup(BACKUP)
    wipe(database, "MATCH (c:Case {id: '1'}) DETACH DELETE c")
    with pytest.raises(CasegraphError, match="not empty"):
        casegraph.restore_backup(BACKUP)


def test_a_page_with_much_text_is_restored_in_parts(database, monkeypatch):
    casegraph.restore_backup(BACKUP)
    with casegraph.connect() as base:
        graph = whole_graph(base)
        wipe(database)
        monkeypatch.setattr(restoring, "_CHARACTERS_IN_A_BATCH", 10_000)
        casegraph.restore_backup(BACKUP)
    with casegraph.connect() as base:
        assert whole_graph(base) == graph
