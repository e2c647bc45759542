"""Neo4j Browser itself, in Chromium."""

import base64
from urllib.parse import urlsplit

import pytest
from neo4j_fixture import managed_server
from playwright.sync_api import expect

import casegraph
from casegraph import Case
from casegraph.graph.model.case import ROLES

AWKWARD = 'Q" \\u0022 & #1; $limit 100% +船'
CASE = Case(
    id=AWKWARD,
    kind="accident",
    name="Alba",
    objects=[
        {"role": role, "name": name, "attributes": {"Quantity": 1}}
        for role, name in zip(ROLES, ("Damage", "Vessel", "Crew", "Sea"), strict=True)
    ],
    scenarios=[{"type": "Vessel Collision", "leads_to": ["Hull Flooding"]}, {"type": "Hull Flooding"}],
)
PATIENCE = 60_000


@pytest.fixture(scope="module")
def home(neo4j_address, tmp_path_factory):
    """The home of a managed server, as only that serves our files: the session's, unless it runs in Docker."""
    if neo4j_address.password_file:
        yield neo4j_address.password_file.parents[1]
    else:
        with managed_server(folder := tmp_path_factory.mktemp("browser")):
            yield folder


def test_sign_in_and_draw_a_case(base, home, chromium, cli, monkeypatch, tmp_path):
    monkeypatch.setenv("CASEGRAPH_HOME", str(home))
    with casegraph.connect() as managed:
        managed.load([CASE])
    opened, hosts = [], set()
    monkeypatch.setattr("webbrowser.open", opened.append)
    assert cli("browse", AWKWARD).out.split() == opened

    with chromium.new_context(viewport={"width": 1400, "height": 1000}) as context:
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.on("response", lambda response: hosts.add(urlsplit(response.url).hostname))
        page.goto(opened[0])
        page.get_by_test_id("password").fill(managed.address.password)
        page.get_by_test_id("connect").click()
        page.get_by_text("An accident has four layers").wait_for()

        page.get_by_test_id("editor-Run").click()
        nodes = page.locator("g.node")
        expect(nodes).to_have_count(1 + 2 + 4 + 4, timeout=PATIENCE)
        colours = {circle.get_attribute("fill") for circle in nodes.locator("circle.b-outline").all()}
        assert len(colours) == 7, "the case, its scenarios, four roles and the attributes"
        captions = "".join("".join(nodes.all_text_contents()).split())
        assert all(words in captions for words in ("confirmed", "HullFlooding", "Damage", "Quantity:1"))
        expect(page.locator("g.relationship", has_text="LEADS_TO")).to_have_count(1, timeout=PATIENCE)

        page.get_by_test_id("nextSlide").first.click()
        page.locator("a[data-populate]", has_text="follows").click()
        page.get_by_test_id("editor-Run").click()
        page.get_by_role("cell", name="Hull Flooding").first.wait_for()

        page.get_by_test_id("navigationFavorites").click()
        page.get_by_test_id("expandFolder-casegraph").click()
        favourite = page.get_by_test_id("scriptTitle-overview: How many cases each collection holds.")
        expect(favourite).to_have_count(1)

        # As for a Browser that we do not serve: without our favourites, and then with the files dropped on it.
        assert [cli("browse", "--save", tmp_path / "saved").status for _ in range(2)] == [0, 1]
        page.add_init_script(
            "['documents', 'folders', 'grass'].forEach(key => localStorage.removeItem('neo4j.' + key))"
        )
        page.reload()
        page.get_by_test_id("navigationFavorites").click()
        expect(page.get_by_test_id("expandFolder-casegraph")).to_have_count(0)
        for file in (tmp_path / "saved").iterdir():
            drop(page, file)
        page.get_by_test_id("expandFolder-casegraph").click()
        expect(favourite).to_have_count(1)
        for _ in range(100):
            if "node.Hazard" in page.evaluate("String(localStorage['neo4j.grass'])"):
                break
            page.wait_for_timeout(100)
        else:
            pytest.fail("the dropped style was not taken")
    assert hosts <= {"127.0.0.1", None}


def drop(page, file):
    transfer = page.evaluate_handle(
        """([name, content]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([Uint8Array.from(atob(content), byte => byte.charCodeAt(0))], name));
            return transfer;
        }""",
        [file.name, base64.b64encode(file.read_bytes()).decode()],
    )
    page.get_by_test_id("main").dispatch_event("drop", {"dataTransfer": transfer})
