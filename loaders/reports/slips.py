"""The word that a typing slip stands for."""

import re
from functools import cache, lru_cache

from casegraph.loaders.reports.lexicon import Lexicon

_ENDINGS = ("", "e", "ed", "es", "s", "ing", "ion", "y", "ies", "al")


@lru_cache(maxsize=10_000)
def meant_by(word: str, lexicon: Lexicon) -> str | None:
    """The lexicon's word of which this is a slip. No word of English is a slip: "singing" is not "sinking"."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    likely = lexicon.words("often_mistyped")

    def may_be(known: str, slips: float) -> bool:
        """A short word is a slip away from many, so it must keep its letters; a likely word needs less to go on."""
        size = len(word) + (known in likely)
        alike = known[0] == word[0] and abs(len(known) - len(word)) < 2
        if len(known) < 4 and known not in likely:  # Such as "ctv", of which "cctv" is no slip.
            return False
        return alike and (size > 8 if slips > 1 else len(word) > 4 or (size > 3 and set(word) <= set(known)))

    near = process.extract(word, _known_words(lexicon), scorer=OSA.distance, score_cutoff=2, limit=None)
    candidates = {known: slips for known, slips, _ in near if may_be(known, slips)}
    if not candidates or word in candidates or word in (english := _english()):
        return None

    def unlikeliness(known: str) -> tuple[object, ...]:
        """Letters are more often swapped or left out than added or changed."""
        kind = (sorted(known) != sorted(word), len(known) <= len(word))
        return candidates[known], *kind, known not in likely, -english.get(known, 0), known

    best = min(
        (known for known in candidates if known in english or known in lexicon.spellings),
        key=unlikeliness,
        default=None,
    )
    if best and candidates[best] > 1:
        # Two slips are too many if one makes a word, or if it is a rare form: "fendering" is not "foundering".
        nearer = process.extractOne(word, list(english), scorer=OSA.distance, score_cutoff=1)
        return None if nearer or re.sub("(?:ing|ed|er|s)$", "", word) in english else best
    return best


@cache
def _english() -> dict[str, int]:
    """How common each word is. It is slow to load, so it is asked last."""
    from spellchecker import SpellChecker

    return SpellChecker().word_frequency.dictionary


@lru_cache(maxsize=1)
def _known_words(lexicon: Lexicon) -> list[str]:
    stems = [word[:-1] for word in lexicon.spellings if word.endswith("*")]
    return sorted({*filter(str.isalpha, lexicon.spellings), *(stem + ending for stem in stems for ending in _ENDINGS)})
