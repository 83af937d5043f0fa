"""Only the page can use the server, and it serves nothing but the page and the project's videos."""

import http.client
import json
import signal
import subprocess
import sys
from contextlib import closing
from urllib.parse import quote, urlsplit

import pytest

EDIT = {"changes": [[None, ["../a.mp4", "", "walk", 1, 2]]]}


def ask(address, body=None, **headers):
    url = urlsplit(address)
    if body is not None:
        usual = {"Origin": f"http://{url.netloc}", "Content-Type": "application/json"}
        headers = {name: value for name, value in (usual | headers).items() if value}
    with closing(http.client.HTTPConnection(url.hostname, url.port)) as connection:
        method, text = ("GET", None) if body is None else ("POST", json.dumps(body))
        connection.request(method, f"{url.path}?{url.query}", text, headers)
        response = connection.getresponse()
        return response.status, response.read(), response.headers


def test_the_token_the_host_and_the_origin_are_checked(served, project):
    page = served.page
    root = page.rsplit("/", 2)[0]
    assert root.startswith("http://127.0.0.1:")
    refused = [
        ask(f"{root}/"),
        ask(f"{root}/api/labels"),
        ask(f"{page[:-2]}/api/labels"),
        ask(f"{root}/%C3%A9/api/labels"),
        ask(f"{root}/api/edit", EDIT),
        ask(page, Host="example.test"),
        ask(page, Host="localhost.example.test"),
        ask(f"{page}api/labels", Origin="http://example.test"),
        *(ask(f"{page}api/edit", EDIT, Origin=each) for each in (None, "null", "http://127.0.0.1")),
    ]
    assert [status for status, *_ in refused] == [403] * len(refused)
    assert ask(f"{page}api/edit", EDIT, **{"Content-Type": "text/plain"})[0] == 415
    assert "walk" not in json.dumps(json.loads(ask(f"{page}api/labels")[1]))
    assert ask(f"{page}api/edit", EDIT)[0] == 200
    assert "walk" in project.labels_path.read_text()
    assert "default-src 'none'" in ask(page)[2]["Content-Security-Policy"]


def test_the_address_given_to_the_browser_works_once(served):
    status, _, headers = ask(served.once)
    assert (status, served.page.endswith(headers["Location"])) == (302, True)
    assert ask(served.once)[0] == 403


def test_no_file_is_served_but_the_projects_videos(served, project, tmp_path):
    video = (tmp_path / "a.mp4").read_bytes()
    own = f"{served.page}media/file?video=../a.mp4"
    assert ask(own)[:2] == (200, video)
    assert ask(own, Range="bytes=10-19")[:2] == (206, video[10:20])
    assert ask(own, Range="bytes=10-")[:2] == (206, video[10:])
    (tmp_path / "other.mp4").write_bytes(video)
    names = ["../other.mp4", str(tmp_path / "other.mp4"), "project.json"]
    for kind in ("file", "piece", "loop"):
        for name in names:
            assert ask(f"{served.page}media/{kind}?video={quote(name)}&number=0")[0] == 422
    for name in ("../routes.py", "..%2Froutes.py", "labels.csv"):
        assert ask(served.page + name)[0] == 404
    (tmp_path / "a.mp4").write_bytes(b"something private")
    status, text, _ = ask(own)
    assert (status, b"has changed" in text) == (422, True)


def test_bad_requests_change_nothing(served, project):
    rows = [
        *(["../a.mp4", "", "walk", *times] for times in [(2, 1), (-1, 1), (99, 100), ("1", 2)]),
        ["../a.mp4", "", "walk", float("nan"), 1],
        ["../a.mp4", "", " ", 1, 2],
        ["../c.mp4", "", "walk", 1, 2],
        7,
    ]
    view = {"video": "../a.mp4", "regions": [], "masks": [], "isForAll": False}
    requests = [
        *(("edit", {"changes": [*EDIT["changes"], [None, row]]}) for row in rows),
        *(("edit", body) for body in ([], {"changes": [1]})),
        *(("view", view | {"regions": each}) for each in ([1], [["a", [0, 0, 0]]])),
        ("view", view | {"masks": [{"rectangles": [], "width": "wide", "height": 0}]}),
        ("add", {"name": "Background"}),
        ("unknown", {}),
    ]
    for action, body in requests:
        assert 400 <= ask(f"{served.page}api/{action}", body)[0] < 500, body
    assert json.loads(ask(f"{served.page}api/labels")[1])["places"] == []


def test_a_busy_port_and_a_folder_that_is_no_project_are_named(served, project, refusal):
    assert "cannot listen on port" in refusal(
        "review", "project", "--port", urlsplit(served.page).port
    )
    assert "not a project" in refusal("review", ".")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_the_command_adds_labels_prints_the_address_and_stops_cleanly(project, tmp_path):
    (tmp_path / "old.csv").write_text("path,label,start,end\na.mp4,walk,1,3\n")
    (tmp_path / "found.json").write_text(
        '[{"path": "a.mp4", "label": "run", "start": 5, "end": 6}]'
    )
    arguments = [
        "review",
        "project",
        "--no-browser",
        "--labels",
        "old.csv",
        "--timeline",
        "found.json",
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, "-m", "gbhlfd", *arguments], cwd=tmp_path, **pipes
    ) as run:
        try:
            page = run.stdout.readline().strip()
            offered = json.loads(ask(f"{page}api/suggestions?video=../a.mp4&region=")[1])
        finally:
            run.send_signal(signal.SIGTERM)
        assert (run.stderr.read().count("\n"), run.wait()) == (2, 0)
    assert offered["rows"] == [["run", 5, 6, None, True]]
    assert project.labels_path.read_text().splitlines()[1:] == [
        "../a.mp4,1,3,walk,,",
        "../a.mp4,0,1,background,,",
        "../a.mp4,3,11,background,,",
    ]
