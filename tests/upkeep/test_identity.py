"""One event never replaces, or inherits from, another, and the records of one event count once."""

from dataclasses import replace

import pytest
from upkeep.samples import accident, ids, storm

import casegraph
from casegraph import Case, CasegraphError, InputError
from casegraph.graph.identity.sameness import sameness
from casegraph.graph.identity.twins import find_twins
from casegraph.graph.model.columns import Columns
from casegraph.graph.model.facts import facts_of
from casegraph.graph.store.history import placing
from casegraph.graph.store.history.revising import ChangedMeanwhileError

AURORA, CASTOR, DORIS = "Aurora,2022-03-04,Collision,0", "Castor,2023-01-15,Collision,0", "Doris,2021-07-07,Fire,1"


def table(path, *rows):
    path.parent.mkdir(exist_ok=True)
    numbered = (f"{number},{row}\n" for number, row in enumerate(rows, 1) if row)
    path.write_text("ID,Ship name,Date,Event,Deaths\n" + "".join(numbered))
    return casegraph.read(path)


def fact(case, name):
    return next((fact.value for fact in facts_of(case) if name in (fact.attribute, fact.label)), None)


def ships(base):
    return {case.id: fact(case, "Ship name") for case in base.cases()}


def record(name=None, date=None, imo=None, **fields):
    vessel = {"role": "vulnerable", "name": "Vessel", "attributes": {"IMO number": imo}}
    return Case(**{"id": "1", "kind": "accident", "name": name, "date": date, "objects": [vessel]} | fields)


AGENCY, ACCOUNT = {"publisher": "An agency"}, "An invented account that is long enough to be no stock phrase. " * 4


@pytest.mark.parametrize(
    ("one", "other", "level"),
    [
        (record("Aurora", "2022-03-04"), record("Castor", "2022-03-04"), "DIFFERENT"),
        (record("Aurora", "2009-03-04"), record("Aurora", "2022-03-04"), "DIFFERENT"),
        (record("Hai Yang 8", "2022-03-04"), record("Hai Yang 9", "2022-03-04"), "DIFFERENT"),
        (record("Northern Star I"), record("Northern Star II"), "DIFFERENT"),
        (record("Lark", imo="9074729"), record("Lark", imo="9074731"), "DIFFERENT"),
        (record("A", "2009", source=AGENCY), record("B", "2022", source=AGENCY), "DIFFERENT"),
        (record("Aurora", "2022-03-04"), record(), "POSSIBLE"),
        (accident(), accident(scenarios=["Vessel Fire"], date="2021-03-05"), "POSSIBLE"),
        (accident(name=None), accident(name=None, waves=3), "LIKELY"),
        (*(accident(name=None, position={"lat": north, "lon": 0}) for north in (50, 55)), "POSSIBLE"),
        (record("Aurora", "2022-03-04"), record("MV AURORA", "2022-03-05T01:00"), "SAME"),
        (record("Aurora", "2022-03-04"), record("Aurora", "2022-04-03"), "SAME"),
        (record("Northern Star", "2022-03"), record("Nothern Star", "2022-03-04"), "SAME"),
        (record("Lark", imo="9074729"), record("Tern", imo="9074729"), "SAME"),
        (*(record("Lark", year, id="C1", source=AGENCY) for year in ("2009", "2022")), "SAME"),
        (*(record("Lark", year, source=AGENCY) for year in ("2009", "2022")), "DIFFERENT"),
        (record("Aurora", "2022-03-04"), record("Aurore", "2022-03-04"), "LIKELY"),
        (record("Stena A", "2022-03-04"), record("Stena B", "2022-03-04"), "DIFFERENT"),
        (record("Lark", "2022", summary=ACCOUNT), record("Tern", "2022", summary=ACCOUNT), "SAME"),
        (Case(id=1, kind="typhoon", name="Mangkhut"), Case(id=1, kind="typhoon", name="山竹"), "SAME"),
    ],
)
def test_levels_of_sameness(one, other, level):
    assert sameness(one, other).name == sameness(other, one).name == level


