"""A case base in Neo4j: `Base`, and the records and errors that its methods give. Interfaces need nothing below it."""

from casegraph.base.facade import Base as Base
from casegraph.base.facade import connect as connect
from casegraph.base.facade import restore_backup as restore_backup
from casegraph.base.naming import Resolved as Resolved
from casegraph.base.search import Found as Found
from casegraph.base.search import Listing as Listing
from casegraph.base.search import Search as Search
from casegraph.base.track_record import TrackRecord as TrackRecord
from casegraph.graph.errors import NotFoundError as NotFoundError
from casegraph.graph.store.backup.saving import BackupReport as BackupReport
from casegraph.graph.store.history.changes import CaseChange as CaseChange
from casegraph.graph.store.history.changes import Deletion as Deletion
from casegraph.graph.store.history.loading import LoadReport as LoadReport
from casegraph.graph.store.history.retaining import Retention as Retention
from casegraph.graph.store.history.revising import ChangedMeanwhileError as ChangedMeanwhileError
from casegraph.graph.store.history.undoing import Entry as Entry
from casegraph.graph.store.history.undoing import PastOperation as PastOperation
from casegraph.graph.store.history.undoing import UndoReport as UndoReport
from casegraph.graph.store.history.versions import UNDID as UNDID
from casegraph.graph.store.history.versions import new_id as new_id
from casegraph.graph.store.rows import Rows as Rows
from casegraph.graph.store.rows import cell_text as cell_text
from casegraph.graph.store.runs.listing import RunDetails as RunDetails
from casegraph.graph.store.runs.listing import RunSummary as RunSummary
from casegraph.graph.store.runs.pruning import PruneReport as PruneReport
from casegraph.graph.store.runs.reading import Run as Run
