"""Linking, on invented cases."""

import subprocess
import sys
import time
import tracemalloc

import numpy as np
import psutil
import pytest
from job_helpers import accidents, expected_links, stored_links, typhoons

import casegraph
from casegraph.files import EXAMPLES
from casegraph.graph.errors import UsageError
from casegraph.jobs import linking
from casegraph.retrieval.evidence.fusion import score_ceilings
from casegraph.retrieval.index.digests import case_digests
from casegraph.retrieval.links.neighbours import nearest_cases


class Interrupted(Exception):
    pass


def interrupt_after(cases):
    def progress(done, total):
        if done >= cases:
            raise Interrupted

    return progress


@pytest.fixture
def small_steps(monkeypatch):
    monkeypatch.setattr(linking, "LINKS_IN_A_BATCH", 50)
    monkeypatch.setattr(linking, "CASES_IN_A_BLOCK", {"accident": 10, "typhoon": 10})


@pytest.fixture
def storms(base):
    base.load(typhoons(150))
    return base


def test_the_command_links_both_kinds_as_retrieve_ranks_them(base_environment, cli):
    base = base_environment
    base.load(typhoons(40) + accidents(30))
    reports = cli("link", "--top", 4, "--json").json
    assert [(r["method"], r["cases"], r["linked"]) for r in reports] == [("cascade", 30, 30), ("gc", 40, 40)]
    links = stored_links(base)
    assert len(links) == 70
    matches = base.retrieve("T7", top=4, write=False).matches
    assert links["typhoon/default/T7"] == [(n, m.key, pytest.approx(m.score)) for n, m in enumerate(matches, 1)]
    rows = base.cypher(
        "MATCH ()-[link:SIMILAR_TO {job: 'link'}]->() MATCH (run:Run {id: link.run, method: link.method})-[:USED]->() "
        "RETURN count(*) AS links"
    )
    assert rows == [{"links": 280}]
    assert "Typhoons: 0 linked, 40 left as they were" in cli("link", "--top", 4).out


def test_linking_neither_forces_a_pull_nor_repeats_itself(storms):
    storms.tune("typhoon")
    engine, before = storms.retriever(), storms.gateway.state()
    seen = []
    storms.link(progress=lambda *step: seen.append(step))
    after = storms.gateway.state()
    assert (after.stamp, after.outside_commits) == (before.stamp, before.outside_commits)
    assert storms.retriever() is engine
    assert seen[-1] == (150, 150)
    (again,) = storms.link()
    assert (again.scored, again.linked) == (0, 0)
    (full,) = storms.link(full=True)
    assert (full.scored, full.linked) == (150, 0)


@pytest.mark.parametrize("invent", [typhoons, accidents])
def test_changes_redo_only_what_they_affect(base, invent):
    *cases, new = invent(201)
    base.load(cases)
    (first,) = base.link(top=3)
    edit = "MATCH (:Case {id: $id})-[:HAS_SCENARIO|HAS_OBJECT|HAS_ATTRIBUTE*]->(a:Attribute) WHERE a.name IN $names "
    names = ["Central pressure", "Gross tonnage"]
    changes = [
        lambda: base.load([new]),
        lambda: base.cypher(edit + "SET a.value = 911", {"id": cases[5].id, "names": names}, write=True),
        lambda: base.delete(cases[6].id),
        lambda: base.cypher("MATCH (c:Case {id: $id}) DETACH DELETE c", {"id": cases[7].id}, write=True),
        lambda: base.cypher("MATCH (c:Case {id: $id}) SET c.id = 'renamed'", {"id": cases[8].id}, write=True),
        lambda: base.cypher("MATCH ()-[link:SIMILAR_TO {rank: 3}]->() WITH link LIMIT 1 DELETE link", write=True),
    ]
    scored = []
    for change in changes:
        change()
        (report,) = base.link(top=3)
        assert report.model == first.model
        assert stored_links(base) == expected_links(base, 3)
        scored.append(report.scored)
    assert min(scored[0], scored[1], scored[-1]) > 0
    assert max(scored) < 40
    assert not base.cypher("MATCH ()-[link:SIMILAR_TO {outdated: true}]->() RETURN link")


def test_a_case_that_turns_out_to_be_the_same_storm_is_no_neighbour(storms):
    twin = storms.get("T3").model_copy(update={"id": "twin"})
    storms.load([twin])
    storms.link(top=3)
    assert stored_links(storms)["typhoon/default/T3"][0][1] == twin.key
    storms.cypher("MATCH (c:Case) WHERE c.id IN ['T3', 'twin'] SET c.name = 'Alba', c.date = '2011-08-02'", write=True)
    storms.link(top=3)
    assert twin.key not in [key for _, key, _ in stored_links(storms)["typhoon/default/T3"]]
    assert stored_links(storms) == expected_links(storms, 3)


def test_a_new_model_or_top_redoes_everything(storms):
    storms.link(top=3)
    assert storms.link(top=5)[0].linked == 150
    storms.tune("typhoon", {"Central pressure": 0.05})
    assert storms.link(top=5)[0].scored == 150
    assert stored_links(storms) == expected_links(storms, 5)


def test_a_broken_case_is_named_and_loses_its_links(storms):
    storms.link(top=3)
    storms.cypher("MATCH (c:Case {id: 'T4'}) SET c.date = 'last spring'", write=True)
    (report,) = storms.link(top=3)
    assert "T4" in report.notices[0]
    assert stored_links(storms) == expected_links(storms, 3)
    assert "typhoon/default/T4" not in stored_links(storms)


