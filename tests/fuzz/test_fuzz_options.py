"""A mistyped option, or a damaged file that an option names, gives one of our errors at worst."""

import json
import os

import pytest

from appearance.test_networks import FILES, batches, write_folder  # noqa: F401
from fuzz.mutations import BYTES, JSON, TEXT, fuzz, fuzz_file
from gbhlfd.cli.alarms.broker import _address
from gbhlfd.cli.alarms.sources import sources_from
from gbhlfd.cli.tuning_options import tuning_from
from gbhlfd.cli.view_options import view_from
from gbhlfd.features.appearance import chosen_appearance
from gbhlfd.inference.model import Model
from gbhlfd.runtime import file_kinds

pytestmark = pytest.mark.release

# Nothing here connects: these functions only take the text apart.
OPTIONS = {
    "0,0,80,60": lambda text: view_from([text], None, None, False),
    "left=0,0,80,60": lambda text: view_from(None, [text], None, False),
    "8,8,16,16": lambda text: view_from(None, None, [text], False),
    "hall=rtsp://me:pw@127.0.0.1:554/a?b=c": lambda text: sources_from([text], [], [], [], False),
    "hall:left=0,0,80,60": lambda text: sources_from(["hall=0"], [], [text], [], False),
    "mqtt://me:pw@127.0.0.1:1883/home": _address,
}


def fuzz_argument(sound, parse):
    """A command line cannot hold a zero byte."""
    fuzz(sound.encode(), TEXT, lambda data: parse(os.fsdecode(data.replace(b"\0", b""))))


@pytest.mark.parametrize("sound", OPTIONS)
def test_regions_sources_and_brokers(sound):
    fuzz_argument(sound, OPTIONS[sound])


@pytest.mark.parametrize("place", range(3))
def test_rules_of_a_class(sway_model_file, place):
    model = Model.load(sway_model_file)

    def tune(text):
        tuning_from(*([text] if n == place else None for n in range(3)))[1](model)

    fuzz_argument("down=0:00.5" if place else "down=0.5", tune)


@pytest.mark.parametrize("name", ["config.json", "preprocessor_config.json"])
@pytest.mark.usefixtures("batches")
def test_the_settings_of_a_network(tmp_path, name):
    config = {"num_frames": 8, "vision_config": {"num_frames": 8, "image_size": 32}}
    steps = {"size": {"shortest_edge": 32}, "crop_size": {"height": 32, "width": 32}}
    steps |= {"image_mean": [0.5] * 3, "image_std": [0.5] * 3, "rescale_factor": 1 / 255}
    files = {"config.json": json.dumps(config), "preprocessor_config.json": json.dumps(steps)}
    write_folder(tmp_path, FILES | files)
    fuzz_file(tmp_path / name, JSON, lambda path: chosen_appearance(path.parent))


@pytest.mark.parametrize("name", ["a.csv", "a.srt", "a.eaf", "a.mp4", "a.xlsx", "a.png"])
def test_a_file_that_an_output_would_replace(workspace, command, name):
    if name == "a.png":
        command("show", "day.mp4", "-o", name)
    elif name == "a.xlsx":
        command("detect", "model.gbh", "day.mp4", "-o", "a.csv")
        command("summary", "a.csv", "-o", name)
    else:
        command("detect", "model.gbh", "day.mp4", "--end", 3, "-o", name)
    kinds = [kind for kind in vars(file_kinds).values() if isinstance(kind, file_kinds.Kind)]
    kinds.append(file_kinds.subtitles(["down"]))
    fuzz_file(workspace / name, (*TEXT, *BYTES * 6), lambda path: [k.matches(path) for k in kinds])
