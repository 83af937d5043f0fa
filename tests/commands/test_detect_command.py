import csv
import json
from pathlib import Path

import sway
from gbhlfd import read_video
from gbhlfd.output.video_writer import write_video


def triples(records):
    return [(float(row["start"]), float(row["end"]), row["label"]) for row in records]


def read_table(path):
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8-sig").splitlines()))


def test_every_output_holds_the_same_segments(command, workspace):
    names = ["a.csv", "a.json", "a.vtt", "a.html", "a.mp4"]
    outputs = [f"--output={name}" for name in names]
    _, out, err = command("detect", "model.gbh", "day.mp4", "--json", *outputs, "--scores", "s.csv")
    found = triples(json.loads(out))
    assert err == ""
    assert sway.are_the_events(found)
    assert triples(read_table("a.csv")) == found
    assert list(read_table("a.csv")[0])[:4] == ["start", "end", "label", "score"]
    assert Path("a.json").read_text().count('"start_frame"') == 3
    assert Path("a.vtt").read_text().count("-->") == 3
    assert Path("a.html").read_text(encoding="utf-8").count("data:image/jpeg") >= 3
    assert sum(1 for _ in read_video("a.mp4")) == 275
    assert {"raw:down", "smoothed:across"} < set(read_table("s.csv")[0])


def test_a_range_and_a_region(command, workspace):
    arguments = ["detect", "model.gbh", "day.mp4"]
    found = json.loads(command(*arguments, "--start", 3.8, "--end", "0:07.4", "--json").out)
    assert sway.are_the_events(triples(found), sway.EVENTS[1:2])
    assert command(*arguments, "--crop", "136,0,24,18").out == "No action was found\n"


def test_several_videos_get_a_file_each(command, workspace):
    videos = ["day.mp4", "gone.mp4", "clips/down/1.mp4"]
    _, out, err = command("detect", "model.gbh", *videos, "-o", "{name}.csv", "--json", code=1)
    assert [row["path"] for row in json.loads(out)] == ["day.mp4"] * 3 + [videos[2]]
    assert "error: gone.mp4" in err
    assert sorted(path.name for path in workspace.glob("*.csv")) == ["1.csv", "day.csv"]


def test_several_videos_share_a_file_without_a_name(command, refusal, workspace):
    sway.write(Path("still.mp4"), sway.clip(None, 0))
    Path("out").mkdir()
    arguments = ["detect", "model.gbh", "day.mp4", "gone.mp4", "still.mp4"]
    command(*arguments, "-o", "out/all.csv", "-o", "all.json", "-o", "all.boris", code=1)
    rows = read_table("out/all.csv")
    assert [row["path"] for row in rows] == ["../day.mp4"] * 3 + ["../still.mp4"]
    assert list(filter(None, rows[-1].values())) == ["../still.mp4", "0.0 to 1.2"]
    assert triples(json.loads(Path("all.json").read_text())) == [
        *triples(rows[:3]),
        (0, 1.2, "background"),
    ]
    assert list(json.loads(Path("all.boris").read_text())["observations"]) == ["day", "still"]
    assert "put {name} in its name" in refusal(*arguments, "-o", "all.srt")
    assert "written twice" in refusal(*arguments, "-o", "a.csv", "-o", "out/../a.csv")


def test_namesakes_get_a_file_each(command, workspace):
    videos = ["day1/video.mp4", "day2/video.mp4", "a.mp4", "a.avi"]
    for seed, video in enumerate(map(Path, videos)):
        video.parent.mkdir(exist_ok=True)
        sway.write(video, sway.clip("down", seed))
    command("detect", "model.gbh", *videos, "-o", "{name}.csv")
    names = ["day1_video", "day2_video", "a_mp4", "a_avi"]
    assert [read_table(f"{name}.csv")[0]["path"] for name in names] == videos


def test_a_failed_output_does_not_lose_the_others(command, workspace):
    frames = sway.clip("down", 0, frames=60)
    write_video("gap.mkv", ((n / 25 + 86400 * (n >= 30), f) for n, f in enumerate(frames)))
    outputs = ["-o", "{name}.avi", "-o", "{name}.csv", "-o", "all.json"]
    _, out, err = command("detect", "model.gbh", "gap.mkv", "clips/down/1.mp4", *outputs, code=1)
    (error,) = (line for line in err.splitlines() if line.startswith("error"))
    assert error.startswith("error: cannot write gap.avi: .avi cannot hold a pause of 24 h")
    assert "down" in out
    assert not Path("gap.avi").exists()
    written = [Path(name).stat().st_mtime_ns for name in ("gap.csv", "1.csv", "all.json", "1.avi")]
    assert written == sorted(written)
