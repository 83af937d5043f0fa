import numpy as np
import pytest

import sway
from gbhlfd import Clip, Recipe
from gbhlfd.inference import stages

DAY = sway.recording(50)[..., 1].astype(np.float32)
T, Y, X = (
    np.arange(size, dtype=np.float32).reshape(shape)
    for size, shape in zip(DAY.shape, [(-1, 1, 1), (-1, 1), -1], strict=True)
)


def wave(depth, phases):
    return lambda video: video * (1 + depth * np.sin(2 * np.pi * phases))


LIGHTS = {
    "faint bands": wave(0.02, 1.5 * Y / Y.size + 0.2 * T),
    "deep bands": wave(0.15, 5 * Y / Y.size + 0.8 * T),
    "slow bands": wave(0.08, 2 * Y / Y.size + 0.01 * T),
    "vertical bands": wave(0.08, 3 * X / X.size + 0.37 * T),
    "flicker": wave(0.08, 0.8 * T),
    "exposure steps": lambda video: video * np.where(T // 23 % 2, 0.6, 1),
    "dusk": lambda video: video * (1 - 0.7 * T / T.size),
    "infrared": lambda video: np.where(T // 37 % 2, 255 * (video / 255) ** 0.4, video),
}


def filmed(video, light, fps=25):
    return Clip(LIGHTS[light](video).clip(0, 255).round().astype(np.uint8), fps=fps)


def test_only_our_presets_steady_the_light():
    steadied = [name for name in Recipe.presets() if Recipe(name).branches[0]["steady_light"]]
    assert steadied == ["fast", "balanced", "accurate"]


@pytest.mark.parametrize("light", LIGHTS)
def test_events_are_found_in_any_light(sway_model, light):
    found = sway_model.detect(filmed(DAY, light))
    assert [segment.label for segment in found] == [label for *_, label in sway.EVENTS]
    times = [(segment.start, segment.end) for segment in found]
    np.testing.assert_allclose(times, [event[:2] for event in sway.EVENTS], atol=0.45)


@pytest.mark.parametrize(("light", "fps"), [*((light, 25) for light in LIGHTS), ("deep bands", 60)])
def test_nothing_moves_in_an_idle_scene(sway_model, light, fps):
    idle = filmed(np.broadcast_to(DAY[0], DAY.shape), light, fps)
    assert not any(block.moved for block, _ in stages.blocks(sway_model, idle))