def test_a_row_with_the_id_of_another_event_is_refused_and_both_are_shown(base, tmp_path):
    base.load(table(tmp_path / "2022" / "accidents.csv", AURORA))
    for row, shown in ((CASTOR, "Castor, 2023-01-15"), ("Aurora,2009-03-04,Collision,0", "Aurora, 2009-03-04")):
        with pytest.raises(InputError, match=f"the base has Aurora, 2022-03-04.*the file has {shown}"):
            base.load(table(tmp_path / "2023" / "accidents.csv", row, DORIS))
    assert ships(base) == {"1": "Aurora"}
    assert base.load(table(tmp_path / "2022" / "accidents.csv", "Aurora,2022-03-04,Grounding,2")).changed == 1


def test_a_date_or_spelling_that_is_mended_in_its_file_updates_the_case(base, tmp_path):
    file = tmp_path / "accidents.csv"
    base.load(table(file, AURORA, CASTOR, DORIS))
    base.correct("1", {"lessons": "Keep clear."})
    assert base.load(table(file, "Aurora,2021-08-14,Collision,0", CASTOR, DORIS)).changed == 1
    assert base.load(table(file, "Aurore,2021-08-14,Collision,0", CASTOR, DORIS)).changed == 1
    assert (base.get("1").name, base.get("1").date, base.get("1").lessons) == ("Aurore", "2021-08-14", "Keep clear.")
    for other in ("Aurore,2020-01-01,Fire,2", "Tern,2021-08-14,Collision,0"):
        with pytest.raises(InputError, match="a different case"):
            base.load(table(file, other, CASTOR, DORIS))


def test_rows_that_are_sorted_afresh_are_found_though_respelt_or_nameless(base, tmp_path):
    file = tmp_path / "accidents.csv"
    base.load(table(file, AURORA, CASTOR))
    base.load(table(file, CASTOR, "Aurore,2022-03-04,Collision,0"))
    assert {case.id: case.name for case in base.cases()} == {"1": "Aurore", "2": "Castor"}

    def rows(*waves):
        bare = {"name": None, "date": None, "source": {"file": "bare.csv"}}
        return [accident(id_, waves=height, **bare) for id_, height in zip("AB", waves, strict=True)]

    base.load(rows(1, 2))
    assert base.load(rows(2, 1)).unchanged == 2


@pytest.mark.parametrize(
    "rows",
    [
        (CASTOR, DORIS, "Aurora,2021-08-14,Collision,0"),
        (None, CASTOR, DORIS, "Aurora,2021-08-14,Collision,0"),
        (None, CASTOR, DORIS, "Aurora,2022-03-05,Collision,2"),
    ],
)
def test_a_row_that_is_both_renumbered_and_redated_is_still_its_case(base, tmp_path, rows):
    file = tmp_path / "accidents.csv"
    base.load(table(file, AURORA, CASTOR, DORIS))
    base.correct("1", {"lessons": "Keep clear."})
    assert base.load(table(file, *rows)).new == 0
    assert (base.get("1").date, base.get("1").lessons) == (rows[-1].split(",")[1], "Keep clear.")
    assert base.load(table(file, *rows)).unchanged == 3


def test_a_ships_next_accident_is_a_new_case(base, tmp_path):
    file, again = tmp_path / "accidents.csv", "Aurora,2023-08-14,Collision,0"
    base.load(table(file, AURORA, CASTOR))
    assert base.load(table(file, AURORA, CASTOR, again)).new == 1
    assert base.load(table(file, None, None, None, "Castor,2024-01-15,Collision,0")).new == 1


