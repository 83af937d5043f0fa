"""An output replaces an earlier one of its kind, and nothing else."""

import itertools
import json
import shutil
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

import sway
from gbhlfd.errors import GbhlfdError

CLIP = "clips/down/1.mp4"
DETECT = f"detect model.gbh {CLIP}"
COMMANDS = {
    **{f"t.{suffix}": f"{DETECT} -o" for suffix in ("csv", "json", "boris", "eaf", "vtt", "srt")},
    **{f"t.{suffix}": f"{DETECT} -o" for suffix in ("html", "mp4", "mkv", "avi")},
    "scores.csv": f"{DETECT} --scores",
    "frames.csv": f"{DETECT} --per-frame",
    "vectors.npz": f"encode {CLIP} --model model.gbh -o",
    "other.gbh": f"train clips {' '.join(sway.FLAGS)} -o",
    "report.html": "evaluate unseen --model model.gbh --report",
    **{f"fields.{suffix}": f"show {CLIP} --end 0.2 -o" for suffix in ("png", "jpg", "mp4")},
}
SAME_KINDS = [{"t.boris", "t.eaf"}, {"t.vtt", "t.srt"}, {"t.mp4", "t.mkv", "t.avi"}]
SAME_KINDS += [{"fields.png", "fields.jpg"}]


@pytest.fixture(autouse=True)
def unseen_clips(workspace):
    for label in sway.DIRECTIONS:
        (workspace / "unseen" / label).mkdir(parents=True)
        sway.write(workspace / "unseen" / label / "1.mp4", sway.clip(label, 99))


def run(how, name):
    return how(*COMMANDS[name].split(), name)


def write_users_files(folder):
    folder.mkdir()
    shutil.copy("day.mp4", folder)
    Image.new("RGB", (720, 532), "white").save(folder / "photo.png")
    np.savez(folder / "arrays.npz", x=[1])
    texts = {
        "labels.csv": "start,end,label,path\n1,2,down,day.mp4\n",
        "deepethogram.csv": ",background,across,down\n0,1,0,0\n",
        "scored.csv": "frame,background,across,down\n0,1,0,0\n",
        "project.boris": '{"project_format_version": "7.0", "observations": {}}',
        "notes.eaf": '<?xml version="1.0"?>\n<ANNOTATION_DOCUMENT/>',
        "speech.srt": "1\n00:00:01,000 --> 00:00:02,000\nSit down\n\n",
        "speech.vtt": "WEBVTT\n\n00:00:01.000 --> 00:00:02.000\nSit down\n",
        "settings.json": "[1]\n",
        "index.html": "<!DOCTYPE html>\n<title>day: timeline</title>",
    }
    for name, text in texts.items():
        (folder / name).write_text(text)


def test_each_output_replaces_its_own_kind_alone(command, refusal, decoded):
    write_users_files(Path("kept"))
    for name in COMMANDS:
        Path(name).touch()
        run(command, name)
        run(command, name)
        Path(name).rename(Path("kept", name))
    decoded.clear()
    for name, kept in itertools.product(COMMANDS, Path("kept").iterdir()):
        if kept.name != name and not any({name, kept.name} <= same for same in SAME_KINDS):
            shutil.copy(kept, name)
            assert f"cannot write {name}: it is not" in run(refusal, name), kept
            assert Path(name).read_bytes() == kept.read_bytes()
    assert decoded == []


def test_a_report_spares_a_model(refusal):
    shutil.copy("model.gbh", "other.gbh")
    assert "not a report" in refusal(*COMMANDS["report.html"].split(), "other.gbh")


def test_saving_a_model_spares_a_video(workspace, sway_model, sway_day):
    with pytest.raises(GbhlfdError, match="not a gbhlfd model"):
        sway_model.save(workspace / "day.mp4")
    assert (workspace / "day.mp4").read_bytes() == sway_day.read_bytes()


@pytest.mark.parametrize(
    ("name", "edit"),
    [
        ("t.csv", lambda text: text + "5,6,across,,,,day.mp4,,\n"),
        ("t.csv", lambda text: text.replace("\n", "\r\n")),
        ("t.csv", lambda text: text.replace(",down,", ",across,")),
        ("t.csv", lambda text: text.partition("\n")[0] + "\n"),
        ("t.json", lambda text: text.replace('"down"', '"across"')),
        ("t.json", lambda text: json.dumps(json.loads(text), indent=2) + "\n"),
        ("t.eaf", lambda text: text.replace(">down<", ">across<")),
        ("t.boris", lambda text: json.dumps(json.loads(text) | {"project_name": "checked"})),
        ("t.srt", lambda text: text.replace("00:00:00", "00:00:01", 1)),
        ("t.vtt", lambda text: text.replace("down", "across")),
        ("frames.csv", lambda text: text.replace(",0,1\n", ",1,0\n", 1)),
    ],
)
def test_corrections_are_kept(command, refusal, name, edit):
    run(command, name)
    Path(name).write_bytes(edit(Path(name).read_text()).encode())
    assert "unedited" in run(refusal, name)


def test_outputs_of_the_first_release_are_replaced(command):
    Path("t.csv").write_text("start,end,label,score,start_frame,end_frame\n1.0,2.0,a,0.9,25,49\n")
    record = {"start": 1, "end": 2, "label": "a", "score": 1, "start_frame": 25, "end_frame": 49}
    Path("t.json").write_text(json.dumps([record], indent=2) + "\n")
    run(command, "t.mkv")
    with av.open("t.mkv") as marked, av.open("t.mp4", "w") as unmarked:
        stream = unmarked.add_stream_from_template(marked.streams[0])
        for packet in filter(lambda packet: packet.size, marked.demux()):
            packet.stream = stream
            unmarked.mux(packet)
    for name in ("t.csv", "t.json", "t.mp4"):
        before = Path(name).read_bytes()
        run(command, name)
        assert Path(name).read_bytes() != before


def test_a_recording_from_another_program_is_kept(refusal):
    with av.open("t.mp4", "w") as container:
        stream = container.add_stream("h264", 25, width=32, height=32)
        container.mux(stream.encode(av.VideoFrame(32, 32)) + stream.encode(None))
    assert "not a labelled video" in run(refusal, "t.mp4")


def test_a_read_only_file_is_kept(command, refusal):
    run(command, "t.csv")
    Path("t.csv").chmod(0o444)
    assert run(refusal, "t.csv") == "error: cannot write t.csv: it is read-only"


def test_a_part_of_a_playlist_is_kept(command, refusal):
    run(command, "t.mp4")
    Path("all.ffconcat").write_text("ffconcat version 1.0\nfile t.mp4\n")
    message = refusal("detect", "model.gbh", "all.ffconcat", "-o", "t.mp4")
    assert message.endswith("it is a part of the input all.ffconcat")
