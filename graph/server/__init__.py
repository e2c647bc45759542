"""The managed Neo4j, and connections to it or to any other."""

from casegraph.graph.server.address import Address, browser_link
from casegraph.graph.server.connection import open_driver
from casegraph.graph.server.jars import neo4j_version
from casegraph.graph.server.locating import locate
from casegraph.graph.server.managed import ManagedServer

__all__ = ["Address", "ManagedServer", "browser_link", "locate", "neo4j_version", "open_driver"]