def test_with_neither_name_nor_day_only_a_row_that_keeps_every_fact_is_an_edit(base):
    def row(file, summary=None, **others):
        facts = {"Ship type": "Tug", "Flag": "Panama", "Length": 30, "Year built": 1999} | others
        vessel = {"role": "vulnerable", "name": "Vessel", "attributes": facts}
        return record(date="2022", objects=[vessel], summary=summary, source={"file": file})

    base.load([row("north.csv", "She sank.")])
    swapped = {"Length": None, "Gross tonnage": 90}
    for other in (row("south.csv", Length=31), row("north.csv", **swapped), row("south.csv", "She burned.")):
        with pytest.raises(InputError, match="nothing shows that this is the case"):
            base.load([other])
    assert base.load([row("north 2.csv", "She sank. Nobody was hurt.", **{"Gross tonnage": 90})]).changed == 1


def test_a_deleted_case_is_listed_as_it_would_be_restored(base):
    base.load([storm()])
    base.delete("1")
    base.undo(base.load([storm(deaths=9)]).operation)
    assert base.deleted()[0].case.outcomes == base.restore("1").outcomes == {"Deaths": 3}


def test_a_nameless_row_is_updated_only_if_its_file_bears_the_ids_out(base):
    def rows(*pressures):
        return [
            Case(id=number, kind="typhoon", source={"file": "storms.csv"}, attributes={"Central pressure": pressure})
            for number, pressure in enumerate(pressures, 1)
        ]

    base.load(rows(950, 960, 970))
    assert base.load(rows(955, 960, 970)).changed == 1
    for doubtful in (rows(900), rows(900, 910, 920), rows(960, 955, 970)):
        with pytest.raises(InputError, match=r"nothing shows that this is the case|a different case"):
            base.load(doubtful)


def test_corrections_and_deletions_follow_their_events_through_a_renumbered_file(base, tmp_path):
    file, later = tmp_path / "accidents.csv", "Eider,2020-01-01,Grounding,0"
    base.load(table(file, AURORA, CASTOR, DORIS))
    base.correct("1", {"Deaths": 4, "lessons": "Keep clear."})
    base.delete("3")
    for _ in range(2):
        report = base.load(table(file, later, DORIS, "Castor,2023-01-15,Collision,1", AURORA))
        assert ships(base) == {"1": "Aurora", "1~2": "Eider", "2": "Castor"}
        assert [(fact(c, "Number of deaths"), c.lessons) for c in base.cases()] == [
            (4, "Keep clear."),
            (0, None),
            (1, None),
        ]
    assert (report.new, report.changed, report.unchanged, report.kept) == (0, 0, 3, 1)


NOTE = "MATCH (c:Case {id: '1'})-->(s:Scenario) SET c.checked = true, c:Mine, s.doubt = 1 CREATE (:Note)-[:ON]->(c)"
NOTED = "MATCH (:Note)-[:ON]->(c:Case:Mine {checked: true}) RETURN c.id AS id"
INHERITED = "MATCH (n:Case|Scenario) WHERE n.checked OR n.doubt = 1 OR n:Mine RETURN n"


def test_a_new_event_inherits_nothing_from_the_deleted_one_whose_id_it_takes(base, tmp_path):
    first = table(tmp_path / "2022" / "accidents.csv", AURORA)
    base.load(first)
    base.cypher(NOTE, write=True)
    base.delete("1")
    assert base.load(table(tmp_path / "2023" / "accidents.csv", CASTOR)).new == 1
    assert (base.cypher(INHERITED), len(base.history("1"))) == ([], 1)
    assert base.load(first).kept == 1
    base.restore("1~2")
    assert (ships(base), base.cypher(NOTED)) == ({"1": "Castor", "1~2": "Aurora"}, [{"id": "1~2"}])
    assert base.load(first).unchanged == 1


def test_an_event_that_is_replaced_on_purpose_leaves_nothing_behind_and_comes_back_by_undo(base, tmp_path):
    base.load(table(tmp_path / "accidents.csv", AURORA))
    base.cypher(NOTE, write=True)
    operation = base.load(table(tmp_path / "accidents.csv", CASTOR), replace=True).operation
    assert (ships(base), base.cypher(INHERITED)) == ({"1": "Castor"}, [])
    base.undo(operation)
    assert (ships(base), base.cypher(NOTED), len(base.cypher(INHERITED))) == ({"1": "Aurora"}, [{"id": "1"}], 2)
    assert base.undo(operation).operation is None


