"""Each fast path gives what the plain one does, on invented cases with every value type, gaps and ties."""

import pickle
from functools import cache
from random import Random

import invented
import literal
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from casegraph.graph.errors import InputError
from casegraph.graph.model.case import Case
from casegraph.retrieval.evidence import search
from casegraph.retrieval.links.neighbours import NOBODY, nearest_cases
from casegraph.retrieval.retriever import Retriever

seeds = st.integers(0, 2**32)


def storms(random, count, prefix="s"):
    """A tenth are further records of a few named storms, and a few state an attribute too rare for the tree."""
    cases = []
    for number in range(count):
        case = invented.typhoon(random, f"{prefix}{number}", share=random.choice([0.2, 0.8, 0.8]))
        fields = {"attributes": case.attributes | invented.some(random, {"Gust": random.random()})}
        fields["attributes"] |= invented.some(random, {"Hail": random.randint(1, 3)}, share=0.02)
        if random.random() < 0.1:
            fields |= {"name": random.choice(["Wipha", "Haima", "Nida"]), "date": f"{random.randint(2001, 2006)}-08-01"}
        cases.append(case.model_copy(update=fields | {"outcomes": {"Deaths": number % 7} | case.outcomes}))
    return cases


def accidents(random, count, prefix="a"):
    return [invented.accident(random, f"{prefix}{number}") for number in range(count)]


def told_accidents(random, count, prefix="a"):
    words = ["tug", "fire", "rope", "parted", "pilot ladder", "fell", "aground", "no", "smoke", "night", "起火"]
    accounts = [" ".join(random.choices(words, k=random.randrange(9))) or None for _ in range(count)]
    return [
        c.model_copy(update={"summary": told})
        for c, told in zip(accidents(random, count, prefix), accounts, strict=True)
    ]


def with_fits(cases, fitted):
    retriever = Retriever(cases)
    retriever.fits = dict(fitted.fits)
    return retriever


def alike(one, other):
    if isinstance(one, dict):
        return one.keys() == other.keys() and all(alike(one[key], other[key]) for key in one)
    if isinstance(one, list):
        return len(one) == len(other) and all(map(alike, one, other))
    return one == (pytest.approx(other, rel=1e-9, abs=1e-11) if isinstance(one, float) else other)


def answer(retriever, target, **options):
    try:
        return retriever.retrieve(target, **options).to_dict()
    except InputError as error:
        return str(error)


@cache
def coast():
    cases = storms(Random(0), 2500)
    plain = Retriever(cases)
    plain.tune("typhoon", {"Anomaly": 1})
    return cases, plain, with_fits(cases, plain)


@settings(max_examples=150, deadline=None)
@given(seeds, st.sampled_from([1, 10, 60, 3000]), st.booleans())
def test_the_tree_gives_the_answer_of_comparing_every_storm(seed, top, stored):
    cases, plain, fast = coast()
    target = Random(seed).choice(cases) if stored else storms(Random(seed), 1, "new")[0]
    top = min(top, 60) if seed % 10 else top
    expected = answer(plain, target, top=top)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "LARGE_BASE", 0)
        assert alike(answer(fast, target, top=top), expected)


@cache
def told_base():
    return Retriever(told_accidents(Random(0), 1500))


@settings(max_examples=60, deadline=None)
@given(seeds, st.sampled_from([1, 10, 400]), st.booleans())
def test_ceilings_rule_out_no_case_that_a_scan_would_find(seed, top, with_text):
    target = (told_accidents if with_text else accidents)(Random(seed), 1, "new")[0]
    expected = answer(told_base(), target, top=top)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "MANY_CASES", 0)
        assert alike(answer(told_base(), target, top=top), expected)


def test_a_large_base_is_searched_from_its_second_target_on(monkeypatch):
    cases, plain, _ = coast()
    monkeypatch.setattr(search, "LARGE_BASE", len(cases))
    retriever, target = with_fits(cases, plain), Case(id="new", kind="typhoon", attributes={"Gust": 0.5})
    tree = ("tree", plain.fit("typhoon").id)
    for asked, grown in (
        (target, False),
        (target.model_copy(update={"attributes": {"Hail": 1}}), False),
        (target, True),
    ):
        retriever.retrieve(asked)
        assert (tree in retriever.precedents("typhoon")._kept) == grown


