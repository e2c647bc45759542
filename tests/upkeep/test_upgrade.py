"""A base that release 0.1.0 made from the invented files in format-1-reviewed/sources. That folder never changes.

In it, people corrected and confirmed Skerry Lass, rejected Amber Petrel, merged X2 into X1, corrected X4 and Figment,
edited X5 in Cypher, deleted X3, Invented Elm and Fancy, pinned a weight, asked about a target, and added nodes of their
own, labelled Mine, whose other labels the product uses too.
"""

import shutil
from pathlib import Path

import pytest
from base_fixture import wipe

import casegraph
from casegraph import Base, Case, CasegraphError
from casegraph.graph.model.cases import Cases
from casegraph.graph.server import open_driver
from casegraph.graph.store import migrations
from casegraph.graph.store.backup.file_format import read_pages, unpacked
from casegraph.graph.store.gateway import Transaction

RELEASED = Path(__file__).with_name("format-1-reviewed")
FERRY, TRAWLER = "report-ac24a43cbe", "report-8b862582d9"
MINE = """
MATCH (n:Mine)
RETURN size(labels(n)) AS labels, properties(n) AS n, COUNT { (n)--() } AS edges
ORDER BY coalesce(n.name, n.id, n.text, n.code)
"""
AS_IT_WAS = """
UNWIND $nodes AS row CREATE (n:$(row[0])) SET n = row[1]
WITH collect(n) AS nodes
CALL () { MATCH (base:CaseBase) SET base.commits = 0, base.stamp = 'released' }
UNWIND $edges AS row
WITH nodes[row[1]] AS start, nodes[row[2]] AS end, row
CREATE (start)-[edge:$(row[0])]->(end) SET edge = row[3]
"""


def put_back(address):
    """The graph as the release left it, without going through a restore, which would upgrade it."""
    pages = list(read_pages(RELEASED / "base.backup.gz"))
    nodes, edges = (
        [[*row[:-1], unpacked(row[-1])] for page in pages for row in page.get(part, ())]
        for part in ("nodes", "relationships")
    )
    wipe(address)
    with open_driver(address) as driver:
        driver.execute_query(AS_IT_WAS, nodes=nodes, edges=edges, database_=address.database)
        return driver.execute_query(MINE, database_=address.database, result_transformer_=lambda rows: rows.data())


def read_better(folder):
    """The sources as a later reader might give them: with one more fact, and another figure for the ferry's crew."""

    def better(case):
        fields = case.to_dict()
        fact = {"attributes": {"Tide": "Ebb"}, "evidence": {"Tide": {"quote": "on the ebb", "read_by": "rules"}}}
        if case.kind == "typhoon":
            return Case(**fields | {name: fields.get(name, {}) | part for name, part in fact.items()})
        for member in fields["objects"] if case.id == FERRY else ():
            if "Crew on board" in member.get("attributes", {}):
                member["attributes"]["Crew on board"] = 84
        return Case(**fields | {"objects": [*fields["objects"], {"role": "environment", "name": "Sea", **fact}]})

    cases = casegraph.read(folder)
    return Cases(map(better, cases), cases.vocabulary)


def values(case):
    return {name: value for _, member in case.all_objects() for name, value in member.attributes.items()}


def test_a_released_base_upgrades_whole_after_a_backup_and_resumes_if_killed(empty_database, tmp_path, monkeypatch):
    mine, run, converted = put_back(empty_database), Transaction.run, []

    def die_in_the_second_batch(transaction, name, /, **parameters):
        if name == "migrations/format_2":
            converted.append({version["case"] for version in parameters["versions"]})
            if len(converted) == 2:
                raise KeyboardInterrupt
        return run(transaction, name, **parameters)

    monkeypatch.setattr(migrations, "CASES_IN_A_BATCH", 5)
    monkeypatch.setattr(Transaction, "run", die_in_the_second_batch)
    with pytest.raises(KeyboardInterrupt):
        Base(empty_database, tmp_path)
    with Base(empty_database, tmp_path) as base:
        assert converted[1] == converted[2] and not converted[0] & converted[2]
        assert base.cypher("MATCH (b:CaseBase) RETURN b.format AS f, b.upgrading_from AS old") == [
            {"f": 2, "old": None}
        ]
        (backup,) = (tmp_path / "backups").glob("*.gz")
        header, *_, last = read_pages(backup)
        assert (header["format"], last["counts"]["cases"]) == (1, 8)

        assert list(base.cases()) == list(casegraph.read(RELEASED / "export.jsonl"))
        assert [(entry.action, entry.by, entry.file) for entry in base.history(FERRY)] == [
            ("loaded", None, "ferry-grounding.txt"),
            ("corrected", "example", None),
            ("confirmed", "example", None),
        ]
        assert [entry.action for entry in base.history("X5")] == ["loaded", "edited in Cypher"]
        untouched = base.cypher("MATCH (c:Case {id: $id}) RETURN c.hash AS hash", {"id": TRAWLER})
        assert untouched == [{"hash": base.get(TRAWLER).digest()}]
        assert base.tune("accident").pins == {"Ship type": 0.9}
        assert len(base.retain("open", ["Grounding"]).assessments) == 1
        assert base.restore("X3").name == "INVENTED BIRCH"
        assert base.cypher(MINE) == mine


def test_a_better_reader_is_not_a_changed_source(empty_database, tmp_path):
    mine = put_back(empty_database)
    sources = shutil.copytree(RELEASED / "sources", tmp_path / "sources")
    with Base(empty_database, tmp_path) as base:
        keys = [case.key for case in base.cases()]
        report = base.load(read_better(sources))
        assert (report.new, report.changed, report.kept) == (0, 8, 5)
        assert not [notice for notice in report.notices if TRAWLER in notice.place or "Fir" in notice.place]
        assert [case.key for case in base.cases()] == keys
        ferry = base.get(FERRY)
        assert (ferry.status, base.get(TRAWLER).status) == ("confirmed", "draft")
        assert [values(ferry)[name] for name in ("Wave height", "Crew on board", "Tide")] == [4, 9, "Ebb"]
        assert [part.evidence["Tide"].read_by for part in ferry.objects if part.name == "Sea"] == ["rules"]
        assert (values(base.get("X4"))["Crew on board"], values(base.get("X5"))["Gross tonnage"]) == (23, 21000)
        assert "Vessel Fire" in [scenario.type for scenario in base.get("X1").scenarios]
        assert base.get("2002").outcomes == {"Deaths": 5}

        # Now the file does change, but not in the rows of the cases that were removed.
        export = sources / "casualties.csv"
        export.write_text(export.read_text().replace("in a gale", "in a storm"))
        report = base.load(read_better(sources))
        assert (report.new, report.changed) == (0, 1)
        export.write_text(export.read_text().replace("was fatigued", "was asleep"))
        assert base.load(read_better(sources)).new == 1
        assert base.cypher(MINE) == mine


def test_a_base_that_cannot_be_backed_up_is_not_upgraded(empty_database, tmp_path):
    put_back(empty_database)
    (tmp_path / "backups").touch()
    with pytest.raises(CasegraphError, match="must be backed up before it is upgraded"):
        Base(empty_database, tmp_path)
    with open_driver(empty_database) as driver:
        assert driver.execute_query("MATCH (b:CaseBase) RETURN b.format").records[0][0] == 1
