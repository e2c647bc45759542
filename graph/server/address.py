"""Where a Neo4j server is, and how to sign in to it."""

from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, urlencode

from casegraph.graph.errors import DatabaseError


@dataclass(frozen=True)
class Address:
    """`password_file` and `pid` are set for the managed server only. No `database` means the user's home one."""

    uri: str
    username: str
    password: str = field(repr=False)
    database: str | None = None
    browser_url: str | None = None
    password_file: Path | None = None
    pid: int | None = None


def browser_link(address: Address, query: str | None = None) -> str:
    """A link to Neo4j Browser with the sign-in form filled in but for the password, and the query in the editor."""
    if address.browser_url is None and address.password_file:
        raise DatabaseError(
            "Neo4j Browser could not be downloaded when the server started. "
            "To try again, run `casegraph server stop` and repeat the command."
        )
    if address.browser_url is None:
        raise DatabaseError(f"Neo4j at {address.uri} is not the managed server. Open its own Neo4j Browser.")
    parameters = {"dbms": address.uri.replace("://", f"://{address.username}@"), "db": address.database or ""}
    if query:
        # Browser decodes the link before it splits it at & and #. Cypher reads these escapes anywhere in a query.
        parameters |= {"cmd": "edit", "arg": query.replace("&", r"\u0026").replace("#", r"\u0023")}
    return f"{address.browser_url}?{urlencode(parameters, quote_via=quote)}"
