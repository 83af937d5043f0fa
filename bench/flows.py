"""Speed and error of the optical flows beside OpenCV's, and the cost of the saliency map.

Run `python bench/flows.py` with GBHLFD_SHARED set. Times are one thread's CPU time. The error is
the mean end-point error, in pixels, on real frames that are moved by known amounts.
"""

import os
import time
from functools import partial
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
from scipy import ndimage

from gbhlfd import _core
from gbhlfd.features.flow_and_saliency import optical_flow, saliency
from gbhlfd.video import read_video

FRAMES = 30
SIZES = {
    "farneback": (160, 120),
    "tvl1": (160, 120),
    "quick_tvl1": (160, 120),
    "integer_tvl1": (160, 120),
    "lucas_kanade": (160, 120),
    "horn_schunck": (320, 180),
}
# The largest shift along an axis, in pixels. Horn-Schunck has no pyramid.
REACH = dict.fromkeys(SIZES, 4) | {"horn_schunck": 1}
NOISE = 1.0


def read_clips():
    folder = Path(os.environ["GBHLFD_SHARED"]) / "data" / "ucf101_clips"
    paths = sorted(folder.glob("*.avi"))
    return [[frame for _, frame in islice(read_video(path), FRAMES)] for path in paths]


def shrink(frame, size):
    return cv2.resize(frame, size, interpolation=cv2.INTER_AREA)


def grey_video(clip, size):
    return np.stack([shrink(cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY), size) for frame in clip])


def known_motion(background, foreground, reach, random):
    """Two frames and their true flow: an oval moves over a scene that pans, turns and zooms."""
    height, width = background.shape
    grid = np.mgrid[:height, :width].astype(float)
    centred = grid - np.array([height / 2, width / 2])[:, None, None]

    def move(layer):
        linear = random.uniform(-reach, reach, (2, 2)) / width
        shift = random.uniform(-reach, reach, (2, 1, 1))
        source = np.tensordot(np.linalg.inv(np.eye(2) + linear), centred - shift, 1)
        moved = ndimage.map_coordinates(layer, source + grid - centred, float, mode="nearest")
        return moved, np.tensordot(linear, centred, 1) + shift, source

    def in_oval(points):
        return np.hypot(points[0] / height * 3, points[1] / width * 6) < 1

    def recorded(picture):
        return np.clip(random.normal(picture, NOISE), 0, 255).round().astype(np.uint8)

    scene, scene_flow, _ = move(background)
    oval, oval_flow, oval_source = move(foreground)
    first = np.where(in_oval(centred), foreground, background)
    second = np.where(in_oval(oval_source), oval, scene)
    flow_y, flow_x = np.where(in_oval(centred), oval_flow, scene_flow)
    return recorded(first), recorded(second), np.dstack([flow_x, flow_y])


def opencv_flow(method):
    if method == "farneback":
        return lambda a, b: cv2.calcOpticalFlowFarneback(
            a, b, None, 0.5**0.5, 5, 10, 2, 7, 1.5, cv2.OPTFLOW_FARNEBACK_GAUSSIAN
        )
    if method == "tvl1" and hasattr(cv2, "optflow"):
        solver = cv2.optflow.DualTVL1OpticalFlow_create()
        return lambda a, b: solver.calc(a, b, None)
    return None


def seconds(function, calls, repeats=3):
    """The least CPU time that making all the calls took."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        for arguments in calls:
            function(*arguments)
        times.append(time.process_time() - start)
    return min(times)


def mean_error(flow, scenes):
    return np.mean([np.linalg.norm(flow(a, b) - truth, axis=2).mean() for a, b, truth in scenes])


def report_flow(method, clips):
    videos = [grey_video(clip, SIZES[method]) for clip in clips]
    pairs = [video[FRAMES // 2 :][:2] for video in videos]
    random = np.random.default_rng(0)
    scenes = [
        known_motion(video[0], videos[index - 1][0], REACH[method] * share, random)
        for index, video in enumerate(videos)
        for share in (0.25, 1)
    ]
    ours = partial(optical_flow, method=method)
    stream_time = seconds(_core.flow_stream, [(video, method) for video in videos])
    rates = {
        "stream": sum(len(video) - 1 for video in videos) / stream_time,
        "pair": len(pairs) / seconds(ours, pairs),
    }
    errors = dict.fromkeys(rates, mean_error(ours, scenes))
    if peer := opencv_flow(method):
        rates["OpenCV"] = len(pairs) / seconds(peer, pairs)
        errors["OpenCV"] = mean_error(peer, scenes)

    print("{} at {}x{}".format(method, *SIZES[method]))
    for name, rate in rates.items():
        ratio = f"{rate / rates['OpenCV']:6.1f} x OpenCV" if peer else ""
        print(f"  {name:7}{rate:7.0f} frames/s   error {errors[name]:.3f} px {ratio}")
    if peer:
        gaps = [np.linalg.norm(ours(a, b) - peer(a, b), axis=2) for a, b in pairs]
        print(f"  median distance from OpenCV's flow on real pairs: {np.median(gaps):.2g} px")


def report_saliency(clips):
    repeats = 500
    frames = [shrink(clip[0], (320, 180)) for clip in clips]
    print("saliency at 320x180")
    for order in ("paper", "hou"):
        calls = [(frame, order == "hou", repeats) for frame in frames]
        alone = seconds(_core.image_signature, calls) / repeats / len(frames)
        whole = seconds(partial(saliency, order=order), [(each,) for each in frames]) / len(frames)
        print(f"  {order:7}{alone * 1e6:7.1f} us a 64x36 map, {whole * 1e6:.0f} us a single call")


def main():
    cv2.setNumThreads(1)
    print(f"{_core.simd_level()}, OpenCV {cv2.__version__}")
    clips = read_clips()
    for method in SIZES:
        report_flow(method, clips)
    report_saliency(clips)


if __name__ == "__main__":
    main()
