"""Which of a text's dates is the accident's, and which sentences tell of an earlier one."""

from collections import Counter
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple, TypeAlias

from casegraph.graph.errors import Problem
from casegraph.loaders.parsing.cells import AmbiguityError
from casegraph.loaders.parsing.dates import DateOrder, settled_order
from casegraph.loaders.parsing.patterns import pattern
from casegraph.loaders.reports.mentions import Sentence
from casegraph.loaders.reports.passages import Passage
from casegraph.loaders.reports.times import CLOCK, MONTH_ALONE, days_after, hour_in, iso_date, moved_on, years_in

Dated: TypeAlias = tuple[str, Passage]

_LONGEST_VOYAGE = timedelta(days=60)  # What happened earlier than this before the accident is another story.
_LONGEST_ASIDE = 4  # Sentences that go on about an earlier accident.
_OF_PAPERWORK = pattern(
    r"(?:\b(?:publi(?:shed|cation)|issued?|adopted|approved|released|printed|updated|revised|dated|born|delivered|until"
    r"|report date|date of (?:this |the )?report|posted)\b(?: (?:on|in|date|for publication|by the \w+))*"
    r"|发布(?:日期|时间|于)?|报告日期|编制时间|有效期至|签发)[ :]*$"
)
_DEPARTURE = pattern(
    r"\b(?:departed|sailed|set (?:sail|out|off)|put to sea|got under ?way|completed loading"
    r"|left (?!the (?:bridge|engine|wheel|cabin)))|[开起启]航|驶离|开出|[离出]港|离泊|出海"
)
_ON_PASSAGE = pattern(r"\b(?:during (?:the|her|this) (?:voyage|passage)|on passage|en ?route|days|weeks?)\b|途中")
_THIS_ACCIDENT = pattern(r"\b(?:this (?:accident|time|occasion|voyage)|on the day|today|now)\b|本次|本起|此次|本航次")
_TITLE_DAY = pattern(r'(?<![\d.])(\d\d?) ?[·.•∙・] ?(\d\d?) ?"')
_BARE_LABELS = ("date:", "日期:", "时间:")


class Day(NamedTuple):
    iso: str
    """Only the year, if the day and the month could be either way round."""
    start: int
    end: int


def days_in(sentences: list[Sentence], order: DateOrder | None) -> tuple[list[list[Day]], list[Problem]]:
    """Each sentence's dates, without those of publication and other paperwork, and the doubts about them."""
    order = settled_order((written for sentence in sentences for written in sentence.dates), order)
    doubts = []
    days: list[list[Day]] = []
    for sentence in sentences:
        days.append([])
        end = 0
        for written in sentence.dates:
            start = sentence.folded.find(written, end)
            end = start + len(written)
            if _OF_PAPERWORK.search(sentence.folded, max(0, start - 40), start):
                continue
            try:
                days[-1].append(Day(iso_date(written, order), start, end))
            except AmbiguityError as error:
                days[-1].append(Day(iso_date(written, "dmy")[:4], start, end))
                doubts.append(Problem(error.message, remedies=error.remedies))
            except ValueError:
                continue
    return days, doubts


def accident_date(told: list[Sentence], days: list[list[Day]], opening: int) -> Dated | None:
    """The table, the first event and the title each have a vote, since any one of them may hold a misprint."""
    tabled = [(s, own[0].iso) for s, own in zip(told, days, strict=True) if own and s.passage.label == "date"][:1]
    titles = [(s, own) for s, own in zip(told, days, strict=True) if s.passage.section == "title"]
    narrated = _narrated(told, days, opening)
    candidates = [(day, sentence.passage) for sentence, day in tabled]
    if narrated:
        # A bare "Date", like one on the cover, may be that of publication, and loses a tie.
        outranks = len(narrated[0]) == 10 and tabled and tabled[0][0].folded.startswith(_BARE_LABELS)
        candidates.insert(0 if outranks and narrated[0] < tabled[0][1] else 1, narrated)
    candidates += [(own[0].iso, sentence.passage) for sentence, own in titles if own][:1]
    if candidates:
        votes = Counter(day for day, _ in candidates)
        repeated = {day for day, times in Counter(day.iso for own in days for day in own).items() if times > 1}
        best = max(candidates, key=lambda candidate: (votes[candidate[0]], candidate[0] in repeated))
        return _as_titled(best, [sentence for sentence, _ in titles])
    for sentence in [s for s in told if s.passage.label == "date"] + told[: opening + 1]:
        month = MONTH_ALONE.search(sentence.folded)
        if month and not sentence.dates and "built" not in sentence.folded:
            with suppress(ValueError):
                if not _OF_PAPERWORK.search(sentence.folded, 0, month.start()):
                    return iso_date(month[0], None), sentence.passage
    return None


