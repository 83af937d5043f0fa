"""The help, and options and files that must mean the same wherever they are given."""

import json
import re
import shutil
from collections import defaultdict
from pathlib import Path

import pytest
from typer.main import get_command

import gbhlfd
from gbhlfd import cli

COMMANDS = get_command(cli.app).commands
# Each names a thing of its command's own kind, such as the file that it writes.
OWN_VALUES = {"--output", "--appearance", "--region"}


def test_the_help_lists_each_command_under_a_task(command):
    text = command("--help").out
    tasks = dict(re.findall(r"(?m)^(\w[\w ]+):\n((?:  \w.*\n)+)", text))
    listed = {task: re.findall(r"(?m)^  (\w+)", lines) for task, lines in tasks.items()}
    assert listed["Label recordings"] == ["index", "search", "review"]
    assert [name for names in listed.values() for name in names] == list(COMMANDS)
    assert "...\n" not in "".join(tasks.values())


def test_an_option_has_one_short_name_default_and_kind_of_value():
    kinds = defaultdict(set)
    for each in COMMANDS.values():
        for option in (p for p in each.params if p.param_type_name == "option"):
            name = option.opts[0]
            if name not in OWN_VALUES:
                kinds[name].add((*option.opts, option.metavar, option.default))
    assert {name: kind for name, kind in kinds.items() if len(kind) > 1} == {}


@pytest.mark.parametrize(
    "arguments",
    [
        "detect model.gbh day.mp4 --start",
        "predict model.gbh day.mp4 --end",
        "detect model.gbh day.mp4 --least-bout",
        "watch model.gbh day.mp4 --timeout",
        "summary day.csv --bin",
    ],
)
def test_a_bad_time_names_its_option(refusal, workspace, arguments):
    assert refusal(*arguments.split(), "soon").startswith(f"error: {arguments.split()[-1]}: 'soon'")


def test_search_takes_a_region_as_the_other_commands_do(command, refusal, tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "released" / "project1", tmp_path / "p")
    search = ["search", "p", "--like", "p/day.mp4", "--start", 1, "--end", 3, "--json"]
    cropped = command(*search, "--crop", "0,0,60,40").out
    assert command(*search, "--region", "left=0,0,60,40").out == cropped
    assert command(*search, "--region", "whole").out != cropped
    assert "one place" in refusal(*search, "--crop", "0,0,60,40", "--crop", "9,9,60,40")


def test_watch_takes_a_frame_rate_as_detect_does(command, refusal, workspace):
    lines = command("watch", "model.gbh", "clips/down/1.mp4", "--fps", 60).out.splitlines()
    assert json.loads(lines[-1])["time"] == pytest.approx(30 / 60)
    assert "not for live sources" in refusal("watch", "model.gbh", "0", "--fps", 60)


def test_a_threshold_for_all_classes_replaces_the_saved_ones(command, workspace, sway_model):
    sway_model.tuned(threshold=0.9999).save("strict.gbh")

    def found(model, *options):
        return json.loads(command("detect", model, "day.mp4", "--json", *options).out)

    usual = found("model.gbh")
    assert found("strict.gbh") != usual
    assert found("strict.gbh", "--threshold", "0.5") == usual


def test_both_kinds_of_timeline_keep_the_range_that_was_searched(command, workspace):
    command("detect", "model.gbh", "day.mp4", "--end", "4", "-o", "a.csv", "-o", "a.json")
    assert "scored part" in command("summary", "a.json").out
    assert command("summary", "a.json").out == command("summary", "a.csv").out


def test_a_project_s_sheet_means_what_its_folder_does(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "released" / "project1", tmp_path / "p")
    (dataset,) = gbhlfd.read_datasets(folder / "labels.csv")
    assert all(sample.watched for sample in dataset.samples)
    assert [dataset] == gbhlfd.read_datasets(folder)


def test_a_folder_is_not_a_model(refusal, workspace):
    assert "clips: a folder, not a model" in refusal("detect", "clips", "day.mp4")