def test_a_case_whose_id_was_changed_in_cypher_is_still_its_sources_in_any_base(base, tmp_path):
    base.load([storm(), storm("renamed")])
    base.delete("renamed")
    base.cypher("MATCH (c:Case) SET c.id = 'renamed'", write=True)
    assert base.load([storm()]).unchanged == base.load([storm(deaths=8)]).changed == 1
    assert [entry.action for entry in base.history("renamed~2")] == ["loaded", "deleted"]
    (tmp_path / "out.jsonl").write_text("\n".join(base.export()))
    base.cypher("MATCH (n:Case|Attribute|Source|Version) DETACH DELETE n", write=True)
    base.load(casegraph.read(tmp_path / "out.jsonl"))
    assert base.load([storm(deaths=9)]).changed == 1
    assert [(case.id, case.outcomes) for case in base.cases()] == [("renamed", {"Deaths": 9})]


def test_a_report_of_which_a_better_reader_finds_more_words_is_still_the_one_that_was_reviewed(base):
    def reports(*ids):
        return [accident(id_, status="draft", source={"file": f"{id_[0]}.docx", "sha256": id_[0]}) for id_ in ids]

    base.load(reports("a1", "b1"))
    base.confirm("a1")
    base.reject("b1")
    assert base.load(reports("a2", "b2")).new == 0
    assert [(case.id, case.status) for case in base.cases()] == [("a1", "confirmed")]


MAIB = "Short_Description;Description;Main_Event_L1;Occurrence_Location;Latitude;Longitude"
OCCURRENCE = "A trawler grounded;An invented trawler ran aground and was refloated.;Grounding;Coastal waters;50.1;-4.2"


@pytest.mark.parametrize("order", [("dated", "undated"), ("undated", "dated")])
def test_overlapping_files_of_an_agency_count_once_in_either_order(base, tmp_path, order):
    (tmp_path / "dated.csv").write_text(f"Occurrence_Id;Local_Date_Main_Event;{MAIB}\nab-1;2021-03-01;{OCCURRENCE}\n")
    (tmp_path / "undated.csv").write_text(f"Weather;{MAIB}\nFog;{OCCURRENCE}\n")
    reports = [base.load(casegraph.read(tmp_path / f"{name}.csv")) for name in order * 2]
    (case,) = base.cases()
    assert (case.source.publisher is not None, case.date) == (True, "2021-03")
    assert [report.unchanged for report in reports[2:]] == [1, 1]


def test_twins_are_named_by_load_and_check_and_share_a_vote_until_marked_distinct(base):
    base.load([accident(str(number), ["Contact"], waves=number) for number in range(4)] + [accident()])
    report = base.load([accident("report", name="INVENTED A", collection="reports", waves=2.5)])
    (notice,), (pair,) = report.notices, base.check().duplicates
    assert f"{pair.keep} and {pair.other} (same name and day)" in notice.message

    def places():
        matches = base.retrieve(accident("T", ["Grounding"]), write=False).matches
        return sum(match.id in ("A", "report") for match in matches)

    assert places() == 1
    base.mark_distinct("A", "report")
    assert (places(), base.check().duplicates) == (2, [])


