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


@pytest.mark.parametrize(
    ("chapters", "findings", "recommendations"),
    [
        (
            """3 Findings
Findings are listed in order of development and not in order of priority.
3.1 The tug sank because:
• her door was open
• her pump had failed.
3.2 The crew were properly qualified.
4 Safety Recommendations
4.1 On 2 May 2003 the Board recommended to the owner that he:
4.1.1 Fit an alarm to each door. (012/03)
4.1.2 test the pumps every week. (013/03)
4.2 On 9 May 2003 the owner replied in part:
4.2.1 Alarms are recommended to us often.""",
            ["The tug sank because: her door was open her pump had failed.", "The crew were properly qualified."],
            ["Fit an alarm to each door. (012/03)", "test the pumps every week. (013/03)"],
        ),
        (
            """SECTION 3 - CONCLUSIONS
3.1 SAFETY ISSUES DIRECTLY CONTRIBUTING TO THE ACCIDENT THAT
HAVE BEEN ADDRESSED OR RESULTED IN RECOMMENDATIONS
1. The engine room door had been left open. [2.3]
2. Nobody had tested the pumps [2.4]
3.2 OTHER SAFETY ISSUES
1. The crew had held no drills that year. [2.5]
SECTION 4 - ACTION TAKEN
The owner has fitted an alarm, as was recommended to him.
SECTION 5 - RECOMMENDATIONS
Ansel Towage Ltd is recommended to:
2022/101 Test the pumps of its tugs every week.
Safety recommendations shall in no case create a presumption of blame or liability""",
            ["had been left open. [2.3]", "Nobody had tested the pumps [2.4]", "no drills that year. [2.5]"],
            ["Test the pumps of its tugs every week."],
        ),
        (
            """Findings
From the evidence available, the following findings are made with respect to the sinking.
These findings should not be read as apportioning blame or liability.
Contributing factors
• The engine room door had been left open.
Other factors that increased risk
• The crew had held no drills that year.
Recommendations
As a result of its investigation, the Board makes the following new safety recommendations.
To the Coast Guard:
Require an alarm on each door. (M-24-1)
To Ansel Towage:
Test the pumps every week. (M-24-2)""",
            ["The engine room door had been left open.", "The crew had held no drills that year."],
            [
                "To the Coast Guard: Require an alarm on each door. (M-24-1)",
                "Towage: Test the pumps every week. (M-24-2)",
            ],
        ),
    ],
    ids=["older numbered", "sections", "unnumbered"],
)
def test_the_usual_layouts_of_conclusions(chapters, findings, recommendations):
    text = f"Summary\nThe tug sank on 5 June 2021.\n{chapters}"
    for field, endings in (("findings", findings), ("recommendations", recommendations)):
        found = quotes(text, field)
        assert len(found) == len(endings) and all(map(str.endswith, found, endings)), found
