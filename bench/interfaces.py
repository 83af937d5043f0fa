"""Frames per second on one core, for each preset, input, SIMD level and interface.

Files are timed from file to label, and so include decoding; the command's figure is its whole
process. Arrays and C++ label the same RGB frames, already in memory, once they are warm.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from made_videos import centred_gaze, made_model, write_resized
from processes import GBHLFD, run
from shared_data import print_header, print_row

import gbhlfd
from gbhlfd import _core
from gbhlfd.evaluation.speed import bare_decode, least_times

USUAL = "480x270"
# Size and frames.
INPUTS = {
    USUAL: ((480, 270), 200),
    "64x48": ((64, 48), 200),
    "333x187": ((333, 187), 200),
    "Portrait 360x640": ((360, 640), 200),
    "1080p": ((1920, 1080), 60),
    "4K": ((3840, 2160), 20),
    "15 frames": ((480, 270), 15),
}
CLASSES = 10
WARM_ROUNDS = 4


def time_in_python(model_path, video):
    """Runs in a process of its own, because the SIMD level is chosen once."""
    model = gbhlfd.load(model_path).set_params(n_jobs=1)
    frames = round(gbhlfd.video.duration(video) * gbhlfd.video.frame_rate(video))
    uses_gaze = model.recipe_["weighting"] == "gaze"
    clip = centred_gaze if uses_gaze else gbhlfd.Clip
    works = {
        "decode": lambda: bare_decode([video]),
        "path": lambda: model.predict([clip(video)]),
    }
    times = least_times(works, 3)
    array = np.stack([frame for _, frame in gbhlfd.read_video(video)])
    array.tofile(video.with_suffix(".rgb"))
    # Back to back, as in C++, so that no decoding in between empties the caches.
    times |= least_times({"array": lambda: model.predict([clip(array)])}, WARM_ROUNDS)
    print(json.dumps({"frames": frames} | {name: frames / t for name, t in times.items()}))


class Table:
    def __init__(self, folder):
        self.folder = folder
        self.gaze = folder / "gaze.csv"
        self.gaze.write_text("time,x,y\n0,0.5,0.5\n")
        examples = Path(__file__).parents[1] / "cpp" / "examples"
        config = run(*GBHLFD, "info", "--cmake-dir").output.strip()
        run(
            "cmake",
            "-S",
            examples,
            "-B",
            folder,
            f"-Dgbhlfd_DIR={config}",
            "-DCMAKE_BUILD_TYPE=Release",
        )
        run("cmake", "--build", folder, "--target", "realtime_benchmark")

    def video(self, name):
        path = self.folder / f"{name}.mp4"
        return path if path.exists() else write_resized(path, *INPUTS[name])

    def row(self, preset, name=USUAL, level=None):
        level = level or _core.simd_level()
        model, video = self.folder / f"{preset}.gbh", self.video(name)
        if not model.exists():
            made_model(preset, CLASSES).save(model)
        child = run(sys.executable, __file__, "--child", model, video, GBHLFD_SIMD=level)
        rates = json.loads(child.output)
        command = run(*GBHLFD, "predict", model, video, "--gaze", self.gaze, GBHLFD_SIMD=level)
        rates["command"] = rates["frames"] / command.seconds
        size = "{}x{}".format(*INPUTS[name][0])
        line = self.folder / "realtime_benchmark", model, "--size", size, "--format", "rgb24"
        line += "--input", video.with_suffix(".rgb"), "--frames", rates["frames"]
        runs = (run(*line, "--classify", "--json", GBHLFD_SIMD=level) for _ in range(WARM_ROUNDS))
        rates["c++"] = max(json.loads(each.output)["frames_per_second"] for each in runs)
        columns = (f"{rates[key]:,.0f}" for key in ("decode", "command", "path", "array", "c++"))
        print_row(f"`{preset}`", name, level, *columns, f"{rates['decode'] / rates['path']:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--presets", nargs="+", default=["fast", "balanced"])
    parser.add_argument("--child", nargs=2, type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.child:
        time_in_python(*arguments.child)
        return
    with tempfile.TemporaryDirectory() as folder:
        table = Table(Path(folder))
        print_header(
            "Preset", "Input", "SIMD", "Bare PyAV", "Command", "Path", "Array", "C++", "Decodes"
        )
        for preset in arguments.presets:
            for name in INPUTS:
                table.row(preset, name)
            for level in reversed(_core.simd_levels()[:-1]):
                table.row(preset, level=level)


if __name__ == "__main__":
    main()
