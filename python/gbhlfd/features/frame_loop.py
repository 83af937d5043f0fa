"""The loop that hands a clip's decoded planes to the core."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from typing import Any, Protocol

from gbhlfd import _core
from gbhlfd.errors import VideoError
from gbhlfd.features.side_inputs import gaze_of, weights_of
from gbhlfd.features.sparse_frames import SparseFrames
from gbhlfd.runtime.jobs import check_cancelled
from gbhlfd.video import Layout, RawFrame, has_times, raw_frames
from gbhlfd.video.depth import RegionPlanes
from gbhlfd.video.shortcuts import Shortcuts
from gbhlfd.video.view import Masking, View
lazy from gbhlfd.recipe import Recipe
lazy from gbhlfd.video.clip import Clip

# For a picture that is not this many times the working frame, decoding is the lesser cost.
_LEAST_SHRINKING = 4


class Target[T](Protocol):
    def push(
        self,
        layout: _core.FrameLayout,
        planes: tuple[Any, ...],
        strides: tuple[int, ...],
        seconds: float,
        number: int,
        gaze: tuple[float, float] | None,
        weights: Any,
        /,
    ) -> object: ...

    def finish(self) -> T: ...


class LayoutCache:
    """Converts a layout for the core only when it changes."""

    def __init__(self, crop: tuple[int, int, int, int] | None) -> None:
        self._crop = crop
        self._layout: Layout | None = None

    def __call__(self, layout: Layout) -> _core.FrameLayout:
        if layout is not self._layout and layout != self._layout:
            self._layout, self._converted = layout, _core.FrameLayout(*layout, self._crop)
        return self._converted


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Puts the video's name on errors from the core, which does not know it."""
    try:
        yield
    except VideoError as error:
        if str(error).startswith(f"{name}: "):
            raise
        raise VideoError(f"{name}: {error}") from None


def shortcuts_for(clip: Clip, recipe: Recipe) -> Shortcuts | None:
    """None unless the recipe allows them, and shrinks each of the clip's regions enough."""
    branches = recipe.branches
    if not recipe["quick_decoding"] or any(branch["frame_step"] % 2 for branch in branches):
        return None
    lines = _LEAST_SHRINKING * max(branch["short_side"] for branch in branches)
    if any(min(area[2:]) < lines for _, area in clip.view.regions):
        return None
    return Shortcuts(lines, recipe.frame_rate, clip.fps)


def clip_frames(clip: Clip, recipe: Recipe) -> closing[Generator[RawFrame]]:
    """The clip's raw frames. Those without times are taken to be at the recipe's rate."""
    fps = recipe.frame_rate if clip.fps is None and not has_times(clip.video) else clip.fps
    return closing(
        raw_frames(
            clip.video,
            fps=fps,
            start=clip.start,
            end=clip.end,
            rgb=recipe.reads_rgb,
            shortcuts=shortcuts_for(clip, recipe),
            view=clip.view,
        )
    )


def frame_pusher(target: Target[Any], clip: Clip) -> Callable[[RawFrame, float], None]:
    """A function that pushes a frame at a time, with the clip's crop, masks, gaze and weights."""
    with naming(clip.name):
        clip.view.only_crop()
    return regions_pusher([target], clip)


def regions_pusher(targets: Sequence[Target[Any]], clip: Clip) -> Callable[[RawFrame, float], None]:
    """The same with a target for each of the clip's regions."""
    asked, gaze_at, weights_at = clip.view, gaze_of(clip), weights_of(clip)
    first_size = None

    @lru_cache(maxsize=1)
    def fitted_to(layout: Layout) -> tuple[Masking, list[Any]]:
        """Regions and masks follow a picture whose size changes partway."""
        nonlocal first_size
        first_size = first_size or layout.upright_size()
        view = View.of_core(_core.scaled_view(asked, first_size, layout.upright_size()))
        places = zip(targets, view.places, strict=True)
        return Masking(view.ignore), [
            (t.push, name, LayoutCache(crop)) for t, (name, crop) in places
        ]

    def push_frame(given: RawFrame, time: float) -> None:
        masked, pushes = fitted_to(given.layout)
        _, number, planes, strides, layout = frame = masked(given)
        gaze, weights = gaze_at and gaze_at(frame, time), weights_at and weights_at(frame)
        for region, (push, name, layouts) in enumerate(pushes):
            if isinstance(given.planes, RegionPlanes):
                planes = masked(given._replace(planes=given.planes.of_region[region])).planes
            try:
                push(layouts(layout), planes, strides, time, number, gaze, weights)
            except VideoError as error:
                if name is None:
                    raise
                raise VideoError(f"in the region {name!r}, {error}") from None
        if not number % 4:
            check_cancelled()

    return push_frame


def push_frames[T](target: Target[T], clip: Clip, recipe: Recipe) -> T:
    """Pushes every frame, and returns what ``target.finish()`` does."""
    push, rate = frame_pusher(target, clip), recipe.frame_rate
    sparse = SparseFrames(clip.name, rate)
    with naming(clip.name), clip_frames(clip, recipe) as frames:
        for frame in frames:
            push(frame, time := frame.seconds(rate))
            sparse.add(time)
        sparse.finish()
        return target.finish()
