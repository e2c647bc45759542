"""What follows from a track. The storms and their losses are invented."""

from random import Random

import numpy as np
import pytest
from pydantic import ValidationError

from casegraph import Case, Retriever
from casegraph.graph.errors import UsageError
from casegraph.graph.geography.countries import country_code
from casegraph.graph.geography.sphere import fill_in, km_of, points_at
from casegraph.graph.geography.towns import find_town, towns_named
from casegraph.graph.model.track import Fix
from casegraph.graph.tracks.derived import with_derived
from casegraph.graph.tracks.passage import Passage
from casegraph.graph.tracks.ties import tie_summary, with_tracks
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.reading import read_paths
from casegraph.retrieval.index.tracks import TrackIndex
from casegraph.views.maps import TrackMap

LUZON_AND_CHINA = [
    Fix(17.5, 125, "2031-09-14T06:00", 60, 915),
    Fix(18, 122.5, "2031-09-14T18:00", 60, 915),
    Fix(18.5, 119.5, "2031-09-15T06:00", 45, 950),
    Fix(21.5, 113.5, "2031-09-16T06:00", 42, 955),
    Fix(22.5, 111, "2031-09-16T18:00", 20, 990),
]
AT_SEA = [Fix(20, 160, wind=64, pressure=895), Fix(33, 165, wind=50)]


def storm(case_id="target", **fields):
    return Case(id=case_id, kind="typhoon", **fields)


def best_track(case_id, name, track=LUZON_AND_CHINA):
    attributes = {"Last day": track[-1].time[:10], "Basin": "Western North Pacific"}
    return storm(case_id, collection="cma", name=name, date=track[0].time[:10], track=track, attributes=attributes)


class TestDerived:
    def test_each_landfall_has_its_country_time_and_strength(self):
        luzon, china = Passage(LUZON_AND_CHINA).landfalls
        assert (luzon.country, luzon.time[:13], luzon.wind, luzon.pressure) == ("PHL", "2031-09-14T19", 60, 915)
        assert (china.country, china.place, china.wind) == ("CHN", "Taishan", 42)

    def test_a_countrys_record_has_only_what_reaches_that_country(self):
        whole, china, macao = (with_derived(storm(track=LUZON_AND_CHINA, country=c)) for c in (None, "CHN", "Macau"))
        assert (whole.attributes["Landfall country"], whole.attributes["Landfall wind speed"]) == (["PHL", "CHN"], 60)
        assert (china.attributes["Landfall country"], china.attributes["Landfall wind speed"]) == ("CHN", 42)
        assert "Landfall country" not in macao.attributes
        assert macao.attributes["People within 100 km"] < 1e6 < china.attributes["People within 100 km"]

    def test_a_stated_value_wins_and_a_derived_one_follows_the_track(self):
        first = with_derived(storm(track=LUZON_AND_CHINA, attributes={"Population density": 327}))
        moved = with_derived(first.model_copy(update={"track": AT_SEA}))
        assert first.attributes["Population density"] == moved.attributes["Population density"] == 327
        assert (moved.attributes["People exposed"], "Landfall place" in moved.attributes) == (0, False)
        assert Case.model_validate(first.to_dict()) == with_derived(first) == first

    def test_the_wind_on_land_is_that_of_the_landfall(self):
        passage = Passage([Fix(20.7, 115.2, wind=51), Fix(22.1, 109.3, wind=28)])
        assert passage.landfalls[0].wind == 51
        assert passage.exposure("CHN").wind > 48

    @pytest.mark.parametrize(("stated", "wind"), [({"Wind force": 14}, 43.9), ({"Central pressure": 950}, 48.2)])
    def test_a_force_or_a_pressure_stands_in_for_the_wind(self, stated, wind):
        assert with_derived(storm(track=[Fix(22.28, 113.57)], attributes=stated)).attributes["Wind on land"] == wind

    def test_hours_over_land_are_unknown_if_the_track_stops_at_the_coast(self):
        assert Passage(LUZON_AND_CHINA).hours_over("PHL") == 7
        assert Passage(LUZON_AND_CHINA[:3]).hours_over("CHN") == 0
        assert Passage([Fix(20, 116, wind=45), Fix(22.28, 113.57, wind=45)]).hours_over("CHN") is None

    def test_a_citys_hinterland_is_not_counted_twice(self):
        # The Pearl River Delta, with Hong Kong and Macao, has about 86 million people.
        assert 60e6 < Passage([Fix(22.5, 113.6)]).exposure().people_near < 110e6

    def test_the_date_line_and_the_south(self):
        fiji = Passage(storm(track=[{"lat": -17.3, "lon": 181.5, "wind": 70}, {"lat": -17.6, "lon": 177}]).track)
        assert {landfall.country for landfall in fiji.landfalls} == {fiji.threatened()[0]} == {"FJI"}

    def test_a_gap_is_not_path_but_a_long_typed_leg_is(self):
        east, west = ([Fix(17, start - step / 2) for step in range(3)] for start in (126, 118))
        assert Passage(east + west).landfalls == []
        assert [landfall.country for landfall in Passage([*east, west[0]]).landfalls] == ["PHL"]

    @pytest.mark.parametrize(
        "fields",
        [
            {"track": [{"lat": 95, "lon": 0}]},
            {"track": [Fix(0, 0, wind=500)]},
            {"track": [{"lat": float("nan"), "lon": 0}]},
            {"track": LUZON_AND_CHINA[::-1]},
            {"country": "Atlantis"},
        ],
    )
    def test_what_no_storm_could_be_is_refused(self, fields):
        with pytest.raises(ValidationError):
            storm(**fields)


