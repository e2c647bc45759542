from pathlib import Path

import pytest
import yaml

from casegraph.graph.errors import DatabaseError, UsageError
from casegraph.graph.model.severity import Thresholds
from casegraph.graph.server import neo4j_version
from casegraph.graph.server.config import configure, memory_settings, usable_memory
from casegraph.graph.server.ports import USUAL, Ports, choose_ports
from casegraph.graph.settings import Settings

GIB = 1 << 30


def test_settings_come_from_the_environment(monkeypatch):
    monkeypatch.setenv("CASEGRAPH_HOME", "~/cases")
    monkeypatch.setenv("CASEGRAPH_MAJOR_LEAKAGE_TONNES", "7.5")
    monkeypatch.setenv("NEO4J_URI", "")
    monkeypatch.setenv("NEO4J_PASSWORD", " opensesame")
    settings = Settings.from_environment()

    assert settings.home == settings.demo_home.parent == Path.home() / "cases"
    assert settings.thresholds == Thresholds(major_leakage_tonnes=7.5)
    assert settings.neo4j_uri is None
    assert settings.neo4j_password.get_secret_value() == " opensesame"
    assert "opensesame" not in repr(settings)


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("CASEGRAPH_HOME", __file__),
        ("CASEGRAPH_BOLT_PORT", "70000"),
        ("CASEGRAPH_HTTP_PORT", "9000"),
        ("CASEGRAPH_MAVEN_MIRROR", "me:opensesame@mirror"),
        ("CASEGRAPH_MAJOR_DEAD_OR_MISSING", "three"),
        ("CASEGRAPH_MAJOR_SERIOUS_INJURIES", "0"),
        ("CASEGRAPH_MAJOR_LEAKAGE_TONNES", "nan"),
    ],
)
def test_a_bad_variable_is_named(monkeypatch, variable, value):
    monkeypatch.setenv("CASEGRAPH_BOLT_PORT", "9000")
    monkeypatch.setenv(variable, value)
    with pytest.raises(UsageError, match=variable) as caught:
        Settings.from_environment()
    assert "opensesame" not in str(caught.value)


def test_the_usual_ports_give_way_when_taken_or_claimed(monkeypatch, taken_port, closed_port):
    monkeypatch.setattr("casegraph.graph.server.ports.USUAL", Ports(taken_port, closed_port))
    ports = choose_ports(None, None, claimed={closed_port})
    assert len({*ports, taken_port, closed_port}) == 4

    monkeypatch.setattr("casegraph.graph.server.ports.USUAL", ports)
    assert choose_ports(None, None, claimed=set()) == ports


@pytest.mark.parametrize(
    ("memory", "heap", "page_cache"), [(1, "512m", "256m"), (8, "2048m", "2048m"), (512, "8192m", "4096m")]
)
def test_memory_is_a_bounded_share_of_ram(memory, heap, page_cache):
    assert list(memory_settings(memory * GIB).values()) == [heap, page_cache]


@pytest.mark.parametrize("limit_file", ["memory.max", "pod/memory.max", "memory/pod/app/memory.limit_in_bytes"])
def test_a_containers_limit_counts(tmp_path, limit_file):
    files = {
        "proc/self/cgroup": "0::/pod/app\n",
        "sys/fs/cgroup/pod/app/memory.max": "max\n",
        f"sys/fs/cgroup/{limit_file}": f"{GIB}\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert usable_memory(tmp_path) == GIB


def test_the_users_settings_win_and_reach_java(tmp_path):
    extra = tmp_path / "extra.conf"
    lines = ["# mine", "server.memory.heap.max_size = 3g", "server.jvm.additional=-Da=1", "server.jvm.additional=-Db=2"]
    extra.write_text("\r\n".join(lines), encoding="utf-8-sig")

    assert {"-Xmx3g", "-Da=1", "-Db=2"} <= set(configure(tmp_path / "neo4j.conf", extra, USUAL))
    assert (tmp_path / "neo4j.conf").read_text().count("heap.max_size") == 1


@pytest.mark.parametrize("line", ["dbms.security.auth_enabled=false", "server.default_listen_address=::", "more heap"])
def test_a_reserved_or_malformed_setting_is_refused(tmp_path, line):
    (tmp_path / "extra.conf").write_text(f"\n{line}\n")
    with pytest.raises(DatabaseError, match=r"extra\.conf, line 2"):
        configure(tmp_path / "neo4j.conf", tmp_path / "extra.conf", USUAL)


def test_docker_runs_the_same_version_on_loopback_with_a_required_password():
    compose = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())
    neo4j = compose["services"]["neo4j"]

    assert neo4j["image"] == f"neo4j:{neo4j_version()}-community"
    assert neo4j["ports"] == ["127.0.0.1:7474:7474", "127.0.0.1:7687:7687"]
    assert neo4j["volumes"] == [f"{volume}:/data" for volume in compose["volumes"]]
    assert "${NEO4J_PASSWORD:?" in neo4j["environment"]["NEO4J_AUTH"]
