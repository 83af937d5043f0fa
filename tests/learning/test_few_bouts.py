"""Levels that are learnt from models which saw less of a class than the final one did."""

import numpy as np
import pytest

from gbhlfd.features.windows import BLOCK_DTYPE
from gbhlfd.training.timeline_rules import ScoredRun, expected_growth, learn_detection


@pytest.mark.parametrize(("folds", "growth"), [(1, 1), (2, 1.6), (3, 1.2), (4, 16 / 15), (5, 1)])
def test_a_class_in_fewer_folds_is_expected_to_grow_more(folds, growth):
    targets = np.column_stack([np.ones(60, bool), np.arange(60) % 5 < folds])
    assert expected_growth(targets, np.arange(60) % 5) == pytest.approx([1, growth])


@pytest.mark.parametrize(
    ("held_out", "is_always_on", "final"),
    [(0, False, 0.6), (0.4, False, 0.7), (0.9, False, 0.9), (0, True, 0)],
)
def test_the_level_lies_halfway_to_the_expected_score(held_out, is_always_on, final):
    blocks = np.zeros(40, BLOCK_DTYPE)
    blocks["start"], blocks["end"] = np.arange(40) / 5, np.arange(1, 41) / 5
    blocks["moved"] = blocks["ends_run"][-1] = True
    first = np.arange(40) % 20 < 10
    targets = np.column_stack([first, ~first])
    bouts = [(0, 2, 0), (2, 4, 1), (4, 6, 0), (6, 8, 1)]
    run = ScoredRun(blocks, np.where(targets, held_out, -1.0), targets, bouts)
    detection = learn_detection(
        lambda: iter([run]),
        2,
        0.2,
        overlapping=False,
        is_always_on=is_always_on,
        growth=np.full(2, 1.6),
    )
    # Where a class is always on, the slope is no steeper than that of a class that was learnt well.
    odds = 4 / 1.7 if is_always_on else 4
    assert detection.gain * -1 + detection.offset == pytest.approx([-odds, -odds])
    assert detection.gain * final + detection.offset == pytest.approx([odds, odds])