def test_names_of_places():
    names = ["Korea (the Republic of)", "Korea (the Democratic People's Republic of)", "Hong Kong, China", "Réunion"]
    assert list(map(country_code, names)) == ["KOR", "PRK", "HKG", "REU"]
    assert find_town("new york") == find_town("New York City, USA")
    assert [find_town(name).name for name in ("Madras", "Rangoon", "Amoy")] == ["Chennai", "Yangon", "Xiamen"]
    assert not any(map(towns_named, ("Nayarit", "Bengal", "rest")))
    with pytest.raises(UsageError, match="Zhuhai, CHN"):
        find_town("Zhuhaai")


class TestTies:
    TRACKS = (best_track("3122", "Mangkhut"), best_track("3123", "Quill", [Fix(30, 160, "2031-09-14T00:00")] * 2))

    @pytest.mark.parametrize(
        ("name", "date", "country", "found"),
        [
            ("Topical strom 'Ompong' (Mangkut)", "2031-09-15", "PHL", True),
            ("山竹", "2031-09", "CHN", True),
            ("Mangkhut", "2031-10-15", "HKG", True),
            ("Ompong", "2031-09-14", "PHL", True),
            ("Ompong", "2031-09-14", "JPN", False),
            ("Yutu", "2031-09-14", "PHL", False),
            ("Mangkhut", "2030-09-14", "PHL", False),
            ("Mangkhut", "2031-09-14", "MEX", False),
        ],
    )
    def test_by_name_and_date_or_by_date_and_place(self, name, date, country, found):
        (record,) = with_tracks([storm(name=name, date=date, country=country)], self.TRACKS)
        assert record.attributes.get("Best track") == ("typhoon/cma/3122" if found else None)
        assert record.track == (LUZON_AND_CHINA if found else [])

    def test_a_track_that_is_another_records_is_not_guessed_at(self):
        records = with_tracks(
            [storm(n, name=n, date="2031-09-14", country="PHL") for n in ("Mangkhut", "Ineng")], self.TRACKS
        )
        assert [bool(record.track) for record in records] == [True, False]
        assert "1 of 2 storm records found their best track; no one track fits Ineng" in tie_summary(records)[0].message

    def test_nine_in_ten_real_records_find_their_track(self, shared):
        years = range(2008, 2014)
        paths = [shared / "data" / "emdat", *(shared / "data" / "cma" / f"CH{year}BST.txt" for year in years)]
        cases = read_paths(paths, ReadOptions()).cases
        named = [c for c in cases if c.country in ("PHL", "CHN", "JPN", "VNM") and c.name and int(c.date[:4]) in years]
        assert sum(bool(case.track) for case in named) > 0.9 * len(named) > 90


