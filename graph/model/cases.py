"""A list of cases, with what was learned while reading them."""

from collections.abc import Iterable, Sequence

from casegraph.graph.errors import Problem
from casegraph.graph.model.case import Case
from casegraph.graph.support.display import Displayed
from casegraph.graph.vocabulary import Vocabulary


class Cases(Displayed, list[Case]):
    def __init__(
        self, cases: Iterable[Case] = (), vocabulary: Vocabulary | None = None, notices: Sequence[Problem] = ()
    ) -> None:
        super().__init__(cases)
        self.vocabulary = vocabulary
        """What the files add to the vocabulary. Loading or indexing the cases takes it along."""
        self.notices = list(notices)
        """Rows that were left out, near misses of known names, and the like."""
