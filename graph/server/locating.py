"""Which server the settings mean."""

from pathlib import Path

from casegraph.graph.server.address import Address
from casegraph.graph.server.connection import checked_uri
from casegraph.graph.server.managed import ManagedServer
from casegraph.graph.settings import Settings


def locate(settings: Settings, home: str | Path | None = None) -> Address:
    """The server that NEO4J_URI names, or else the managed one, started. A given `home` means the managed one."""
    if home is not None or settings.neo4j_uri is None:
        return ManagedServer(settings.home if home is None else Path(home), settings).start()
    uri = checked_uri(settings.neo4j_uri.strip())
    password = settings.neo4j_password.get_secret_value() if settings.neo4j_password else ""
    return Address(uri, settings.neo4j_username, password, settings.neo4j_database)