@settings(max_examples=25, deadline=None)
@given(seeds, st.sampled_from([1, 10, 100]), st.sampled_from([None, 1, 5, 700]))
def test_the_tree_gives_the_links_of_comparing_every_storm(seed, top, among):
    _, plain, _ = coast()
    precedents, fit, random = plain.precedents("typhoon"), plain.fit("typhoon"), np.random.default_rng(seed)
    rows, among = random.choice(len(precedents), 40), among and random.choice(len(precedents), among, replace=False)
    expected = nearest_cases(precedents, fit, rows, top, among)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "MANY_STORMS", 0)
        found = nearest_cases(precedents, fit, rows, top, among)
    np.testing.assert_array_equal(found[0], expected[0])
    np.testing.assert_allclose(found[1], expected[1], atol=1e-11)


def test_a_search_that_finds_very_many_goes_on_where_it_stopped():
    cases = [Case(id=f"{n:04}", kind="typhoon", attributes={"Gust": n % 2}) for n in range(search.MANY_STORMS)]
    retriever = Retriever(cases)
    found, _ = nearest_cases(retriever.precedents("typhoon"), retriever.fit("typhoon"), np.arange(2000, 3000), 2)
    assert found.tolist() == [[0, 2], [1, 3]] * 500


@pytest.mark.parametrize("seed", range(10))
def test_layouts_that_are_compared_once_score_as_each_scenario_would(seed):
    cases, target = accidents(Random(seed), 40), invented.unfolding_accident(Random(seed))
    retriever, by_id = Retriever(cases), {case.id: case for case in cases}
    for match in retriever.retrieve(target, top=40).matches:
        expected = literal.default_cascade(target, by_id[match.id], match.attributes, retriever.fit("accident"))
        assert match.score == pytest.approx(expected)


@pytest.mark.parametrize(
    ("kind", "invent"), [("typhoon", storms), ("accident", accidents), ("accident", told_accidents)]
)
class TestLinks:
    def test_they_are_the_matches_of_each_stored_case(self, kind, invent):
        cases = invent(Random(1), 150)
        retriever = Retriever(cases)
        precedents = pickle.loads(pickle.dumps(retriever.precedents(kind)))
        found, scores = nearest_cases(precedents, retriever.fit(kind), np.arange(60), 5)
        for case, rows, own in zip(cases, found, scores, strict=False):
            if isinstance(result := answer(retriever, case, top=5), str):
                assert (rows == NOBODY).all()
            else:
                assert [cases[row].id for row in rows] == [match["id"] for match in result["matches"]]
                assert own == pytest.approx([match["score"] for match in result["matches"]])

    def test_compare_gives_the_score_of_retrieval_in_parts_that_add_up(self, kind, invent):
        target, outsider, *cases = invent(Random(5), 60)
        retriever, by_id = Retriever(cases), {case.id: case for case in [outsider, *cases]}
        retriever.fit(kind)
        for first in (target, cases[0]):
            result = with_fits([outsider, *cases], retriever).retrieve(first, top=60)
            assert result.model == retriever.fit(kind).id
            for match in result.matches:
                compared = retriever.compare(first, by_id[match.id], result.method)
                assert compared.score == pytest.approx(match.score)
                assert sum(part.contribution for part in compared.parts) == pytest.approx(match.score)
        assert 0 <= Retriever().compare(target, outsider, result.method).score <= 1

    def test_added_cases_change_no_score_between_the_others(self, kind, invent):
        cases = invent(Random(2), 100)
        before = Retriever(cases)
        fit, rows = before.fit(kind), np.arange(100)
        after = Retriever(cases + [case.model_copy(update={"name": None}) for case in invent(Random(3), 50, "z")])
        expected = nearest_cases(before.precedents(kind), fit, rows, 5)
        found = nearest_cases(after.precedents(kind), fit, rows, 5, among=rows)
        np.testing.assert_array_equal(found[0], expected[0])
        np.testing.assert_allclose(found[1], expected[1], atol=1e-11)

    def test_a_line_is_filled_up_where_there_are_too_few(self, kind, invent):
        retriever = Retriever(invent(Random(4), 3))
        found, scores = nearest_cases(retriever.precedents(kind), retriever.fit(kind), np.arange(3), 4)
        assert (found[:, 2:] == NOBODY).all()
        assert np.array_equal(found == NOBODY, np.isnan(scores))
