"""Why an accident happened and what should change: factors, findings and recommendations, in the text's own words."""

from collections.abc import Iterable, Iterator
from itertools import dropwhile, groupby, takewhile
from typing import Any

from casegraph.graph.model.case import Quotation
from casegraph.loaders.context import ReadOptions
from casegraph.loaders.parsing.chinese import has_chinese, simplified
from casegraph.loaders.parsing.patterns import pattern
from casegraph.loaders.reports.account import Account
from casegraph.loaders.reports.documents import text_lines
from casegraph.loaders.reports.factors import Claim, factors_in
from casegraph.loaders.reports.layout import LISTED, passages_in
from casegraph.loaders.reports.lexicon import Lexicon, lexicon_for
from casegraph.loaders.reports.lexicon_tables import Section
from casegraph.loaders.reports.passages import Passage, fold_prose, quotation_of

MOST_ITEMS = 200
_REFERENCE = pattern(r"\d[/-]\d+[)\]]\.?$")
_SHORTEST_ITEM = 15  # Bytes. Anything shorter is a subheading.


def read_causes(text: str, options: ReadOptions, section: Section = "account") -> dict[str, Any]:
    """Those of a case's `factors`, `findings` and `recommendations` that prose gives.

    `section` is "cause" or "recommendations" for a text that is known to hold only those.

    >>> found = read_causes("The grounding was due to fatigue. Alcohol played no part.", ReadOptions())
    >>> [factor.type for factor in found["factors"]], found["findings"][0].quote
    (['Fatigue'], 'The grounding was due to fatigue.')
    """
    lexicon = lexicon_for(options)
    passages = passages_in(text_lines(text), lexicon, section)
    own = (_claim(passage, lexicon) for passage in passages if passage.section not in ("skipped", "background"))
    return _causes(passages, own, lexicon)


def causes_in(account: Account) -> dict[str, Any]:
    """The same, of a text that has been read already."""
    return _causes(account.passages, (Claim(s.passage, s.scan) for s in account.told), account.lexicon)


def _claim(passage: Passage, lexicon: Lexicon) -> Claim:
    return Claim(passage, lexicon.prose.scan(fold_prose(simplified(passage.text))))


def _causes(passages: list[Passage], own: Iterable[Claim], lexicon: Lexicon) -> dict[str, Any]:
    """`own` are the sentences that tell of this accident. They give the factors if there is no chapter of findings."""

    def claims(section: str) -> list[Claim]:
        within = [passage for passage in passages if passage.section == section and not passage.label]
        return [_claim(passage, lexicon) for passage in [p for p in within if p.in_chapter] or within]

    concluded, advised = claims("cause"), claims("recommendations")
    told = [c for c in own if c.passage.section not in ("cause", "recommendations", "lessons") and not c.passage.label]
    verdicts = [claim for claim in told if claim.cues("verdict")]
    has_chapter = any(claim.passage.in_chapter for claim in concluded)
    findings = _findings(concluded) if concluded else _led_by(verdicts, told)
    asides = [claim for claim in told + concluded if claim.cues("investigators recommend")]
    fields = {
        "factors": factors_in(concluded + (verdicts if has_chapter else told), concluded + told, lexicon),
        "findings": _quoted(findings),
        "recommendations": _quoted(_recommendations(advised) if advised else _led_by(asides, told + concluded)),
    }
    return {name: items for name, items in fields.items() if items}


def _quoted(items: Iterable[list[Claim]]) -> list[Quotation]:
    quotations = (quotation_of([claim.passage for claim in item]) for item in items if item)
    distinct = {each.quote: each for each in quotations if len(each.quote.encode()) >= _SHORTEST_ITEM}
    return list(distinct.values())[:MOST_ITEMS]


def _paragraphs(claims: list[Claim]) -> list[list[Claim]]:
    return [list(group) for _, group in groupby(claims, lambda claim: claim.passage.paragraph)]


def _introduces(claim: Claim) -> bool:
    return claim.passage.text.endswith((":", "："))


def _led_by(leads: list[Claim], claims: list[Claim]) -> Iterator[list[Claim]]:
    """Each of some sentences; or, if it ends in a colon, each entry of the list that follows."""
    paragraphs = _paragraphs(claims)
    places = {paragraph[-1].passage.number: place for place, paragraph in enumerate(paragraphs)}
    for lead in leads[:MOST_ITEMS]:
        if not _introduces(lead):
            yield [lead]
            continue
        for entry in paragraphs[places.get(lead.passage.number, len(paragraphs)) + 1 :][:MOST_ITEMS]:
            if not (entry[0].passage.depth or entry[0].passage.text[0].islower()):
                break
            yield entry


