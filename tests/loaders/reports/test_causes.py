"""Every text here is invented."""

import pytest

from casegraph.graph.vocabulary import Vocabulary, builtin_vocabulary
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.reports import case_from_text
from casegraph.loaders.reports.causes import read_causes

OPTIONS = ReadOptions()


def quotes(text, field, section="account"):
    return [item.quote for item in read_causes(text, OPTIONS, section).get(field, [])]


def factors(text, section="account", options=OPTIONS):
    return {factor.type for factor in read_causes(text, options, section).get("factors", [])}


@pytest.mark.parametrize(
    ("finding", "factor"),
    [
        ("Neither watchkeeper kept a proper lookout.", "Lookout"),
        ("The mate fell asleep.", "Fatigue"),
        ("The skipper was under the influence of alcohol.", "Alcohol or drugs"),
        ("The ferry did not proceed at a safe speed.", "Speed"),
        ("No passage plan had been made.", "Navigation"),
        ("The exchange of information with the pilot was poor.", "Communication"),
        ("The hoist wire was corroded.", "Maintenance"),
        ("A design flaw let the hook open.", "Design"),
        ("The barge was overloaded.", "Stability"),
        ("Water came in through an open hatch.", "Watertight integrity"),
        ("Strong winds set her onto the quay.", "Weather"),
        ("The job had not been risk assessed.", "Procedures"),
        ("The cadet had received no training.", "Training"),
        ("The engineer was working alone.", "Manning"),
        ("He was not wearing a lifejacket.", "Protective equipment"),
        ("No drills had been held.", "Emergency response"),
        ("The company's oversight was weak.", "Oversight"),
        ("值班驾驶员未保持正规了望。", "Lookout"),
        ("該輪配員不足。", "Manning"),
    ],
)
def test_each_factor_is_read(finding, factor):
    assert factors(finding, "cause") == {factor}


@pytest.mark.parametrize(
    "finding",
    [
        "Fatigue played no part.",
        "Neither fatigue nor alcohol was a factor.",
        "The master was not fatigued.",
        "There was no evidence of corrosion.",
        "Weather conditions did not contribute to the accident.",
        "Tests for alcohol and drugs were negative.",
        "The crew's training was adequate.",
        "He was wearing a lifejacket.",
        "He fell through an open hatch.",
        "Two men were intoxicated by fumes.",
        "调查排除了疲劳驾驶的可能。",
    ],
)
def test_a_denied_or_blameless_matter_is_no_factor(finding):
    assert factors(finding, "cause") == set()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She sailed in heavy weather and later caught fire.", set()),
        ("She sank due to heavy weather.", {"Weather"}),
        ("The search for the lost man was suspended due to heavy weather.", set()),
        ("She waited at anchor because of strong winds.", set()),
        ("The shaft broke from metal fatigue.", {"Maintenance"}),
        ("Alcohol played no part, but the mate had fallen asleep.", {"Fatigue"}),
        ("A previous accident was caused by poor maintenance.", set()),
    ],
)
def test_in_a_narrative_a_circumstance_must_be_given_as_a_cause(text, expected):
    assert factors(text) == expected


def test_a_typed_summary_has_factors():
    (factor,) = case_from_text("Trawler ran aground after the skipper fell asleep", OPTIONS).factors
    assert (factor.type, factor.read_by) == ("Fatigue", "rules")


def test_users_add_factors_and_phrases(tmp_path):
    vocabulary = builtin_vocabulary().extended(Vocabulary.from_toml('factor.Pressure.aliases = ["tight schedule"]'))
    (tmp_path / "own.toml").write_text('[cause.fault.Fatigue]\nphrases = ["dog tired"]')
    options = ReadOptions(vocabulary=vocabulary, lexicon=tmp_path / "own.toml")
    text = "She grounded because of a tight schedule. All were dog tired."
    assert factors(text, options=options) == {"Pressure", "Fatigue"}


CHAPTERS = """1. Narrative
1.1. The tug sank on 5 June 2021.
2. Analysis
Findings
The tug was old, as this box says.
\f3. Findings
3.1. The tug sank because the door to the engine room had been left open while she
was towing. It had no alarm.
3.2. Fatigue played no part.
\f4. Recommendations
4.1. The Board may issue recommendations to anyone.
4.2. Doors matter. The Board recommends that the owner fit door alarms. (001/22)
4.3. On 1 May 2022 the owner replied:
I agree. You recommended that we fit alarms, and we shall.
4.4. The Harbour Authority is recommended to:
2022/101 Review its towage guidelines.
2022/102 Audit its tugs every year.
Appendix 1: The circular that the owner sent to all masters after the loss of the tug
Recommendations
We recommend that doors be painted.
"""


def test_findings_are_the_chapters_numbered_paragraphs():
    first, second = read_causes(CHAPTERS, OPTIONS)["findings"]
    assert first.quote.startswith("The tug sank because") and first.quote.endswith("was towing. It had no alarm.")
    assert (first.page, second.quote) == (2, "Fatigue played no part.")


def test_recommendations_leave_out_preambles_replies_and_appendices():
    assert quotes(CHAPTERS, "recommendations") == [
        "The Board recommends that the owner fit door alarms. (001/22)",
        "The Harbour Authority is recommended to: Review its towage guidelines.",
        "The Harbour Authority is recommended to: … Audit its tugs every year.",
    ]


def test_a_list_that_has_lost_its_bullets_is_still_a_list():
    text = "the hatch had been left open for the whole voyage\nthe pumps had never been tested"
    assert quotes(text, "findings", "cause") == text.splitlines()


def test_in_a_narrative_only_the_investigators_find_and_recommend():
    text = (
        "The pilot recommended that a tug be used. She grounded. The cause of the grounding is unknown. "
        "The investigation found that the chart was old. A recommendation has been made to the owner on charts."
    )
    assert quotes(text, "findings") == ["The investigation found that the chart was old."]
    assert quotes(text, "recommendations") == ["A recommendation has been made to the owner on charts."]
