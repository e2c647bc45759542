"""Downloads from a server on this machine. The incidents are invented."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from casegraph.graph.errors import CasegraphError
from casegraph.loaders import downloads

INCIDENTS = b"""\
id,open_date,name,location,lat,lon,threat,tags,commodity,max_ptl_release_gallons,description
1,2031-03-14,F/V Grey Heron,Gull Bay,41.2,-70.1,Oil,Grounding,diesel,900,A trawler ran aground on the bar.
2,2031-05-22,Tern Sound Pipeline,Tern Sound,29.5,-90.2,Oil,Pipeline,crude,,A pipeline leaked.
"""
LATER = b"3,2031-07-19,Tug Wren,Gull Bay,41.3,-70.2,Oil,,diesel,,A tug sank at her berth.\n"


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        status, headers, body = self.server.answers.get(self.path, (404, {}, b"<html>Not here</html>"))
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def publish(monkeypatch):
    """Serves a body under a path, and returns its address."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.answers = {}
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()

        def serve(path, body, headers=None, status=200):
            server.answers[path] = status, headers or {}, body
            return f"http://127.0.0.1:{server.server_port}{path}"

        yield serve
        server.shutdown()


def test_a_download_reports_its_progress(publish, tmp_path):
    steps = []
    path = downloads.download(publish("/a.csv", INCIDENTS * 500), tmp_path, lambda *step: steps.append(step))
    assert (path.name, path.read_bytes()) == ("a.csv", INCIDENTS * 500)
    assert len(steps) > 1 and steps[-1] == (len(INCIDENTS) * 500,) * 2


@pytest.mark.parametrize(
    ("path", "headers", "name"),
    [
        ("/export?id=1", {"Content-Disposition": 'attachment; filename="my list.csv"'}, "my_list.csv"),
        ("/export.php", {"Content-Type": "text/csv; charset=utf-8"}, "export.php.csv"),
        ("/get", {"Content-Disposition": 'attachment; filename="reports/2031.csv"'}, "reports_2031.csv"),
    ],
)
def test_a_file_gets_a_name_that_tells_how_to_read_it(publish, tmp_path, path, headers, name):
    assert downloads.download(publish(path, INCIDENTS, headers), tmp_path).name == name


@pytest.mark.parametrize(
    ("body", "headers", "status", "message"),
    [
        (INCIDENTS[:150], {"Content-Length": len(INCIDENTS)}, 200, "broke off"),
        (INCIDENTS[:150], {"Content-Length": None}, 200, "cut short"),
        (b"\n<!DOCTYPE html><title>Closed for maintenance</title>", {}, 200, "sent a web page"),
        (b"<html>Try later</html>", {}, 503, "503 Service Unavailable"),
        (b"", {}, 200, "empty file"),
        (INCIDENTS, {"Content-Length": downloads.LARGEST_DOWNLOAD + 1}, 200, "over the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failed_download_leaves_the_last_copy(publish, tmp_path, body, headers, status, message):
    copy = downloads.download(publish("/a.csv", INCIDENTS), tmp_path)
    with pytest.raises(CasegraphError, match=message):
        downloads.download(publish("/a.csv", body, headers, status), tmp_path, ends_in_newline=True)
    assert [path.read_bytes() for path in copy.parent.iterdir()] == [INCIDENTS]


def test_a_message_shows_no_password(publish, tmp_path):
    address = publish("/a.csv?key=secret", b"", status=403).replace("//", "//kim:secret@")
    with pytest.raises(CasegraphError, match="403") as caught:
        downloads.download(address, tmp_path)
    assert "secret" not in str(caught.value)


def test_fetching_again_adds_what_is_new_and_keeps_a_correction(cli, base_environment, publish, tmp_path, monkeypatch):
    monkeypatch.setenv("CASEGRAPH_CACHE", str(tmp_path))
    mirror = publish("/raw/incidents.csv", INCIDENTS).removesuffix("incidents.csv")
    first = cli("fetch", "noaa", "--mirror", mirror)
    assert first.out.startswith("1 new") and all(
        words in first.err for words in ("NOAA", "public domain", "left out 1")
    )
    assert cli("review", "1", "--set", "Crew on board=4").status == 0

    publish("/raw/incidents.csv", b"<html>Closed</html>")
    assert "web page" in cli("fetch", "noaa", "--mirror", mirror).err
    address = publish("/raw/incidents.csv", INCIDENTS + LATER)
    assert cli("fetch", "noaa", "--mirror", mirror).out.startswith("1 new")
    assert cli("load", address).out.startswith("0 new")
    assert '"Crew on board": 4' in cli("export").out


@pytest.mark.parametrize("source", ["gisis", "emdat", "maib"])
def test_a_data_set_that_is_fetched_by_hand_has_its_steps(cli, source):
    shown = cli("fetch", source)
    assert shown.status == 0 and "casegraph load" in shown.out and "Terms" in shown.err
