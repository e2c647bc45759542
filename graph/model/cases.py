"""A list of cases, with what was learned while reading them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from casegraph.graph.errors import Problem
from casegraph.graph.model.case import Case
from casegraph.graph.support.display import Displayed
from casegraph.graph.vocabulary import Vocabulary


class Exported(NamedTuple):
    """What an export knows of a case beyond its facts, by which corrections stay corrections."""

    loaded: Case | None = None
    """From JSON Lines: the case as its source gave it, if any did."""
    digest: str = ""
    """From a spreadsheet: how the digest of the exported case starts."""
    titles: frozenset[str] = frozenset()
    """Its columns, as `header_key` gives them. To remove one is not to edit the cases."""
    basis: Case | None = None
    """The exported case, once the base has found it."""


class Cases(Displayed, list[Case]):
    def __init__(
        self,
        cases: Iterable[Case] = (),
        vocabulary: Vocabulary | None = None,
        notices: Sequence[Problem] = (),
        exported: Mapping[str, Exported] | None = None,
    ) -> None:
        super().__init__(cases)
        self.vocabulary = vocabulary
        """What the files add to the vocabulary. Loading or indexing the cases takes it along."""
        self.notices = list(notices)
        """Rows that were left out, near misses of known names, and the like."""
        self.exported = dict(exported or {})
        """By key, for the cases that come from an export. Loading takes it along."""
