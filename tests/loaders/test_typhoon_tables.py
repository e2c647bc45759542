from table_samples import TYPHOONS, problems, read, write

from casegraph.graph.model.values import Distribution, Interval

LANDFALLS = """\
CMA编号,中文名称,英文名称,登陆地点,登陆时间,巅峰强度,登陆强度
108,白桦,Birch,甲镇,2001-07-30,17+级，65m/s，900hPa,10级，25m/s，985hPa
,,,乙镇,2001-07-31,,14级，42m/s，955hPa
4,赤杨,——,丙镇,2000-07-09,12级，35m/s，965hPa,
"""


def test_values_and_outcomes(tmp_path):
    alder, birch = read(write(tmp_path, TYPHOONS)).cases
    assert (alder.id, alder.number, alder.name, alder.source.row) == ("1", "3101", "Alder", 2)
    assert alder.attributes == {"Grade": "Typhoon", "Central pressure": 965, "Wind force": Interval(low=12, high=13)}
    assert alder.outcomes == {"Affected people": 573_000, "Deaths": 4}
    assert birch.outcomes == {"Affected people": 12_000_000}


def test_chinese_headers_and_a_distribution(tmp_path):
    content = "编号,名称,台风等级,最大风速（节）,直接经济损失/亿元\n3101,赤杨,台风 70%；STY 30%,90,1.5\n"
    (case,) = read(write(tmp_path, content)).cases
    grade = Distribution(terms={"Typhoon": 0.7, "Severe Typhoon": 0.3})
    assert (case.id, case.attributes) == ("3101-赤杨", {"Grade": grade, "Maximum wind speed": 46.3})
    assert case.outcomes == {"Direct economic loss": 150_000_000}


def test_extra_columns_stay_as_written(tmp_path):
    content = "ID,Grade,Pressure,Eye (km),Economic loss (USD),Code\n1,TY,950,20-30,500,007\n"
    (case,) = read(write(tmp_path, content)).cases
    assert (case.attributes["Eye (km)"], case.attributes["Code"]) == (Interval(low=20, high=30), "007")
    assert case.outcomes == {"Direct economic loss (USD)": 500}


def test_a_table_of_responses(tmp_path):
    (case,) = read(write(tmp_path, "Typhoon number,Name,Response level,Rainfall (cm)\n3101,Alder,Ⅱ级,21\n")).cases
    assert (case.id, case.outcomes) == ("3101-Alder", {"Response level": "Level II", "Rainfall": 210})


def test_landfalls_make_one_case_a_storm(tmp_path):
    birch, alder = read(write(tmp_path, LANDFALLS)).cases
    assert (birch.id, birch.date, alder.id) == ("0108-Birch", "2001-07-30", "0004-赤杨")
    assert birch.attributes == {
        "Chinese name": "白桦",
        "Wind force": Interval(low=17),
        "Maximum wind speed": 65,
        "Central pressure": 900,
        "Landfall place": ["甲镇", "乙镇"],
        "Landfall date": ["2001-07-30", "2001-07-31"],
        "Landfall wind force": 14,
        "Landfall wind speed": 42,
        "Landfall pressure": 955,
    }


def test_namesakes_in_one_year_are_different_storms(tmp_path):
    rows = ["Pike,2031-11-20,2031-11-23,80", "Pike,2031-02-03,2031-02-05,", "Pike,2031-02-03,2031-02-07,"]
    rows += ["Unnamed,2031-05-30,2031-06-01,", "Unnamed,2031-06-09,2031-06-11,"]
    cases = read(write(tmp_path, "\n".join(["Typhoon,Date,Landfall date,Deaths", *rows]))).cases
    assert {case.id: case.outcomes.get("Deaths") for case in cases} == {
        "2031-Pike": None,
        "2031-Pike-11-20": 80,
        "2031-Unnamed": None,
        "2031-Unnamed-06-09": None,
    }


def test_a_second_line_holds_the_storms_end(tmp_path):
    (case,) = read(
        write(tmp_path, "编号,台风名称,日期,中心气压\n203101,Quill,2031/7/19,955\n,,2031/7/24 06:00,\n")
    ).cases
    assert (case.date, case.attributes["Last day"]) == ("2031-07-19", "2031-07-24")


def test_the_date_does_not_take_the_landfalls_time(tmp_path):
    content = "Name,Date,Landfall date,Central pressure\nQuill,2031-07-19 00:00,2031-07-19 12:00,950\n"
    assert read(write(tmp_path, content)).cases[0].date == "2031-07-19"


def test_one_row_a_country(tmp_path):
    content = "Typhoon,Date,Country,Deaths\nQuill,2031-07-19,Philippines,80\n,,China,2\nQuill,2031-07-22,VNM,5\n"
    assert [(case.id, case.country, case.outcomes["Deaths"]) for case in read(write(tmp_path, content)).cases] == [
        ("2031-Quill-PHL", "PHL", 80),
        ("2031-Quill-CHN", "CHN", 2),
        ("2031-Quill-VNM", "VNM", 5),
    ]


def test_a_bad_row_leaves_out_its_whole_storm(tmp_path):
    reading = read(write(tmp_path, LANDFALLS.replace("42m/s", "fast")), skip_invalid=True)
    assert [case.number for case in reading.cases] == ["0004"]
    assert [(problem.place, problem.field) for problem in reading.skipped] == [("row 3", "登陆强度")]


def test_bad_cells_name_their_row_and_column(tmp_path):
    content = TYPHOONS.replace("Typhoon,965", "Tyfoon,-999").replace("≥17", "2031-08-09")
    assert [(problem.place, problem.field) for problem in problems(write(tmp_path, content))] == [
        ("row 2", "Grade"),
        ("row 2", "Central pressure (hPa)"),
        ("row 3", "Wind force"),
    ]


def test_ambiguities_name_their_options(tmp_path):
    path = write(tmp_path, 'ID,Date,Deaths\n1,01/02/2024,"1,200"\n')
    assert "pass kind=" in str(problems(path)[0])
    date, number = problems(path, kind="typhoon")
    assert "pass date_order=" in str(date)
    assert "pass decimal=" in str(number)
    (case,) = read(path, kind="typhoon", date_order="dmy", decimal="point").cases
    assert (case.date, case.outcomes) == ("2024-02-01", {"Deaths": 1200})


def test_the_papers_tables(shared):
    reading = read(shared / "papers/typhoons-2014-2024.csv", shared / "papers/ragasa.csv")
    assert (len(reading.cases), [notice.place for notice in reading.notices]) == (81, ["row 20", ""])
    assert reading.cases[1].outcomes["Affected people"] == 5_773_000
    assert reading.cases[1].outcomes["Collapsed houses"] == 10_900
    assert reading.cases[18].attributes["Population density"] == Interval(low=500)


def test_real_landfall_spreadsheets(shared):
    reading = read(shared / "data/spreadsheets")
    assert (len(reading.cases), reading.notices) == (527 + 78, [])
