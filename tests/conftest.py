import os
from pathlib import Path

import pytest
from base_fixture import base, base_environment, cli, empty_database  # noqa: F401
from chromium_fixture import chromium  # noqa: F401
from neo4j_fixture import neo4j_address  # noqa: F401

from casegraph.graph.server import ManagedServer, config

SHARED = Path(__file__).resolve().parents[2] / "shared"
# A test's server ends before Java's optimising compiler would repay its work. Without that compiler, Java would also
# shrink its room for compiled code to less than Neo4j needs.
QUICK_JAVA = """
server.jvm.additional=-XX:TieredStopAtLevel=1
server.jvm.additional=-XX:ReservedCodeCacheSize=256m
"""


@pytest.fixture(scope="session")
def shared():
    """A folder of publishers' data beside the checkout. It cannot be redistributed, so it may be absent."""
    if not SHARED.is_dir():
        pytest.skip("the publishers' data is not here")
    return SHARED


@pytest.fixture(scope="session", autouse=True)
def away_from_the_users_base(tmp_path_factory):
    """Hide the user's settings, except where Neo4j's jars come from. Session-wide, to cover other fixtures too."""
    kept = ("CASEGRAPH_CACHE", "CASEGRAPH_MAVEN_MIRROR")
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("NEO4J_", "CASEGRAPH_")) and name not in kept:
                patch.delenv(name)
        home = tmp_path_factory.mktemp("home")
        patch.setenv("CASEGRAPH_HOME", str(home))
        patch.setattr(config, "EXTRA_TEMPLATE", config.EXTRA_TEMPLATE + QUICK_JAVA)
        yield
    for started_by_a_test in (home, home / "demo"):
        ManagedServer(started_by_a_test).stop()
