"""The sentences of a text that tell of its own accident, and when that happened."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta

from casegraph.graph.errors import InputError, Problem
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.parsing.cells import AmbiguityError
from casegraph.loaders.parsing.dates import settled_order
from casegraph.loaders.reports.documents import Line
from casegraph.loaders.reports.layout import Passage, passages_in
from casegraph.loaders.reports.lexicon import Lexicon, lexicon_for
from casegraph.loaders.reports.mentions import Sentence, read_sentence
from casegraph.loaders.reports.times import MONTH_ALONE, iso_date, moved_on, years_in

MOST_MATCHES = 200_000  # Of the lexicon's phrases in one text. Only endless repetition comes near it.
_LONGEST_VOYAGE = timedelta(days=60)  # What happened earlier than this before the accident is another story.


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
        chosen = (
            p for p in account.passages if ("account" if p.label and p.section != "skipped" else p.section) in sections
        )
        return [sentence for sentence in account.read(chosen) if not sentence.markers("elsewhere")]

    account.told = read("account", "facts")
    if not any(sentence.tells for sentence in account.told if not sentence.passage.label):
        account.told += read("unknown", "background", "analysis", "cause")  # Its headings are not the usual ones.
    account.told += read("title")
    account.explained = read("cause")
    _date_and_drop_earlier_accidents(account)
    account.ambiguities += dict.fromkeys(problem for sentence in account.told for problem in sentence.ambiguities)
    return account


def _date_and_drop_earlier_accidents(account: Account) -> None:
    order = settled_order((day for sentence in account.told for day in sentence.dates), account.options.date_order)
    ambiguous: list[Problem] = []
    dated: list[list[str]] = []
    for sentence in account.told:
        dated.append([])
        for written in sentence.dates:
            try:
                dated[-1].append(iso_date(written, order))
            except AmbiguityError as error:
                dated[-1].append(iso_date(written, "dmy")[:4])
                ambiguous.append(Problem(error.message, remedies=error.remedies))
            except ValueError:
                continue
    account.date = _accident_date(account, dated)
    if account.date and len(account.date[0]) == 4:
        account.ambiguities += ambiguous[:1]
    if account.date:
        day = account.date[0]
        earliest = (date.fromisoformat(day + "0000-01-01"[len(day) :]) - _LONGEST_VOYAGE).isoformat()

        def is_earlier(sentence: Sentence, days: list[str]) -> bool:
            times = days or list(map(str, years_in(sentence.folded)))
            builds = any(mention.label.name == "Year built" for mention in sentence.of("number"))
            return bool(times) and not builds and all(time < earliest[: len(time)] for time in times)

        account.told = [s for s, days in zip(account.told, dated, strict=True) if not is_earlier(s, days)]


def _accident_date(account: Account, dated: list[list[str]]) -> tuple[str, Passage] | None:
    """The title, the table and the first event each have a vote, since any one of them may hold a misprint."""
    candidates: list[tuple[str, Passage]] = []
    opening = account.opening
    latest: tuple[str, Passage] | None = None
    titled = []
    for index, (sentence, days) in enumerate(zip(account.told, dated, strict=True)):
        if not days:
            if latest and index <= opening and (day := moved_on(latest[0], sentence.folded)) != latest[0]:
                latest = day, sentence.passage
            continue
        if sentence.passage.label == "date":
            candidates.append((days[0], sentence.passage))
        elif sentence.passage.section == "title":
            titled.append((days[0], sentence.passage))
        elif index <= opening or (latest is None and index <= opening + 2):
            latest = days[-1 if index < opening else 0], sentence.passage
    # A date on the cover may be that of publication, so it comes last and loses a tie.
    candidates = candidates[:1] + ([latest] if latest else []) + titled[:1]
    if candidates:
        votes = Counter(day for day, _ in candidates)
        return max(candidates, key=lambda candidate: votes[candidate[0]])
    for sentence in account.fields("date") + account.told[: opening + 1]:
        if (month := MONTH_ALONE.search(sentence.folded)) and "built" not in sentence.folded:
            with suppress(ValueError):
                return iso_date(month[0], None), sentence.passage
    return None
