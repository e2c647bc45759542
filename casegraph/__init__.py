"""Case-based reasoning for maritime accidents and typhoons."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from casegraph.notebooks import display_in_notebooks

if TYPE_CHECKING:
    from casegraph.base import Base as Base
    from casegraph.base import Search as Search
    from casegraph.base import connect as connect
    from casegraph.base import restore_backup as restore_backup
    from casegraph.cypher.catalogue import saved_queries as saved_queries
    from casegraph.files import read as read
    from casegraph.files import read_text as read_text
    from casegraph.graph.errors import CasegraphError as CasegraphError
    from casegraph.graph.errors import InputError as InputError
    from casegraph.graph.model.case import Case as Case
    from casegraph.graph.results.answers import Result as Result
    from casegraph.graph.vocabulary import Vocabulary as Vocabulary
    from casegraph.interchange.frames import to_frame as to_frame
    from casegraph.interchange.networks import to_networkx as to_networkx
    from casegraph.interchange.networks import write_graphml as write_graphml
    from casegraph.retrieval.retriever import Retriever as Retriever

# Each name is imported when first used, so that `casegraph --help` loads neither NumPy nor the driver.
_MODULES = {
    "base": ("Base", "Search", "connect", "restore_backup"),
    "cypher.catalogue": ("saved_queries",),
    "interchange.frames": ("to_frame",),
    "files": ("read", "read_text"),
    "graph.errors": ("CasegraphError", "InputError"),
    "graph.model.case": ("Case",),
    "graph.results.answers": ("Result",),
    "graph.vocabulary": ("Vocabulary",),
    "interchange.networks": ("to_networkx", "write_graphml"),
    "retrieval.retriever": ("Retriever",),
}

display_in_notebooks()

if not TYPE_CHECKING:
    # Without `to_frame`, or `import *` would need pandas.
    __all__ = [name for names in _MODULES.values() for name in names if name != "to_frame"]

    def __getattr__(name: str) -> Any:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"casegraph.{module}"), name)
        raise AttributeError(f"module 'casegraph' has no attribute {name!r}")
