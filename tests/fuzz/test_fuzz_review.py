"""The review page's server meets a damaged file or request with an answer, and never fails."""

import json
import shutil
from contextlib import closing, contextmanager

import pytest

from fuzz.mutations import JSON, TEXT, fuzz, fuzz_file
from fuzz.test_fuzz_projects import STORED
from gbhlfd import Project
from gbhlfd.review.routes import application
from gbhlfd.review.session import Session

pytestmark = pytest.mark.release


@pytest.fixture
def project(tmp_path):
    return Project(shutil.copytree(STORED, tmp_path / "project"), n_jobs=1)


@contextmanager
def asking(project):
    """Learning and indexing are left out: they are slow, and parse nothing."""
    with closing(Session(project, jobs=1)) as session:
        session.learner.follow = session.chores.start = lambda *_: None
        client = application(session).test_client()

        def ask(name, body=None):
            method = "GET" if body is None else "POST"
            answer = client.open(
                f"/api/{name}", method=method, data=body, content_type="application/json"
            )
            assert answer.status_code != 500, answer.text
            return answer.status_code

        yield ask


def bodies_for(project):
    video = project.videos[0].name
    first, second = [video, "whole", "hop", 0.2, 0.6], [video, "whole", "hop", 0.2, 0.8]
    mask = {"rectangles": [[0, 0, 4, 4]], "width": 0, "height": 0}
    bodies = {
        "edit": {"changes": [[None, first], [first, second]]},
        "view": {"video": video, "regions": [["a", [0, 0, 40, 40]]], "masks": [mask]},
        "rename": {"old": "hop", "name": "dig"},
    }
    bodies["view"]["isForAll"] = False
    return {name: json.dumps(body).encode() for name, body in bodies.items()}


@pytest.mark.parametrize("name", ["edit", "view", "rename"])
def test_requests(project, name):
    sound = bodies_for(project)[name]
    with asking(project) as ask:
        assert ask(name, sound) == 200

        def use(body):
            ask(name, body)
            assert ask("labels") == 200

        fuzz(sound, JSON, use)


@pytest.mark.parametrize("name", ["labels.csv", "review/edits.jsonl", "review/behaviours.json"])
def test_files(project, name):
    edit = bodies_for(project)["edit"]
    with asking(project) as ask:
        assert ask("edit", edit) == ask("edit", edit) == 200
    (project.folder / "review/behaviours.json").write_text('{"hop": [[6, 0.5]], "dig": []}')
    sheet = project.labels_path.read_bytes()

    def use(_):
        with asking(project) as ask:
            for question in ("status", "project", "labels"):
                ask(question)
            ask("settle", b'{"restore": true}')
            ask("edit", edit)
        project.labels_path.write_bytes(sheet)

    fuzz_file(project.folder / name, TEXT if name.endswith(".csv") else JSON, use)