@pytest.fixture(scope="module")
def retriever():
    """Storms that cross Luzon and then China's coast. The Philippines' tolls are a hundred times China's."""
    random, cases = Random(0), []
    for year in range(1991, 2021):
        north, wind = random.uniform(-1.5, 0.3), random.uniform(0.5, 1)
        track = [
            Fix(fix.latitude + north, fix.longitude, f"{year}{fix.time[4:]}", fix.wind * wind)
            for fix in LUZON_AND_CHINA
        ]
        cases.append(best_track(year, "Quill", track))
        for country, toll in (("PHL", 300), ("CHN", 3)):
            outcomes = {"Deaths": round(toll * wind), "Affected people": 4_000_000}
            cases.append(
                storm(f"{year}-{country}", name="Quill", date=f"{year}-09-15", country=country, outcomes=outcomes)
            )
    return Retriever(cases)


class TestAnswers:
    def test_each_threatened_country_has_its_own_estimate(self, retriever):
        result = retriever.retrieve(storm(track=LUZON_AND_CHINA))
        by_country = {own.country: own for own in result.countries}
        assert by_country.keys() == {"PHL", "CHN", "HKG", "MAC"}
        assert by_country["PHL"].outcomes["Deaths"].estimate > 20 * by_country["CHN"].outcomes["Deaths"].estimate
        assert (result.country, result.outcomes) == (result.countries[0].country, result.countries[0].outcomes)
        assert by_country["PHL"].own_share > 0.5 > by_country["MAC"].own_share == 0
        assert "no record of Macao" in by_country["MAC"].warnings[0]
        assert by_country["MAC"].outcomes["Affected people"].high < 1_000_000

    def test_the_storms_that_vote_are_listed_apart_from_the_closest_tracks(self, retriever):
        result = retriever.retrieve(storm(track=LUZON_AND_CHINA, country="China"))
        assert [own.country for own in result.countries] == ["CHN"]
        assert all(match.share > 0 and match.outcomes for match in result.matches)
        assert result.population.cases == result.support["Deaths"].voters == 60
        assert [track.key[:12] for track in result.closest_tracks] == ["typhoon/cma/"] * 10
        assert [line.role for line in TrackMap.of(result).lines] == ["close"] * 10 + ["voter"] * 5 + ["target"]

    def test_a_wind_beyond_every_voters_is_warned_of(self, retriever):
        for wind, is_warned in ((78, True), (40, False)):
            result = retriever.retrieve(
                storm(track=[Fix(17.5, 125, wind=wind), Fix(18, 120, wind=wind)], country="PHL")
            )
            assert any("No storm that votes" in warning for warning in result.warnings) == is_warned

    @pytest.mark.parametrize(
        "fields", [{"track": AT_SEA}, {"track": AT_SEA, "country": "YUG"}, {"track": LUZON_AND_CHINA, "country": "JPN"}]
    )
    def test_a_storm_that_stays_away_gets_no_landfalls_losses(self, retriever, fields):
        result = retriever.retrieve(storm(**fields))
        assert (result.outcomes, result.countries) == ({}, [])
        assert "do not apply" in result.warnings[0]

    def test_storms_that_stayed_at_sea_can_say_that_nobody_died(self):
        quiet = [storm(n, track=AT_SEA, outcomes={"Deaths": 0}) for n in range(5)]
        deadly = [storm(n, track=LUZON_AND_CHINA, outcomes={"Deaths": 500}) for n in range(5, 9)]
        assert Retriever(quiet + deadly).retrieve(storm(track=AT_SEA)).outcomes["Deaths"].estimate < 1

    def test_a_lone_landfall_is_not_compared_by_the_people_along_a_path(self, retriever):
        result = retriever.retrieve(storm(track=[Fix(22.28, 113.57, wind=45)]))
        compared = {attribute.name for attribute in result.matches[0].attributes}
        assert "Wind on land" in compared and not compared & {"People exposed", "People within 100 km"}

    def test_a_near_miss_does_harm(self, retriever):
        result = retriever.retrieve(storm(track=[Fix(14, 127, wind=60), Fix(18, 124, wind=60), Fix(21, 126, wind=50)]))
        assert (result.landfalls, result.country) == ([], "PHL")
        assert result.outcomes["Deaths"].estimate > 0
        assert "does not cross" in result.warnings[0]

    def test_no_record_of_a_stored_storm_answers_for_it(self, retriever):
        target = best_track(2000, "Quill", [Fix(f.latitude, f.longitude, f"2000{f.time[4:]}") for f in LUZON_AND_CHINA])
        result = retriever.retrieve(target, top=100)
        assert not [found for found in (*result.matches, *result.closest_tracks) if found.id.startswith("2000")]

    def test_a_warning_is_compared_at_its_forecast_peak(self, retriever):
        track = [Fix(17, 128, wind=30, pressure=980), Fix(18, 121, wind=55)]
        result = retriever.retrieve(storm(track=track, attributes={"Maximum wind speed": 30, "Central pressure": 980}))
        assert {score.name: score.target for score in result.matches[0].attributes}["Maximum wind speed"] == 55

    def test_near_means_that_the_track_passes(self, retriever):
        assert retriever.retrieve(storm(track=LUZON_AND_CHINA), near="Zhuhai,300").population.cases == 60


