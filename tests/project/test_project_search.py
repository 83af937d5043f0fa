import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gbhlfd
import sway
from gbhlfd.project.encoder import Encoder
from gbhlfd.project.peaks import events, smoothed, spans_of, tightened
from gbhlfd.project.sketch import Sketch, sketches_of
from regions import cages

BLOCKS = st.lists(st.tuples(st.integers(-3, 9), st.integers(0, 9)), min_size=1, max_size=200)


def truths(segments):
    """The video of each, and the number of the event that it is."""
    return [
        (Path(s.path).stem, n)
        for s in segments
        for n, event in enumerate(sway.EVENTS)
        if sway.overlap((s.start, s.end), event) > 0.5
    ]


def test_each_other_event_comes_once_and_first(project, decoded):
    found = project.search("videos/1.mp4", 1.5, 2.5)
    assert sorted(truths(found[:3])) == [("1", 2), ("2", 0), ("2", 2)]
    assert ("1", 0) not in truths(found)
    assert [s.score for s in found] == sorted((s.score for s in found), reverse=True)
    assert project.search("videos/1.mp4", 1.5, 2.5, top=2) == found[:2]
    assert project.search(shutil.copy("videos/1.mp4", "copy.mp4"), 1.5, 2.5) == found
    assert truths(project.search("videos/1.mp4", 5.51, 5.52, top=1)) == [("2", 1)]
    assert decoded == []


def test_the_example_may_be_outside_the_project(project, command):
    sway.write(Path("other.mp4"), sway.recording(7))
    search = "search", "project", "--like", "other.mp4", "--start", "0:04.6", "--end=6.6", "--top=2"
    records = json.loads(command(*search, "--json").out)
    found = [gbhlfd.Segment(label="", **record) for record in records]
    assert sorted(truths(found)) == [("1", 1), ("2", 1)]
    assert command(*search).out.split()[:4] == ["Video", "Start", "End", "Score"]
    assert sorted(truths(project.search(sway.clip("down", 8), 0, 9, top=2))) == sorted(
        truths(found)
    )


def test_a_moment_loses_its_blurred_edges_but_stays_as_long_as_is_usual():
    assert tightened(slice(10, 17), 3) == tightened(slice(10, 17), 5) == slice(11, 16)
    assert tightened(slice(10, 17), 6) == slice(10, 17)
    assert tightened(slice(10, 12), 0.1) == slice(10, 12)


@pytest.mark.release
def test_real_falls_are_found_at_about_their_length(shared, tmp_path):
    rows = gbhlfd.read_datasets(shared / "data" / "le2i.csv")[0].samples
    falls = {row.path: (row.start, row.end) for row in rows if "home_01_0" in row.path.name}
    project = gbhlfd.Project.index(tmp_path, falls)
    found = [hit for path, span in falls.items() for hit in project.search(path, *span, top=3)]
    assert np.mean([sway.overlap((s.start, s.end), falls[Path(s.path)]) for s in found]) > 0.55


def test_regions_are_searched_apart(project):
    inside, outside = (sway.write(Path(f"{n}.mp4"), cages.recording(n)) for n in (5, 7))
    gbhlfd.Project.index("project", [gbhlfd.Clip(inside, regions=cages.REGIONS)])

    def regions_found(video):
        found = project.search(video, 4.6, 6.6, top=4, region="left")
        return {s.region for s in found if s.score > 0.3 and Path(s.path).name == "5.mp4"}

    assert regions_found(inside) == {"right"}
    assert regions_found(outside) == {"left", "right"}
    with pytest.raises(gbhlfd.VideoError, match=r"which region .* \(left; right\)"):
        project.search(inside, 1, 3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("videos/1.mp4", 3, 1), "start < end"),
        (("videos/1.mp4", float("nan"), 1), "start < end"),
        (("videos/1.mp4", 11, 12), "ends at 11 s"),
        (("videos/1.mp4", 1, 3, 0), "at least 1"),
        (("videos/1.mp4", 1, 3, 5, "left"), "no region 'left'"),
        (("absent.mp4", 1, 3), "absent.mp4"),
    ],
)
def test_bad_examples(project, arguments, message):
    with pytest.raises(gbhlfd.GbhlfdError, match=message):
        project.search(*arguments)


def test_a_varied_sample_starts_with_one_of_each_kind(project):
    sample = project.varied(100)
    assert project.varied(2) == sample[:2]
    middles = [(s.start + s.end) / 2 for s in sample[:2]]
    assert sorted(4 < middle < 7.2 for middle in middles) == [False, True]
    assert 6 <= len(sample) <= 10


@pytest.mark.parametrize("mirror", [True, False])
def test_a_sketch_keeps_dot_products(project, mirror, monkeypatch):
    monkeypatch.setattr("gbhlfd.project.sketch._EVEN_SUMS", 500)
    monkeypatch.setattr("gbhlfd.project.sketch._ODD_SUMS", 400)
    books = Encoder.load(project.folder).windows.codebooks
    books = type(books)(books.recipe.replace(mirror=mirror), books.tensors)
    sketch, random = Sketch.for_codebooks(books), np.random.default_rng(0)
    vectors = random.normal(size=(8, 3)) @ random.normal(size=(3, books.vector_size))
    vectors = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)

    def sketched(rows):
        return sketches_of(np.frombuffer(b"".join(map(sketch.row, rows)), sketch.row_type))

    sketches = sketched(vectors)
    assert np.abs(sketches @ sketches.T - vectors @ vectors.T).max() < 0.12
    if mirror:
        signs = np.where(np.arange(sketch.size) < sketch.even, 1, -1)
        assert np.allclose(sketched(map(books.core.mirror, vectors)), sketches * signs, atol=2e-3)


@given(BLOCKS, st.integers(0, 4))
def test_smoothing_stays_within_runs(blocks, reach):
    scores, gaps = np.array(blocks, np.float32).T
    runs, numbers = np.cumsum(np.append(0, gaps[:-1] == 0)), np.arange(len(blocks))
    expected = [scores[(runs == runs[n]) & (abs(numbers - n) <= reach)].mean() for n in numbers]
    assert np.allclose(smoothed(scores, gaps == 0, reach), expected)


@given(BLOCKS)
def test_events_are_whole_and_apart(blocks):
    curve, gaps = np.array(blocks, np.float32).T
    found = list(events(curve, gaps == 0, np.zeros(len(curve), bool)))
    heights = [curve[peak] for peak, _ in found]
    assert heights == sorted(heights, reverse=True)
    assert max(heights, default=0) == max(curve.max(), 0)
    for peak, span in found:
        assert span in spans_of(curve > curve[peak] / 2, gaps == 0)
        assert curve[span].max() == curve[peak]
    covered = [n for _, span in found for n in range(span.start, span.stop)]
    assert len(covered) == len(set(covered))


@pytest.mark.release
def test_one_real_fall_finds_and_teaches_the_others(shared, tmp_path):
    rows = gbhlfd.read_datasets(shared / "data/le2i.csv")[0].samples[:16]
    project = gbhlfd.Project.index(tmp_path, [row.path for row in rows])
    first, *others = [row for row in rows if row.label == "fall"]

    def falls_among(found):
        return sum(
            any(s.path == str(row.path) and s.start < row.end and row.start < s.end for s in found)
            for row in others
        )

    assert falls_among(project.search(first.path, first.start, first.end, top=10)) == 10
    project.labels_path.write_text(
        f"path,start,end,label\n{first.path},{first.start},{first.end},f"
    )
    suggested = project.suggest()
    assert falls_among(suggested) >= max(0.9 * len(suggested), len(others) / 2)
