"""What the crew and the rescuers did, in the text's own words."""

from casegraph.graph.model.case import Quotation
from casegraph.loaders.reports.account import Account
from casegraph.loaders.reports.mentions import Sentence
from casegraph.loaders.reports.passages import quotation_of


def response_in(account: Account) -> Quotation | None:
    """The sentences that tell of a measure taken, from the section on the rescue if there is one."""
    prose = [s for s in account.told[account.opening :] if not s.passage.label and s.passage.section != "title"]
    section = [sentence for sentence in prose if sentence.passage.section == "response"]
    chosen = list(filter(_tells_of_action, section)) or list(filter(_tells_of_action, prose)) or section
    return quotation_of([sentence.passage for sentence in chosen]) if chosen else None


def _tells_of_action(sentence: Sentence) -> bool:
    actions = [*sentence.of("Rescue measures"), *sentence.markers("responded")]
    if sentence.lexicon.first_report:  # It is itself the distress alert.
        actions = [action for action in actions if action.label.name != "Distress alert"]
    return any(sentence.stance(action) == "stated" for action in actions)
