import json
import warnings

import pytest

from gbhlfd.errors import DatasetError, GbhlfdWarning, VideoError
from gbhlfd.labels.folders import has_video_suffix
from gbhlfd.video import raw_frames
from gbhlfd.video.frame_times import frame_edges
from labels.files import intervals, samples_of


def test_each_is_read_rightly_or_refused_with_its_cause(shared):
    folder = shared / "labels"
    for name, right in json.loads((folder / "expected.json").read_text()).items():
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                found = intervals(folder / name, videos=folder)
            except DatasetError as error:
                found = str(error).replace(name, "")
        if isinstance(found, str):
            assert right.get("or_refusal_naming", "no refusal") in found, name
        else:
            assert found == [pytest.approx(tuple(row)) for row in right["intervals"]], name
            assert bool(caught) == right.get("warns", False), name


def test_frame_numbers_are_timed_as_the_decoder_times_them(shared):
    compared = 0
    for path in filter(has_video_suffix, sorted((shared / "awkward").iterdir())):
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            try:
                times = [frame.time for frame in raw_frames(path)]
            except VideoError, GbhlfdWarning:
                continue
        assert frame_edges(path)[:-1] == pytest.approx(times), path.name
        compared += 1
    assert compared > 10


def test_videos_without_a_fall(shared):
    labels = [sample.label for sample in samples_of(shared / "data" / "le2i.csv")]
    assert (labels.count("fall"), labels.count("background")) == (80, 22)
