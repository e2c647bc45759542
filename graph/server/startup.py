"""Bringing Neo4j up from any state: never run, stopped, or killed half-way. The caller holds the home's lock."""

import os
import secrets
import shutil
import time
from pathlib import Path

from casegraph.graph.errors import DatabaseError
from casegraph.graph.server.browser import furnish
from casegraph.graph.server.config import configure
from casegraph.graph.server.disk import mend_transaction_logs
from casegraph.graph.server.jars import jar_folder, listed_jars, neo4j_version
from casegraph.graph.server.layout import Layout, write_private
from casegraph.graph.server.logs import log_says, quote_cause
from casegraph.graph.server.notices import say
from casegraph.graph.server.ports import choose_ports
from casegraph.graph.server.process import ServerProcess, run_admin_tool, running_servers, spawn
from casegraph.graph.settings import Settings

START_SECONDS = 300
PORT_ATTEMPTS = 3


def launch(layout: Layout, settings: Settings) -> ServerProcess:
    """Start a server, and return it once it listens."""
    choose_ports(settings.bolt_port, settings.http_port, set())  # A taken port need not wait for the download.
    jars = _provide_jars(settings)
    browser = _provide_browser(layout, jars)
    say(f"Starting Neo4j {neo4j_version()} in {layout.home}...")
    _prepare_data(layout, jars)
    mend_transaction_logs(layout.data)
    for _ in range(PORT_ATTEMPTS):  # Another program may take a port before Neo4j opens it.
        claimed = {port for server in running_servers() for port in server.ports}
        ports = choose_ports(settings.bolt_port, settings.http_port, claimed)
        options = configure(layout.config, layout.extra_settings, ports)
        server = spawn(layout.folder, jars, options, ports, browser, layout.log)
        if comes_up(server, layout):
            return server
        if not log_says(layout.log, "BindException|[Aa]ddress .*already in use"):
            break
    raise _start_failure(layout)


def comes_up(server: ServerProcess, layout: Layout) -> bool:
    """Wait until the server listens or dies. Only its log can tell: what answers on the port may be another program."""
    deadline = time.monotonic() + START_SECONDS
    while server.is_alive():
        if log_says(layout.log, r"INFO +Started\."):
            return True
        if time.monotonic() > deadline:
            raise DatabaseError(
                f"Neo4j is still starting after {START_SECONDS} seconds. Repeat the command to wait longer, "
                f"or end it with `casegraph server stop`. Its log is {layout.log}."
            )
        time.sleep(0.05)
    return False


def _start_failure(layout: Layout) -> DatabaseError:
    return DatabaseError(
        f"Neo4j did not start. {quote_cause(layout.log)}\n"
        f"Put that right and repeat the command. Your own Neo4j settings are in {layout.extra_settings}."
    )


def _provide_jars(settings: Settings) -> Path:
    folder = jar_folder(settings.cache)
    if os.pathsep in str(folder):
        raise DatabaseError(f"Java cannot run from a path with {os.pathsep!r} in it, as {folder}. Set CASEGRAPH_CACHE.")
    if wanted := [jar for jar in listed_jars() if not jar.is_intact_in(folder)]:
        from casegraph.graph.server.download import download

        download(wanted, folder, settings.maven_mirror)
    return folder


def _provide_browser(layout: Layout, jars: Path) -> bool:
    jar = next(jar for jar in listed_jars() if jar.is_browser)
    if downloaded := jar.is_intact_in(jars):
        furnish(layout.site, jars / jar.name)
    return downloaded


def _prepare_data(layout: Layout, jars: Path) -> None:
    if layout.first_start.exists() and (layout.data / "databases").exists():
        # Neo4j cannot always recover a store that it was killed while creating. No command has used this one.
        aside = layout.data.rename(layout.folder / f"data-unfinished-{time.time_ns()}")
        say(f"The first start was interrupted, so it begins again. What it left is in {aside}.")
    if not (layout.data / "databases").exists():
        layout.first_start.touch()
    if layout.first_start.exists() or not layout.password.exists():
        _set_password(layout, jars)


def _set_password(layout: Layout, jars: Path) -> None:
    """Neo4j takes an initial password only as it creates the system database, which holds accounts and no cases."""
    if not layout.first_start.exists():
        say(f"{layout.password} is missing, so Neo4j's accounts are reset with a new password. The cases are kept.")
    for accounts in ("databases/system", "transactions/system", "dbms"):
        if (layout.data / accounts).exists():
            shutil.rmtree(layout.data / accounts)
    pending = layout.password.with_suffix(".new")
    if not pending.exists():  # Otherwise a killed command's admin tool may still be setting it.
        write_private(pending, secrets.token_hex(16) + "\n")
    layout.config.unlink(missing_ok=True)  # It may hold a mistake that the user has since put right.
    # The tool reads "@name" from that file. Anyone can read a command line.
    if not run_admin_tool(layout.folder, jars, ["dbms", "set-initial-password", f"@{pending.name}"], layout.log):
        raise _start_failure(layout)
    pending.replace(layout.password)
