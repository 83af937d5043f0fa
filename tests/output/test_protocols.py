from pathlib import Path

import pytest

from gbhlfd.errors import DatasetError
from gbhlfd.evaluation.protocols import for_training
from gbhlfd.labels import Dataset, Sample


def folds_of(*rows):
    samples = tuple(Sample(Path(path), label, group, start=0, end=1) for path, label, group in rows)
    return for_training([Dataset("a.csv", samples)], repeats=None, seed=0).folds


def test_a_video_whose_rows_differ_in_group_stays_on_one_side():
    rows = [("1", None), ("1", "a"), ("2", "b"), ("3", "c"), ("3", "b"), ("4", "d"), ("4", "c")]
    folds = folds_of(*((path, "fall", group) for path, group in rows))
    tested = [{(s.path.name, s.group) for s in fold.test} for fold in folds]
    assert tested == [{("1", "a")}, {(name, "b + c + d") for name in "234"}]


@pytest.mark.parametrize("second", range(1, 21))
def test_quiet_videos_are_tested_and_leave_something_to_learn(second):
    rows = [(f"{n:02}", "fall" if n in (0, second) else "background", None) for n in range(21)]
    folds = folds_of(*rows)
    assert sorted(len(fold.test) for fold in folds) == [2] * 9 + [3]
    assert all("fall" in {sample.label for sample in fold.train} for fold in folds)


def test_behaviour_in_one_video_alone_is_refused():
    with pytest.raises(DatasetError, match="only background to learn from"):
        folds_of(("1", "fall", None), ("2", "background", None))


@pytest.mark.parametrize("grouped", [False, True])
def test_copies_of_a_video_stay_on_one_side(tmp_path, grouped):
    samples = []
    for number in range(12):
        (path := tmp_path / f"{number}.mp4").write_text(f"video {number % 6}")
        samples.append(Sample(path, "ab"[number % 2], f"group {number // 2}" if grouped else None))
    folds = for_training([Dataset("copies", tuple(samples))], repeats=None, seed=0).folds
    assert len(folds) == 6
    for fold in folds:
        train, test = ({sample.path.read_text() for sample in side} for side in fold)
        assert not train & test


def test_a_given_split_does_not_train_on_a_copy_of_a_test_video(tmp_path):
    def sample(name, content, split, **times):
        (tmp_path / name).write_text(content)
        return Sample(tmp_path / name, "a", split=split, **times)

    early, late = {"start": 0, "end": 5}, {"start": 5, "end": 9}
    train = [sample("own", "1", "train", **early), sample("divided", "2", "train", **early)]
    test = [sample("tested", "3", "test", **early), sample("divided", "2", "test", **late)]
    rows = (*train, sample("copy", "3", "train", **early), *test)
    protocol = for_training([Dataset("copies", rows)], repeats=None, seed=0)
    assert protocol.folds == [(train, test)]
    assert protocol.description == "the given split, never training on a copy of a test video"
