"""A case base in Neo4j: `Base`, and the records and errors that its methods give. Interfaces need nothing below it."""

from casegraph.base.facade import Base, connect, restore_backup
from casegraph.base.naming import Resolved
from casegraph.base.search import Found, Listing, Search
from casegraph.graph.store.backup.saving import BackupReport
from casegraph.graph.store.cases.finding import NotFoundError
from casegraph.graph.store.history.loading import LoadReport
from casegraph.graph.store.history.retaining import Retention
from casegraph.graph.store.history.revising import ChangedMeanwhileError
from casegraph.graph.store.history.undoing import Entry, PastOperation, UndoReport
from casegraph.graph.store.history.versions import new_id
from casegraph.graph.store.rows import Rows, cell_text
from casegraph.graph.store.runs.listing import RunDetails, RunSummary
from casegraph.graph.store.runs.pruning import PruneReport
from casegraph.graph.store.runs.reading import Run

__all__ = [
    "BackupReport",
    "Base",
    "ChangedMeanwhileError",
    "Entry",
    "Found",
    "Listing",
    "LoadReport",
    "NotFoundError",
    "PastOperation",
    "PruneReport",
    "Resolved",
    "Retention",
    "Rows",
    "Run",
    "RunDetails",
    "RunSummary",
    "Search",
    "UndoReport",
    "cell_text",
    "connect",
    "new_id",
    "restore_backup",
]