def test_other_relationships_are_left_alone(storms):
    storms.cypher(
        "MATCH (a:Case {id: 'T1'}), (b:Case {id: 'T2'}) "
        "CREATE (a)-[:SIMILAR_TO]->(b), (a)-[:SIMILAR_TO {job: 'link', method: 'gc', why: 'same coast'}]->(b)",
        write=True,
    )
    run = storms.retrieve("T1", top=2).run
    storms.link(top=3)
    storms.link(top=4)
    storms.prune_runs(everything=True, job="link", current=True)
    left = storms.cypher("MATCH ()-[link:SIMILAR_TO]->() RETURN link.run AS run ORDER BY run")
    assert [row["run"] for row in left] == [run, run, None, None]


def test_interruptions_resume_even_if_the_base_changes_between_them(storms, small_steps):
    later = typhoons(153)[150:]
    with pytest.raises(Interrupted):
        storms.link(top=5, progress=interrupt_after(100))
    assert len(stored_links(storms)) == 100
    assert storms.runs()[0].finished is None
    storms.load(later[:1])
    assert 51 <= storms.link(top=5)[0].scored < 80
    storms.load(later[1:2])
    storms.delete("T0", "T1", "T2")
    with pytest.raises(Interrupted):
        storms.link(top=5, progress=interrupt_after(70))
    storms.delete(later[1].id)
    storms.load(later[2:])
    storms.link(top=5)
    assert stored_links(storms) == expected_links(storms, 5)


def test_a_second_job_takes_over_from_the_first(storms, small_steps):
    def start_another(done, total):
        if done == 50:
            storms.link(top=4)

    with pytest.raises(casegraph.CasegraphError, match="another `link` took over"):
        storms.link(top=5, progress=start_another)
    assert stored_links(storms) == expected_links(storms, 4)


SLOW_JOB = """
import time, casegraph
from casegraph.jobs import linking

def progress(done, total):
    if done >= 60:
        print(flush=True)
        time.sleep(0.2)

linking.LINKS_IN_A_BATCH, linking.CASES_IN_A_BLOCK["typhoon"] = 50, 10
casegraph.connect().link(top=5, workers=2, progress=progress)
"""


def test_a_killed_job_leaves_whole_links_and_no_workers_and_resumes(storms, base_environment):
    with subprocess.Popen([sys.executable, "-c", SLOW_JOB], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as job:
        assert job.stdout.readline()
        workers = psutil.Process(job.pid).children()
        passwords = [worker.environ()["NEO4J_PASSWORD"] for worker in workers if "LokyProcess" in str(worker.cmdline())]
        job.kill()
    assert passwords == ["", ""]
    written, expected = stored_links(storms), expected_links(storms, 5)
    assert 60 <= len(written) < 150
    assert written.items() <= expected.items()
    assert storms.link(top=5)[0].scored <= 150 - len(written)
    assert stored_links(storms) == expected
    deadline = time.monotonic() + 20
    while any(map(is_alive, workers)):
        assert time.monotonic() < deadline
        time.sleep(0.1)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_bases_too_small_to_link(base):
    with pytest.raises(casegraph.CasegraphError, match="holds no cases"):
        base.link()
    base.load(typhoons(1))
    assert base.link()[0].linked == 0
    base.load(typhoons(3))
    base.link()
    assert [len(links) for links in stored_links(base).values()] == [2, 2, 2]
    for options in ({"top": 0}, {"top": 101}, {"kind": "flood"}, {"workers": 0}, {"scheduler": " "}):
        with pytest.raises(UsageError):
            base.link(**options)


def test_no_score_exceeds_its_ceiling_and_few_ceilings_reach_the_links():
    def crew(count):
        return [{"role": "vulnerable", "name": "Crew", "attributes": {"Crew on board": count}}]

    scenarios = [{"type": "Grounding", "objects": crew(3)}, {"type": "Listing", "objects": crew(40)}]
    disputed = casegraph.Case(id="disputed", kind="accident", scenarios=scenarios, ruled_out=["Vessel Fire"])
    engine = casegraph.Retriever([disputed, *casegraph.read(EXAMPLES / "accidents.jsonl"), *accidents(60)])
    precedents, fit = engine.precedents("accident"), engine.fit("accident")
    rows = np.arange(len(precedents))
    lowest, reached = nearest_cases(precedents, fit, rows, 3)[1][:, -1], []
    for newcomers in rows[:-1].reshape(2, -1).T[::3]:
        ceilings = score_ceilings(precedents, fit, newcomers)
        assert not (nearest_cases(precedents, fit, rows, 1, newcomers)[1][:, 0] > ceilings + 1e-9).any()
        reached.append(ceilings >= lowest)
    assert np.mean(reached) < 0.3


def test_digests_ignore_the_order_of_cases():
    def digests(cases):
        precedents = casegraph.Retriever(cases).precedents("accident")
        return dict(zip(precedents.columns.fields["key"], case_digests(precedents).tolist(), strict=True))

    cases = accidents(30)
    assert digests(cases) == digests(cases[::-1])
    assert len(set(digests(cases).values())) == 30


def test_scoring_every_case_needs_memory_in_proportion_to_the_base():
    def peak(count):
        engine = casegraph.Retriever(typhoons(count))
        engine.fits["typhoon", ""] = fit
        tracemalloc.start()
        try:
            case_digests(engine.precedents("typhoon"))
            linking._score_block("typhoon", 10, engine, linking._Block(np.arange(count)))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    fit = casegraph.Retriever(typhoons(200)).fit("typhoon")
    peak(3000)  # Loads the compiled search.
    assert peak(12000) < 6 * peak(3000)