def test_the_index_finds_what_measuring_every_track_finds():
    random = np.random.default_rng(0)
    walks = [
        random.uniform([-30, 150], [30, 210]) + random.normal(0, 0.6, (n % 30 + 1, 2)).cumsum(0) for n in range(300)
    ]
    cases = [storm(n, track=[Fix(*point) for point in walk.tolist()]) for n, walk in enumerate(walks)]
    paths = [fill_in(points_at(*np.round(walk, 4).T), 1)[1] for walk in walks]
    bare = [case.model_copy(update={"evidence": with_derived(cases[0]).evidence}) for case in cases]
    index, point = TrackIndex.of(Retriever(bare).precedents("typhoon")), points_at(5, 180)
    distances = np.array([km_of(path @ point).min() for path in paths])
    assert index.passing(point, 900).tolist() == np.flatnonzero(distances <= 900).tolist() != []
    rows, found = zip(*index.closest([Fix(5, 180)], np.ones(300, dtype=bool)), strict=True)
    assert found == pytest.approx(distances[list(rows)], abs=0.6)
    assert found == pytest.approx(np.sort(distances), abs=0.6)


@pytest.mark.parametrize("order", [1, -1])
def test_a_base_ties_records_to_tracks_whichever_is_loaded_first(base, order):
    record = storm("1", collection="emdat", name="Quill", date="2031-09-15", country="PHL", outcomes={"Deaths": 9})
    cases = [best_track("3122", "Quill"), record]
    for case in cases[::order]:
        base.load([case])
    assert base.get("1").track == LUZON_AND_CHINA
    assert [base.load([case]).unchanged for case in cases] == [1, 1]

    revised = LUZON_AND_CHINA[:3]
    base.load([best_track("3122", "Quill", revised)])
    base.load([record.model_copy(update={"outcomes": {"Deaths": 12}})])
    assert (base.get("1").track, base.get("1").outcomes) == (revised, {"Deaths": 12})
