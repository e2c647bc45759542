"""The Neo4j that casegraph runs for a home folder."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from casegraph.graph.errors import DatabaseError
from casegraph.graph.server.address import Address
from casegraph.graph.server.connection import open_driver
from casegraph.graph.server.layout import Layout, write_private
from casegraph.graph.server.notices import one_at_a_time, say
from casegraph.graph.server.ports import LOOPBACK
from casegraph.graph.server.process import ServerProcess, recognise, running_servers
from casegraph.graph.settings import Settings

STOP_SECONDS = 120


class ManagedServer:
    """`settings` give the cache, mirror and ports; by default they come from the environment."""

    def __init__(self, home: Path, settings: Settings | None = None) -> None:
        self.layout = Layout(home)
        self._settings = settings

    def start(self) -> Address:
        """Download and start Neo4j as far as needed, and leave it running."""
        with self._file_errors_explained():
            if server := self._ready():
                return self._address(server)
            self.layout.create()
            with self._locked():
                return self._address(self._ready() or self._bring_up())

    def stop(self) -> bool:
        """Whether there was a server to stop. The data stays."""
        with self._file_errors_explained():
            if not self.layout.folder.is_dir():
                return False
            with self._locked():
                server = self._find()
                self.layout.ready_pid.unlink(missing_ok=True)
                if server:
                    server.end(STOP_SECONDS)
                return server is not None

    def status(self) -> Address | None:
        """The address of the server, if it is running or starting."""
        with self._file_errors_explained():
            server = self._find()
            return self._address(server) if server else None

    def _bring_up(self) -> ServerProcess:
        from casegraph.graph.server.startup import comes_up, launch

        self.layout.ready_pid.unlink(missing_ok=True)
        if server := self._find():
            say("Waiting for Neo4j, which an earlier command started...")
        if not (server and comes_up(server, self.layout)):
            server = launch(self.layout, self._settings or Settings.from_environment())
        address = self._address(server)
        open_driver(address).close()
        self.layout.first_start.unlink(missing_ok=True)
        write_private(self.layout.ready_pid, str(server.process.pid))
        say(f"Neo4j is running at {address.uri}, and stays running until you stop it.")
        return server

    def _ready(self) -> ServerProcess | None:
        """The quick look that every command takes."""
        try:
            server = recognise(int(self.layout.ready_pid.read_bytes()))
        except (FileNotFoundError, ValueError):
            return None
        return server if server and self._is_ours(server) else None

    def _find(self) -> ServerProcess | None:
        return self._ready() or next(filter(self._is_ours, running_servers()), None)

    def _is_ours(self, server: ServerProcess) -> bool:
        try:
            return server.folder.samefile(self.layout.folder)
        except OSError:
            return False

    def _address(self, server: ServerProcess) -> Address:
        try:
            password = self.layout.password.read_text(encoding="utf-8-sig", errors="replace").strip("\r\n")
        except FileNotFoundError:
            raise DatabaseError(
                f"Neo4j is running, but its password file {self.layout.password} is gone. "
                "Run `casegraph server stop`: the next start sets a new password and keeps the cases."
            ) from None
        return Address(
            uri=f"bolt://{LOOPBACK}:{server.ports.bolt}",
            username="neo4j",
            password=password,
            database="neo4j",
            browser_url=f"http://{LOOPBACK}:{server.ports.http}/browser/" if server.has_browser else None,
            password_file=self.layout.password,
            pid=server.process.pid,
        )

    def _locked(self) -> AbstractContextManager[None]:
        return one_at_a_time(self.layout.lock, "starting or stopping Neo4j")

    @contextmanager
    def _file_errors_explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise DatabaseError(
                f"Neo4j cannot use {error.filename or 'its files'}: {error.strerror or error}. "
                "CASEGRAPH_HOME and CASEGRAPH_CACHE must be folders that you can write to, with free space."
            ) from error
