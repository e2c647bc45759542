"""A typed text as sentences to read, with the way back from each to the words as typed."""

from dataclasses import dataclass

from casegraph.graph.errors import InputError, Problem
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.parsing.patterns import pattern
from casegraph.loaders.reports.account import Account, read_account
from casegraph.loaders.reports.documents import Line
from casegraph.loaders.reports.lexicon import lexicon_for
from casegraph.loaders.reports.passages import Passage
from casegraph.loaders.reports.phrase_index import Label
from casegraph.loaders.reports.wording import Wording, in_plain_words

LONGEST_TYPED_TEXT = 100_000
_SIGNIFICANT = pattern(r"[^\W_]")
_BRACKETS = dict(zip(')）”」』"', '(（“「『"', strict=True))
_CLOSING_MARKS = pattern(r"[.!?。！？\"”」)）%']*")


@dataclass
class FirstReport:
    """A typed text, what was read from it, and the way back from the one to the other."""

    text: str
    wording: Wording
    account: Account
    places: dict[int, dict[int, int]]
    """By passage number: where each of its letters and digits stands in the wording."""

    def typed(self, passage: Passage, start: int, end: int) -> tuple[int, int] | None:
        """The stretch of the typed text that a stretch of a passage comes from."""
        places = self.places.get(passage.number, {})
        inside = [places[at] for at in range(start, end) if at in places]
        if not inside:
            return None
        first, last = self.wording.typed(inside[0], inside[-1] + 1)
        opening = _BRACKETS.get(self.text[last : last + 1])
        return first, last + bool(opening and opening in self.text[first:last])


def read_first_report(text: str, options: ReadOptions) -> FirstReport:
    """Raises `InputError` only for a text with no words, or far too many."""
    if len(text) > LONGEST_TYPED_TEXT:
        message = f"the text is over the limit of {LONGEST_TYPED_TEXT:,} characters; save it as a file"
        raise InputError([Problem(message)])
    if not _SIGNIFICANT.search(text):
        example = '"Tanker on fire after a collision in fog, 22 crew" or "Super typhoon, 920 hPa, 58 m/s"'
        raise InputError([Problem(f"the text has no words; try {example}")])
    text = text.encode(errors="replace").decode()
    lexicon = lexicon_for(options, first_report=True)
    wording = in_plain_words(text, lexicon)
    account = read_account([Line(line, None) for line in wording.text.splitlines()], options, lexicon)
    report = FirstReport(text, wording, account, _places(wording.text, account.passages))
    for passage in account.passages:
        if stretch := report.typed(passage, 0, len(passage.text)):
            passage.evidence = passage.evidence.model_copy(update={"quote": _quoted(text, *stretch)})
            passage.item = max((letter for letter, start in wording.items.items() if start <= stretch[0]), default="")
    _withdraw_false_alarm(account)
    return report


def _quoted(text: str, start: int, end: int) -> str:
    """A stretch with the brackets, quotation marks and full stop that belong to it."""
    opened = text.endswith(tuple('"“「('), 0, start)
    closing = _CLOSING_MARKS.match(text, end)
    return " ".join(text[start - opened : closing.end() if closing else end].split())


def _places(text: str, passages: list[Passage]) -> dict[int, dict[int, int]]:
    """Layout changes spaces and punctuation, but keeps letters and digits in their order."""
    offsets = [match.start() for match in _SIGNIFICANT.finditer(text)]
    letters = "".join(text[at] for at in offsets)
    places, done = {}, 0
    for passage in passages:
        own = [match.start() for match in _SIGNIFICANT.finditer(passage.text)]
        if (found := letters.find("".join(passage.text[at] for at in own), done)) >= 0:
            done = found + len(own)
            places[passage.number] = dict(zip(own, offsets[found:done], strict=True))
    return places


def _withdraw_false_alarm(account: Account) -> None:
    """What was reported before a message calls it a false alarm is thereby denied."""
    alarms = [
        (index, marker.start)
        for index, sentence in enumerate(account.told)
        for marker in sentence.markers("false_alarm")
        if sentence.stance(marker) == "stated"
    ]
    for index, sentence in enumerate(account.told) if alarms else ():
        for family in ("event", "harm"):
            sentence.mentions[family] = [
                mention._replace(label=Label(family, mention.label.name, "denials"))
                if (index, mention.start) < alarms[-1]
                else mention
                for mention in sentence.of(family)
            ]
