import shutil

import pytest

import gbhlfd
import sway


@pytest.fixture(scope="session")
def indexed_study(tmp_path_factory, private_cache):
    folder = tmp_path_factory.mktemp("study")
    videos = [sway.write(folder / f"videos/{n}.mp4", sway.recording(n)) for n in (1, 2)]
    gbhlfd.Project.index(folder / "project", videos, sway.RECIPE, n_jobs=1)
    return folder


@pytest.fixture
def project(indexed_study, tmp_path, monkeypatch):
    """project/ and videos/1.mp4 and 2.mp4, which hold `sway.EVENTS`, in the working folder. They
    were made elsewhere, so every test shows that they can move together."""
    shutil.copytree(indexed_study, tmp_path, dirs_exist_ok=True, copy_function=shutil.copy)
    monkeypatch.chdir(tmp_path)
    return gbhlfd.Project("project", n_jobs=1)


@pytest.fixture
def label(project):
    def write(*rows):
        lines = ["path,start,end,label,region,crop", *(f"../videos/{row}" for row in rows)]
        project.labels_path.write_text("\n".join(lines) + "\n")

    return write
