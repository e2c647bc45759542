"""Whether a number of people is all who were on board, or only some of them."""

from casegraph.loaders.parsing.patterns import pattern
from casegraph.loaders.reports.mentions import Mention, Sentence

# After a count that is not the subject of a verb: "tanker aground, 22 crew", "with 22 crew and 3 riders".
_NO_VERB = pattern(r"$|[^a-z一-鿿]|(?:and|plus|in (?:all|total)|total|including|pob)\b")
_BEFORE_THE_WHOLE = pattern(
    r"(?:\b(?:the|her|its|their|with|ha[dsv]e?|carr\w+|total\w*|of|passengers and)|'s) $|[载有共配]$"
)
_LABEL_FIRST = pattern("[cmp船配乘旅载]")  # "Crew 21", "manning: 21", "passengers: 300"


def counts_everyone(sentence: Sentence, mention: Mention) -> bool:
    """Whether the text says so: "all 19 crew", "two of the 19 crew", "a crew of 19", "19 on board"."""
    start, end = mention.start, mention.end
    before = sentence.markers("all", 0, start) + sentence.markers("out_of_all", 0, start)
    if any(0 <= start - marker.end < 5 for marker in before) or sentence.markers("complement", start, start + 1):
        return True
    if mention.label.name == "People on board" and sentence.markers("aboard", start, end):
        return "pob" in sentence.folded[start:end] or not any(map(mention.overlaps, sentence.stated("harm")))
    aboard = sentence.passage.label or sentence.markers("aboard", start - 12, end + 25)
    return bool(aboard) and not _counts_some(sentence, mention)


def may_count_everyone(sentence: Sentence, mention: Mention) -> bool:
    """In "four crew went forward" they are some; in "her four crew went forward" they are all."""
    start, end, folded = mention.start, mention.end, sentence.folded
    if sentence.lexicon.first_report and folded.endswith(" with ", 0, start) and not _is_harmed(sentence, mention):
        return True
    if _counts_some(sentence, mention) or sentence.markers("rest", start - 12, start):
        return False
    is_definite = _BEFORE_THE_WHOLE.search(folded, max(0, start - 20), start) or _LABEL_FIRST.match(folded, start)
    if is_definite or sentence.markers("as_one", end, end + 1):
        return True
    if sentence.lexicon.first_report:  # It has no room for what some of the crew did, unless that went wrong.
        return not any(mention.overlaps(event) for event in sentence.of("event") if event.label.name != "abandonment")
    return bool(_NO_VERB.match(folded, end))


def _counts_some(sentence: Sentence, mention: Mention) -> bool:
    """That three crew were hurt, or were rescued, does not say how many were on board."""
    return _is_harmed(sentence, mention) or bool(sentence.markers("some_of", mention.end, mention.end + 1))


def _is_harmed(sentence: Sentence, mention: Mention) -> bool:
    return any(mention.overlaps(harm) for harm in sentence.of("harm") if harm.label.use != "denials")
