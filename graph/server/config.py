"""Neo4j's settings: ours, sized to the machine, with the user's own on top."""

import re
from contextlib import suppress
from pathlib import Path

import psutil

from casegraph.graph.errors import DatabaseError
from casegraph.graph.server.ports import LOOPBACK, Ports

MEBIBYTE = 1 << 20
HEAP = "server.memory.heap.max_size"
INITIAL_HEAP = "server.memory.heap.initial_size"
JAVA_OPTION = "server.jvm.additional"
# Beside G1, a load takes less processor time and memory. A small young generation is reused while it is still warm.
_COLLECTOR = ("-XX:+UseParallelGC", "-XX:NewRatio=7")

# These keep the server private, and its data where we look for it.
RESERVED = (
    "server.default_",
    "server.bolt.enabled",
    "server.bolt.tls_level",
    "server.bolt.listen_address",
    "server.http.enabled",
    "server.http.listen_address",
    "server.https.",
    "server.directories.data",
    "server.directories.transaction",
    "dbms.security.auth_enabled",
    "initial.dbms.default_database",
)

EXTRA_TEMPLATE = """\
# Your own Neo4j settings, one name=value a line. They apply at the next start: run `casegraph server stop`.
# server.memory.heap.max_size=4g
# server.memory.pagecache.size=4g
"""


def configure(config_file: Path, extra_file: Path, ports: Ports) -> list[str]:
    """Write Neo4j's configuration, and return the options for Java, which Neo4j cannot apply to itself."""
    extra = _read_extra(extra_file)
    settings = _private_server(ports) | memory_settings(usable_memory()) | dict(extra)
    lines = [f"{name}={value}\n" for name, value in settings.items() if name != JAVA_OPTION]
    config_file.parent.mkdir(exist_ok=True)
    config_file.write_text(
        f"# Rewritten at every start. Put your own settings in {extra_file.name}.\n{''.join(lines)}", encoding="utf-8"
    )
    own = [value for name, value in extra if name == JAVA_OPTION]
    return [
        f"-Xmx{settings[HEAP]}",
        *([f"-Xms{settings[INITIAL_HEAP]}"] if INITIAL_HEAP in settings else []),
        *([] if any(re.fullmatch(r"-XX:\+Use\w+GC", option) for option in own) else _COLLECTOR),
        "-XX:+ExitOnOutOfMemoryError",
        *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")),
        *own,
    ]


def _private_server(ports: Ports) -> dict[str, str]:
    bolt, http = f"{LOOPBACK}:{ports.bolt}", f"{LOOPBACK}:{ports.http}"
    return {
        "server.default_listen_address": LOOPBACK,
        "server.default_advertised_address": LOOPBACK,
        "server.bolt.enabled": "true",
        "server.bolt.listen_address": bolt,
        "server.bolt.advertised_address": bolt,
        "server.http.enabled": "true",
        "server.http.listen_address": http,
        "server.http.advertised_address": http,
        "dbms.security.auth_enabled": "true",
        "dbms.security.http_static_content_security_policy_header": (
            "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; font-src 'self' data:; "
            "base-uri 'none'; object-src 'none'; frame-ancestors 'none'; "
            f"connect-src 'self' ws://{bolt} http://{bolt} ws://localhost:{ports.bolt} http://{http}"
        ),
        "browser.remote_content_hostname_whitelist": LOOPBACK,
        "browser.post_connect_cmd": f"play http://{http}/browser/casegraph.html",
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        # Unless this is set, LOAD CSV reads any file that the user can.
        "server.directories.import": "import",
        # Or every stop idles for ten seconds, after the connections are already closed.
        "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
        "db.tx_log.preallocate": "false",
        "db.tx_log.rotation.retention_policy": "256M size",
    }


def memory_settings(memory: int) -> dict[str, str]:
    """A quarter each for the heap and the page cache, leaving half for retrieval. Both are taken only as needed."""
    quarter = memory // 4 // MEBIBYTE
    return {HEAP: f"{min(max(quarter, 512), 8192)}m", "server.memory.pagecache.size": f"{min(max(quarter, 64), 4096)}m"}


def usable_memory(system: Path = Path("/")) -> int:
    """The machine's RAM in bytes, or less where a Linux control group (a container) sets a limit."""
    limits = [psutil.virtual_memory().total]
    groups = [Path()]
    with suppress(OSError):
        for line in (system / "proc/self/cgroup").read_text(encoding="utf-8").splitlines():
            group = Path(line.split(":", 2)[-1].lstrip("/"))
            groups += [group, *group.parents]
    for group in groups:
        for limit in (group / "memory.max", "memory" / group / "memory.limit_in_bytes"):
            with suppress(OSError, ValueError):
                limits.append(int((system / "sys/fs/cgroup" / limit).read_bytes()))
    return min(limits)


def _read_extra(file: Path) -> list[tuple[str, str]]:
    if not file.exists():
        file.write_text(EXTRA_TEMPLATE, encoding="utf-8")
    try:
        lines = file.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise DatabaseError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    settings = []
    for number, line in enumerate(lines, start=1):
        name, equals, value = (part.strip() for part in line.partition("="))
        if name.startswith("#") or not line.strip():
            continue
        if not (name and equals):
            raise DatabaseError(f"{file}, line {number}: write a setting as name=value.")
        if name.startswith(RESERVED):
            raise DatabaseError(
                f"{file}, line {number}: casegraph sets {name} itself, so remove the line. CASEGRAPH_BOLT_PORT, "
                "CASEGRAPH_HTTP_PORT and CASEGRAPH_HOME choose the ports and the folder; NEO4J_URI, another server."
            )
        settings.append((name, value))
    return settings
