import pytest
from table_samples import ACCIDENTS, TYPHOONS, contents, problems, read, write

from casegraph.graph.errors import InputError
from casegraph.graph.support import processes
from casegraph.loaders import parallel


def test_several_processes_read_what_one_does(tmp_path, monkeypatch):
    for number in range(4):
        write(tmp_path, ACCIDENTS.replace("\nA", f"\n{number}A"), f"{number}.csv")
    write(tmp_path, TYPHOONS.replace("Deaths", "Deaths,Result"), "storms.csv")
    write(tmp_path, ACCIDENTS.replace("2021-03-25", "soon"), "bad.csv")
    write(tmp_path, '{"id": "j", "kind": "typhoon"}', "one.json")
    alone = read(tmp_path, skip_invalid=True)
    monkeypatch.setattr(parallel, "BYTES_FOR_A_PROCESS", 1)
    monkeypatch.setattr(processes, "affordable_processes", lambda: 2)
    together = read(tmp_path, skip_invalid=True)
    assert (contents(together), together.notices) == (contents(alone), alone.notices)
    assert len(alone.cases) == 12 and alone.skipped == problems(tmp_path / "bad.csv")


def test_only_what_has_changed_is_read_again(base, tmp_path, monkeypatch):
    def load(**options):
        report, cases = base.load_files(folder, **options)
        return report.new, report.changed, report.unchanged, len(cases)

    monkeypatch.setenv("CASEGRAPH_CACHE", str(tmp_path / "cache"))
    (folder := tmp_path / "files").mkdir()
    write(folder, ACCIDENTS, "accidents.csv")
    write(folder, TYPHOONS, "storms.csv")
    assert [load(), load()] == [(4, 0, 0, 4), (0, 0, 4, 0)]
    write(folder, TYPHOONS.replace("965", "960"), "storms.csv")
    assert load() == (0, 1, 3, 2)
    base.cypher("MATCH (c:Accident {id: 'A1'}) SET c.hash = 'of another source'", write=True)
    assert load()[3] == 2
    write(folder, ACCIDENTS.replace("Sea Wren", "Auk"), "other.csv")
    with pytest.raises(InputError, match="different case"):
        load()
    (folder / "other.csv").unlink()
    assert load(collection="second") == (4, 0, 0, 4)
