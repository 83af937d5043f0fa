import shutil

import pytest

import sway
from gbhlfd.project.adding import add_videos
from gbhlfd.project.project import Project
from gbhlfd.review.server import serving
from gbhlfd.review.session import Session
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.video.clip import Clip
from output.conftest import browser, hostile  # noqa: F401
from review.driver import Driver
from video.scene import scene, write_video


@pytest.fixture(scope="session")
def indexed(tmp_path_factory, sway_day, private_cache):
    """a.mp4 holds `sway.EVENTS`. b.avi has frames that say which they are, and a pause."""
    root = tmp_path_factory.mktemp("review")
    shutil.copy(sway_day, root / "a.mp4")
    write_video(root / "b.avi", scene(130), "mpeg4", stamps=[*range(110), *range(320, 340)])
    clips = [Clip(root / name) for name in ("a.mp4", "b.avi")]
    assert not add_videos(root / "project", clips, sway.RECIPE, Jobs(1)).failures
    return root


@pytest.fixture
def project(indexed, tmp_path):
    shutil.copytree(indexed, tmp_path, dirs_exist_ok=True)
    return Project(tmp_path / "project", n_jobs=1)


@pytest.fixture
def session(project):
    session = Session(project, jobs=1)
    yield session
    session.close()


@pytest.fixture
def served(session):
    with serving(session) as addresses:
        yield addresses


@pytest.fixture
def open_tab(browser, served, project):  # noqa: F811
    """Fails the test if a page has an error, runs a name as code, or asks another server."""
    context = browser.new_context(viewport={"width": 1280, "height": 760})
    context.set_default_timeout(30_000)
    errors, requests = [], []
    context.on("weberror", lambda error: errors.append(error.error.message))
    context.on("request", lambda request: requests.append(request.url))
    yield lambda: Driver(context.new_page(), served.page, project.labels_path)
    for page in context.pages:
        assert page.evaluate("window.ran") is None
        assert page.locator("#injected").count() == 0
    context.close()
    assert errors == []
    assert [url for url in requests if not url.startswith((served.page, "blob:"))] == []
