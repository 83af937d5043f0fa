"""A project of each format must open, keep its meaning, and take new videos."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import gbhlfd
import sway
from gbhlfd.labels.project_folder import FORMAT
from gbhlfd.project.encoder import Encoder
from gbhlfd.project.tracks import tracks_of
from released.make_project import IGNORE, REGIONS


@pytest.fixture(params=range(1, FORMAT + 1))
def project(request, tmp_path):
    stored = Path(__file__).parent / f"project{request.param}"
    return gbhlfd.Project(shutil.copytree(stored, tmp_path / "project"), n_jobs=1)


def in_whole(segments):
    return [(s.start, s.end, "across") for s in segments if s.region == "whole"]


def test_it_is_read_as_it_was_written(project, decoded):
    (video,) = project.videos
    assert (video.name, video.problem, video.duration) == ("day.mp4", None, 11)
    assert video.view == gbhlfd.Clip(video.path, regions=REGIONS, ignore=IGNORE).view
    found = project.search("day.mp4", 1, 3, region="whole")
    assert sway.are_the_events(in_whole(found)[:1], sway.EVENTS[2:])
    assert sway.are_the_events(in_whole(project.suggest()), sway.EVENTS[2:])
    gbhlfd.Project.index(project.folder, [video.path])
    assert decoded == []


def test_a_video_that_is_added_today_compares_with_the_stored_ones(project):
    (video,) = project.videos
    copy = shutil.copy(video.path, project.folder / "later.mp4")
    gbhlfd.Project.index(project.folder, [replace(video.clip, video=copy)], n_jobs=1)
    tracks = tracks_of(project.folder, Encoder.load(project.folder), project.videos)
    old, new = (track.sketches(np.arange(55)).ravel() for track in tracks[::2])
    assert np.corrcoef(old, new)[0, 1] > 0.98
