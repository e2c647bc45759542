"""Connecting to a server, with errors that name the remedy."""

import logging
import re
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from casegraph.graph.errors import DatabaseError
from casegraph.graph.server.address import Address
from casegraph.graph.server.disk import met_a_full_disk
from casegraph.graph.server.logs import quote_cause

if TYPE_CHECKING:
    import neo4j

CONNECT_SECONDS = 5
SCHEMES = ("bolt", "bolt+s", "bolt+ssc", "neo4j", "neo4j+s", "neo4j+ssc")

# Without a handler, Python would print the driver's log on top of our own explanation.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


def open_driver(address: Address) -> "neo4j.Driver":
    """A driver that has signed in and read from the database. The caller closes it."""
    import neo4j
    from neo4j.exceptions import DriverError, Neo4jError

    try:
        driver = neo4j.GraphDatabase.driver(
            address.uri,
            auth=(address.username, address.password) if address.password else None,
            connection_timeout=CONNECT_SECONDS,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )
    except (DriverError, ValueError):
        raise _malformed_uri() from None
    try:
        # A session's own query, unlike a transaction function, is not retried for half a minute.
        with driver.session(
            database=address.database,
            default_access_mode=neo4j.READ_ACCESS,
            connection_acquisition_timeout=2 * CONNECT_SECONDS,
        ) as session:
            agent = session.run("RETURN 1").consume().server.agent
    except (DriverError, Neo4jError, OSError, ValueError) as error:
        driver.close()
        raise DatabaseError(_explain(error, address)) from None
    if is_too_old(agent):
        driver.close()
        raise DatabaseError(
            f"The server at {address.uri} is {agent}, and casegraph needs 5.26 or later. "
            "Upgrade it, or unset NEO4J_URI to use the managed server."
        )
    return driver


def is_too_old(agent: str) -> bool:
    """Whether a server that calls itself this, as in "Neo4j/5.20.0", lacks the Cypher that the queries use."""
    version = re.match(r"Neo4j/(\d+)\.(\d+)", agent)
    return version is not None and (int(version[1]), int(version[2])) < (5, 26)


def checked_uri(uri: str) -> str:
    """A URI that is safe to print. One that is not is never quoted, as any part of it may be a password."""
    if "@" in uri:
        raise DatabaseError(
            "NEO4J_URI must not hold a user name or password. Put them in NEO4J_USERNAME and NEO4J_PASSWORD."
        )
    try:
        parts = urlsplit(uri)
        well_formed = parts.scheme in SCHEMES and parts.hostname and parts.port != 0
    except ValueError:
        raise _malformed_uri() from None
    if not well_formed or parts.path.strip("/") or parts.query or parts.fragment:
        raise _malformed_uri()
    return f"{parts.scheme}://{parts.netloc}"


def _malformed_uri() -> DatabaseError:
    return DatabaseError(
        "NEO4J_URI is not a Neo4j address. Write it like bolt://localhost:7687 or neo4j+s://HOST, with nothing after "
        "the port (NEO4J_DATABASE names the database), or unset it to use the managed server."
    )


def _explain(error: Exception, address: Address) -> str:
    code = str(getattr(error, "code", "")).rpartition(".")[2]
    server = f"Neo4j at {address.uri}"
    if code in ("Unauthorized", "AuthenticationRateLimit"):
        return _explain_refusal(address)
    if code == "CredentialsExpired":
        return f"{server} wants a new password for {address.username}. Set one in its Browser and in NEO4J_PASSWORD."
    cause = " ".join(str(getattr(error, "message", None) or error).split())
    if address.password_file:
        if met_a_full_disk(log := address.password_file.parent / "logs" / "debug.log"):
            cause = f"the disk that holds {address.password_file.parent} filled up. Free some space there."
        elif code == "DatabaseUnavailable":
            cause = f"its database did not open. {quote_cause(log)}"
        return f"The managed {server} cannot be used: {cause}\nRun `casegraph server stop` and repeat the command."
    if code == "DatabaseNotFound":
        wanted = f"database named {address.database}" if address.database else f"home database for {address.username}"
        return (
            f"{server} has no {wanted}. "
            "Set NEO4J_DATABASE to one that SHOW DATABASES lists; Neo4j Community has only neo4j."
        )
    if code:
        return f"{server} refused a query: {cause}\nCheck NEO4J_DATABASE and the rights of NEO4J_USERNAME."
    return (
        f"{server} cannot be reached: {cause}\nStart that server, check the host, Bolt port and scheme in NEO4J_URI, "
        "or unset NEO4J_URI to use the managed server."
    )


def _explain_refusal(address: Address) -> str:
    if address.password_file:
        return (
            f"The managed Neo4j refused the password in {address.password_file}. If you changed the password in "
            "Browser, write the new one in that file. If it is lost, delete the file and run `casegraph server stop`: "
            "the next start sets a new password and keeps the cases."
        )
    if not address.password:
        return f"Neo4j at {address.uri} needs a password. Set NEO4J_PASSWORD."
    return (
        f"Neo4j at {address.uri} refused the password for user {address.username}. Check NEO4J_USERNAME and "
        "NEO4J_PASSWORD. After three wrong attempts, Neo4j refuses even the right one for some seconds."
    )
