import re
from pathlib import Path

import pytest

from casegraph.graph.errors import InputError
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.reports import read_narrative
from casegraph.loaders.reports.indexing import indexed
from casegraph.loaders.reports.lexicon import lexicon_for

TINY = "".join(f"{table} = {{}}\n" for table in ("units", "acts_on", "heading", "field", "marker", "harm", "number"))
TINY += 'typhoon = {}\nterm = {}\nlists = { hull = ["ship"], craft = ["tug"] }\nevent.fire.kind = "Fire"'

MANUAL = Path(__file__).parents[3] / "docs" / "reports.md"


def read_with(tmp_path, lexicon, text):
    (tmp_path / "mine.toml").write_text(lexicon, encoding="utf-8")
    return read_narrative(text, ReadOptions(lexicon=tmp_path / "mine.toml"))


def test_the_manuals_example_adds_to_the_built_in_phrases(tmp_path):
    lexicon = re.search("```toml\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1]
    text = "The coaster was boarded by armed pirates, took the ground and caught fire, with 14 hands."
    narrative = read_with(tmp_path, f'event.grounding.phrases = ["took the ground"]\n{lexicon}', text)
    assert [scenario.type for scenario in narrative.scenarios] == ["Piracy", "Grounding", "Vessel Fire"]
    assert any(member.attributes.get("Crew on board") == 14 for member in narrative.objects)
    assert len(read_narrative(text, ReadOptions()).scenarios) == 1


@pytest.mark.parametrize(
    ("lexicon", "reason"),
    [
        ("[event", "TOML"),
        ("event.fire.phrase = []", "no such field"),
        ('event.piracy.phrases = ["pirates"]', "scenario"),
        ('event.fire.phrases = ["(on fire"]', "brackets"),
        ('event.fire.phrases = ["{nothing} burns"]', "no list named"),
        ('event.fire.phrases = ["... burns"]', "must open"),
        ('event.fire.phrases = ["a ... a ... a ... a ... a ... a ... a ... b"]', "too many gaps"),
        ('lists.ship = ["{ship} x"]', "contains itself"),
        ('number.Draught.phrases = ["draught #metres"]', "vocabulary"),
        ('acts_on."hazard/Cause" = 3', "acts_on"),
    ],
)
def test_a_faulty_lexicon_names_its_fault(tmp_path, lexicon, reason):
    with pytest.raises(InputError, match=reason) as caught:
        read_with(tmp_path, lexicon, "Tanker on fire")
    assert "mine.toml" in str(caught.value)


def test_the_built_in_events_are_the_vocabularys():
    options = ReadOptions()
    events = lexicon_for(options, first_report=True).tables.event
    kinds = options.vocabulary.attribute("accident", "Event kind")
    for event in events.values():
        assert not event.scenario or options.vocabulary.scenario(event.scenario)
        assert not event.kind or kinds.term(event.kind)
        assert {*event.precedes, *event.yields_to} <= events.keys()


@pytest.mark.parametrize("spoil", [lambda kept: kept[:100], lambda kept: kept[:-9] + b"123456789", lambda kept: b""])
def test_the_kept_index_is_used_only_if_whole_and_of_the_same_lexicon(tmp_path, monkeypatch, spoil):
    monkeypatch.setenv("CASEGRAPH_CACHE", str(tmp_path))
    texts, kept = [TINY], tmp_path / "lexicon" / "tiny"
    first = indexed(texts, [], "tiny")
    written = kept.stat().st_mtime_ns
    assert (indexed(texts, [], "tiny"), kept.stat().st_mtime_ns) == (first, written)
    kept.write_bytes(spoil(kept.read_bytes() + b"x"))
    assert indexed(texts, [], "tiny") == first
    assert "blaze" in indexed([TINY, 'event.fire.phrases = ["blaze"]'], [], "tiny").words - first.words