def _items(claims: list[Claim]) -> list[list[Claim]]:
    """Each numbered paragraph with those that go on from it, and each paragraph where none is numbered."""
    items: list[list[Claim]] = []
    for paragraph in _paragraphs(claims):
        first, opened = paragraph[0].passage, items[-1][0].passage if items else None
        follows = opened and items[-1][-1].passage.number + 1 == first.number
        # What follows an English bullet unmarked is no part of it.
        explains = opened and opened.depth and (opened.depth < LISTED or has_chinese(first.text)) and not first.depth
        ends_sentence = opened and 0 < opened.depth < first.depth and first.text[0].islower()
        if follows and (explains or ends_sentence):
            items[-1] += paragraph
        else:
            items.append(paragraph)
    return items


def _heads(item: list[Claim], following: list[Claim]) -> bool:
    """Whether an item only names those under it, such as a ship or a recommendation's recipient."""
    first = item[0].passage
    is_sentence = len(item) > 1 or first.text[-1] in ".;。；"
    return not is_sentence and any(claim.passage.depth > first.depth for claim in following[:1])


def _findings(claims: list[Claim]) -> Iterator[list[Claim]]:
    items = _items(claims)
    for item, following in zip(items, [*items[1:], []], strict=True):
        if not (_is_preamble(item) or _heads(item, following) or (len(item) == 1 and _introduces(item[0]))):
            yield _unsigned(item)


def _is_preamble(item: list[Claim]) -> bool:
    first = item[0]
    if first.passage.depth and len(item) > 1:
        return False
    return bool(first.cues("preamble") and not first.cues("verdict"))


def _recommendations(claims: list[Claim]) -> Iterator[list[Claim]]:
    """Where some English sentences recommend in so many words, the rest are background; otherwise each item is one."""
    if not has_chinese(claims[0].passage.text) and any(claim.cues("recommends") for claim in claims):
        yield from _recommended(_paragraphs(claims))
        return
    items, recipient = _items(claims), list[Claim]()
    for item, following in zip(items, [*items[1:], []], strict=True):
        if _heads(item, following) or _introduces(item[-1]):
            recipient = [] if item[-1].cues("preamble") else item[-1:]
        elif not any(claim.cues("about advice") for claim in item):
            under = recipient and (item[0].passage.depth > recipient[0].passage.depth or not recipient[0].passage.depth)
            yield (recipient if under else []) + _unsigned(item)


def _unsigned(item: list[Claim]) -> list[Claim]:
    """Without the office and the date that close a Chinese report, which are no sentences."""
    if not has_chinese(item[0].passage.text):
        return item
    ends = [place for place, claim in enumerate(item, 1) if claim.passage.text[-1] in "。；;" or claim.passage.depth]
    return item[: max(ends, default=0)]


def _is_referenced(item: list[Claim]) -> bool:
    """Whether it ends in a number of its own, such as (012/03)."""
    return bool(_REFERENCE.search(item[-1].passage.text))


def _recommended(paragraphs: list[list[Claim]]) -> list[list[Claim]]:
    """From each sentence that recommends to its paragraph's end, with the list that it opens and without replies."""
    found: list[list[Claim]] = []
    lead: list[Claim] = []
    reply: Passage | None = None
    for paragraph in paragraphs:
        first = paragraph[0].passage
        said = list(takewhile(lambda claim: not claim.cues("reply"), paragraph))
        advice = list(dropwhile(lambda claim: not claim.cues("recommends"), said))
        if reply and 0 < first.depth <= (reply.depth or LISTED - 1):
            reply = None
        if advice and not reply:
            lead = advice if _introduces(advice[-1]) else []
            found.append(list(advice))
        elif lead and said and (found[-1] == lead or (first.text[0].islower() and not _is_referenced(found[-1]))):
            found[-1] += said
        elif lead and said and (first.depth >= LISTED or first.depth > lead[0].passage.depth):
            found.append(lead + said)
        else:
            lead = []
        reply = reply or (first if len(said) < len(paragraph) else None)
    return found
