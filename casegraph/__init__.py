"""Case-based reasoning for maritime accidents and typhoons."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from casegraph.notebooks import display_in_notebooks

if TYPE_CHECKING:
    from casegraph.base import Base, Search, connect, restore_backup
    from casegraph.cypher.catalogue import saved_queries
    from casegraph.files import read, read_text
    from casegraph.graph.errors import CasegraphError, InputError
    from casegraph.graph.model.case import Case
    from casegraph.graph.results.answers import Result
    from casegraph.graph.vocabulary import Vocabulary
    from casegraph.interchange.frames import to_frame as to_frame  # Not in __all__, or `import *` would need pandas.
    from casegraph.interchange.networks import to_networkx, write_graphml
    from casegraph.retrieval.retriever import Retriever

__all__ = [
    "Base",
    "Case",
    "CasegraphError",
    "InputError",
    "Result",
    "Retriever",
    "Search",
    "Vocabulary",
    "connect",
    "read",
    "read_text",
    "restore_backup",
    "saved_queries",
    "to_networkx",
    "write_graphml",
]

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

    def __getattr__(name: str) -> Any:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"casegraph.{module}"), name)
        raise AttributeError(f"module 'casegraph' has no attribute {name!r}")