def _as_titled(found: Dated, titles: list[Sentence]) -> Dated:
    """A Chinese report is named after its day, as in "4·6", which settles one that was told loosely."""
    for title in titles if len(found[0]) > 4 else ():
        if named := _TITLE_DAY.search(title.folded):
            with suppress(ValueError):
                day = date(int(found[0][:4]), int(named[1]), int(named[2])).isoformat()
                if day > found[0] and day[:7] <= days_after(f"{found[0][:7]}-28", 7)[:7]:
                    return day, title.passage
    return found


def _narrated(told: list[Sentence], days: list[list[Day]], opening: int) -> Dated | None:
    """The day that the prose has reached when it comes to the first event."""
    reached: Dated | None = None
    hour, only_departure = None, False
    for index, (sentence, own) in enumerate(zip(told[: opening + 3], days, strict=False)):
        if sentence.passage.label or sentence.passage.section == "title" or (reached and index > opening):
            continue
        now = hour_in(sentence.folded, in_table=False) if own or reached else None
        if own:
            day = own[-1].iso if index < opening else _day_of_event(sentence, own)
            reached = day, sentence.passage
            only_departure = index < opening and bool(_DEPARTURE.search(sentence.folded))
        elif reached and (day := moved_on(reached[0], sentence.folded)) != reached[0]:
            reached, only_departure = (day, sentence.passage), False
        elif reached and now is not None and hour is not None and now + 12 <= hour:  # Midnight has passed.
            reached, only_departure = (days_after(reached[0], 1), sentence.passage), False
        elif reached and only_departure and now is None and index == opening and _ON_PASSAGE.search(sentence.folded):
            reached = reached[0][:7], reached[1]
        hour = now if own or now is not None else hour
    return reached


def _day_of_event(sentence: Sentence, days: list[Day]) -> str:
    """In "she sailed on 1 March and sank on 4 March", the first date is the departure's."""
    event = min((m.start for family in ("event", "harm") for m in sentence.stated(family)), default=0)
    if days[0].start < event and _DEPARTURE.search(sentence.folded, 0, event):
        return days[1].iso if days[1:] else moved_on(days[0].iso, sentence.folded[days[0].end :])
    return days[0].iso


def _describes(sentence: Sentence) -> bool:
    """Whether its date is one of a ship's particulars."""
    built = any(mention.label.name == "Year built" for mention in sentence.of("number"))
    return built or sentence.passage.label in ("built", "other")


def of_earlier_times(told: list[Sentence], days: list[list[Day]], day: str | None) -> set[Sentence]:
    """The sentences about other accidents or times long before `day`, with those that go on from them."""
    earliest = (date.fromisoformat(day + "0000-01-01"[len(day) :]) - _LONGEST_VOYAGE).isoformat() if day else ""
    earlier, following = set(), set()
    aside: Passage | None = None
    for sentence, own in zip(told, days, strict=True):
        passage = sentence.passage
        times = [day.iso for day in own] or list(map(str, years_in(sentence.folded)))
        long_ago = times and all(time < earliest[: len(time)] for time in times) and not _describes(sentence)
        if long_ago or sentence.markers("elsewhere"):
            earlier.add(sentence)
            aside = passage if any(sentence.stated("event")) else aside
        elif not aside or times or CLOCK.search(sentence.folded) or _THIS_ACCIDENT.search(sentence.folded):
            aside = None
        elif aside.paragraph == passage.paragraph and passage.number <= aside.number + _LONGEST_ASIDE:
            following.add(sentence)
    still_told = following and any(
        sentence.tells for sentence in told if sentence not in earlier and sentence not in following
    )
    return earlier | following if still_told else earlier