def test_twins_count_once_in_saved_queries(base):
    def counts():
        (lookout,) = base.cypher("factors")
        (year,) = base.cypher("by-year", {"scenario": "Contact"})
        (follows,) = base.cypher("follows", {"scenario": "Contact"})
        scenarios = {row["scenario"]: row["cases"] for row in base.cypher("scenarios")}
        assert year["cases"] == year["recorded"] == follows["recorded"] == scenarios["Contact"] == lookout["accidents"]
        assert follows["cases"] + follows["unordered"] == year["cases"]
        return lookout["cases"], lookout["accidents"]

    scenarios, explained = ["Contact", "Listing"], {"factors": [{"type": "Lookout"}]}
    base.load([accident("A", scenarios, name="Lark"), accident("B", scenarios, name="Tern", **explained)])
    base.load([accident("report", scenarios, name="LARK", waves=3, **explained)])
    assert counts() == (2, 2)
    base.correct("A", {"lessons": "Keep clear."})
    assert counts() == (2, 2)
    base.mark_distinct("A", "report")
    assert counts() == (2, 3)
    base.mark_distinct("A", "report", distinct=False)
    assert counts() == (2, 2)
    base.cypher("MATCH (c:Accident {id: 'report'}) SET c.date = left(c.date, 5) + '12-31'", write=True)
    assert counts() == (2, 3)


def test_the_twins_that_are_kept_through_changes_are_those_found_afresh(base):
    def twins():
        columns = base.retriever().precedents("accident").columns
        assert find_twins(columns) == find_twins(replace(columns, alike=None))
        return ["".join(sorted(columns.fields["id"][row] for row in pair[:2])) for pair in find_twins(columns)]

    dates = {"A": "2019-12-31", "B": "2005-05-05", "C": "2005-05-05", "D": "2010-01-01"}
    base.load([accident(id_, name="Lark", date=date, waves=ord(id_) / 10) for id_, date in dates.items()])
    assert twins() == ["BC"]
    base.correct("D", {"date": "2020-01-01"})
    assert twins() == ["AD", "BC"]
    base.delete("A")
    assert twins() == ["BC"]


def test_a_mark_of_difference_holds_against_a_third_record_and_invented_cases_have_no_real_twin():
    cases = [accident(id_, name="Lark") for id_ in "ABC"] + [accident("D", name="Lark", invented=True)]
    columns = Columns.from_cases("accident", cases)
    marked = replace(columns, distinct=frozenset([frozenset([cases[0].key, cases[1].key])]))
    assert [[twins[:2] for twins in find_twins(own)] for own in (columns, marked)] == [[(0, 1), (0, 2)], [(0, 2)]]


def test_an_undated_row_is_the_twin_of_the_dated_one_with_its_title_and_position():
    told = {"name": "Engine failure", "position": {"latitude": 50.1, "longitude": -4}, "summary": "It stopped."}
    cases = [accident("dated", date="2021-03", **told), accident("undated", date=None, waves=3, **told)]
    assert len(find_twins(Columns.from_cases("accident", cases))) == 1


def test_neither_namesakes_in_two_oceans_nor_ships_named_by_their_type_are_twins():
    def twins(name, *easts):
        cases = [accident(str(e), waves=abs(e) / 50, name=name, position={"lat": 50, "lon": e}) for e in easts]
        return len(find_twins(Columns.from_cases("accident", cases)))

    assert [twins("Maria", 3, 4), twins("Maria", 30, -30.1), twins("Maria", 3, 150)] == [1, 1, 0]
    assert [twins(name, 3, 4) for name in ("Pilot boat", "Not known", "渔船")] == [0, 0, 0]


@pytest.mark.parametrize(
    ("other", "is_twin"),
    [
        ({"summary": "She was struck by the GREY HERON."}, True),
        ({"name": "Tern / Grey Heron", "date": "2022-03-05"}, True),
        ({"date": "2022-03-04T05:10", "position": {"lat": 50.01, "lon": 1}}, True),
        ({"date": "2022-03-04T18:00", "position": {"lat": 50.01, "lon": 1}}, False),
        ({"summary": "A grey heron distracted the watch."}, False),
        ({"summary": "She was struck by the GREY HERON.", "date": "2022-03-09"}, False),
        ({"summary": "She avoided the GREY HERON.", "scenarios": [{"type": "Grounding"}]}, False),
        ({"name": "Grey Heron"}, False),
    ],
)
def test_two_ships_records_of_one_collision_are_twins(other, is_twin):
    collision = {"scenarios": [{"type": "Vessel Collision"}]}
    heron = record("Grey Heron", "2022-03-04T05:10", "9074729", position={"lat": 50, "lon": 1}, **collision)
    tern = record(**{"name": "Tern", "date": "2022-03-04", "imo": "9074731", "id": "2"} | collision | other)
    assert len(find_twins(Columns.from_cases("accident", [heron, tern]))) == is_twin


