"""The sentences of a text that tell of its own accident, and when that happened."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from casegraph.graph.errors import InputError, Problem
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.reports.dating import accident_date, days_in, of_earlier_times
from casegraph.loaders.reports.documents import Line
from casegraph.loaders.reports.layout import passages_in
from casegraph.loaders.reports.lexicon import Lexicon, lexicon_for
from casegraph.loaders.reports.mentions import Sentence, read_sentence
from casegraph.loaders.reports.passages import Passage

MOST_MATCHES = 200_000  # Of the lexicon's phrases in one text. Only endless repetition comes near it.


@dataclass
class Account:
    lexicon: Lexicon
    options: ReadOptions
    passages: list[Passage]
    told: list[Sentence] = field(default_factory=list)
    """The table of particulars, the summary and the narrative, then the title."""
    explained: list[Sentence] = field(default_factory=list)
    """The findings and the cause."""
    date: tuple[str, Passage] | None = None
    ambiguities: list[Problem] = field(default_factory=list)
    """Dates and numbers that were left unknown, because they have two readings."""
    _matches: int = 0

    @property
    def opening(self) -> int:
        """The index in `told` of the first sentence of prose that states an event or harm."""
        return next((i for i, s in enumerate(self.told) if not s.passage.label and s.tells), len(self.told) - 1)

    @property
    def scene(self) -> list[Sentence]:
        """Where to look for the place: earlier sentences tell where the voyage began, later ones where it ended."""
        before = self.told[max(0, self.opening - 2) : self.opening]
        return self.fields("place") + self.told[self.opening : self.opening + 1] + before[::-1]

    def fields(self, label: str) -> list[Sentence]:
        return [sentence for sentence in self.told if sentence.passage.label == label]

    def read(self, passages: Iterable[Passage]) -> list[Sentence]:
        sentences = []
        for passage in passages:
            sentences.append(read_sentence(passage, self.lexicon, self.options.decimal))
            self._matches += sentences[-1].matches
            if self._matches > MOST_MATCHES:
                raise InputError([Problem(f"the text is over the limit of {MOST_MATCHES:,} known phrases; split it")])
        return sentences


def read_account(lines: list[Line], options: ReadOptions, lexicon: Lexicon | None = None) -> Account:
    lexicon = lexicon or lexicon_for(options)
    account = Account(lexicon, options, passages_in(lines, lexicon))

    def read(*sections: str) -> list[Sentence]:
        return account.read(
            p for p in account.passages if ("account" if p.label and p.section != "skipped" else p.section) in sections
        )

    def own(sentences: list[Sentence]) -> list[Sentence]:
        return [sentence for sentence in sentences if not sentence.markers("elsewhere")]

    told = read("account", "facts", "response")
    if any(sentence.tells for sentence in own(told) if not sentence.passage.label):
        told += read("title") + list(filter(_counts_heads, read("background")))
    else:  # Its headings are not the usual ones.
        told += read("unknown", "background", "analysis", "cause") + read("title")
    _drop_provisional_tolls(own(told))
    account.told, account.explained = own(told), own(read("cause"))

    days, doubts = days_in(told, options.date_order)
    days_of = dict(zip(told, days, strict=True))
    account.date = accident_date(account.told, [days_of[sentence] for sentence in account.told], account.opening)
    earlier = of_earlier_times(told, days, account.date[0] if account.date else None)
    account.told = [sentence for sentence in told if sentence not in earlier]
    account.ambiguities += doubts[:1] if account.date and len(account.date[0]) == 4 else []
    account.ambiguities += dict.fromkeys(problem for sentence in account.told for problem in sentence.ambiguities)
    return account


def _drop_provisional_tolls(told: list[Sentence]) -> None:
    """The story of a search counts as missing those who are found later. The summary has the final toll."""
    searches = [sentence for sentence in told if sentence.passage.section == "response"]
    summary = (sentence for sentence in told if sentence.passage.section != "response")
    if searches and any(m.amount and m.label.name in ("dead", "missing") for s in summary for m in s.stated("harm")):
        for sentence in searches:
            sentence.mentions["harm"] = [m for m in sentence.of("harm") if m.label.name not in ("missing", "bodies")]


def _counts_heads(sentence: Sentence) -> bool:
    """A chapter on the crew says how many were on board, beside how many the rules ask for."""
    counts = any(mention.label.name.endswith("on board") for mention in sentence.stated("number"))
    return counts and bool(sentence.markers("this voyage")) and not sentence.tells