def test_the_same_words_are_two_incidents_unless_one_is_named():
    texts = [casegraph.read_text("Tanker on fire in fog", id_) for id_ in (None, None, "mine", "mine")]
    assert len({text.key for text in texts}) == 3


def test_targets_with_one_id_stay_apart_and_are_retained_apart(base):
    def ask(name, waves, **options):
        target = accident("1", [], waves, name=name, source={"file": "target.json"})
        return target, base.retrieve(target, method="base-rates", **options).target

    base.load([accident(), accident("B", ["Vessel Fire"])])
    asked = [ask("Lark", 1), ask("Tern", 1), ask("Lark", 4), ask("Tern", 5), ask("Lark", 4, update=False)]
    assert [id_ for _, id_ in asked] == ["1", "1~2", "1", "1~2", "1~3"]
    with pytest.raises(CasegraphError, match=r"several incidents.*Lark.*Tern"):
        base.retain("1", ["Vessel Fire"])
    with pytest.raises(ChangedMeanwhileError):
        base.retain("accident/default/1", ["Grounding"], as_read=asked[0][0])
    tern = base.retain(asked[3][0], ["Vessel Fire"])
    lark = base.retain("accident/default/1", ["Grounding"])
    assert [(r.case.id, r.case.name, len(r.assessments)) for r in (lark, tern)] == [
        ("1", "Lark", 2),
        ("1~2", "Tern", 2),
    ]
    assert ask("Swift", 1)[1] == "1~4"


def test_two_similar_accidents_are_never_retained_as_one(base):
    base.load([accident(), accident("B", ["Vessel Fire"])])
    first, second = (accident(id_, [], waves, name=None, date=None) for id_, waves in (("T", 2), ("U", 3)))
    for target in (first, second):
        base.retrieve(target, method="base-rates")
    retained = base.retain("T", ["Grounding"])
    (run,) = base.target_runs("T")
    assert retained.case.date == run.at.astimezone().date().isoformat()
    for target, id_ in (("U", "T"), (second.model_copy(update={"id": "T"}), None)):
        with pytest.raises(CasegraphError, match="a different precedent has the id 'T'"):
            base.retain(target, ["Vessel Fire"], id=id_)
    assert [scenario.type for scenario in base.get("T").scenarios] == ["Grounding"]
    assert base.retain(first, outcomes={"Deaths": 1}).case.date == retained.case.date
    assert ids(base) == ["A", "B", "T"]


def test_invented_and_real_cases_are_never_merged(base):
    base.load([accident(), accident("I", invented=True)])
    for pair in ("AI", "IA"):
        with pytest.raises(CasegraphError, match="default/I is invented and accident/default/A is real"):
            base.merge(*pair)
    assert ids(base) == ["A", "I"]


def test_a_case_that_another_load_stores_meanwhile_is_known_by_its_id(base, monkeypatch):
    def row(id, lessons):
        told = {"name": f"Invented {id}", "date": "2020-01-01", "lessons": lessons, "source": {"file": "cases.jsonl"}}
        return Case(id=id, kind="accident", scenarios=[{"type": f"Event {lessons}"}], **told)

    among_dropped = placing._Finder.among_dropped

    def after_another_load(finder, cases):
        monkeypatch.setattr(placing._Finder, "among_dropped", among_dropped)
        base.load([row("b", "theirs")])
        among_dropped(finder, cases)

    base.load([row(id, "first") for id in "acde"])
    monkeypatch.setattr(placing._Finder, "among_dropped", after_another_load)
    base.load([row("a", "ours"), row("b", "ours")])
    assert [base.get(id).lessons for id in "ab"] == ["ours", "ours"]
