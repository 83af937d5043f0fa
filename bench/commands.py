"""What each command costs on a short small recording, a long one, and one of 1080 lines.

The recordings are Le2i's, joined. Each command is a whole process with one job, which starts from
an empty cache.
"""

import argparse
import tempfile
from pathlib import Path

from made_videos import FPS, write_enlarged, write_looped
from processes import GBHLFD, run
from shared_data import data_folder, print_header, print_row

import gbhlfd

DECODE = (
    "import sys; from pathlib import Path; from gbhlfd.evaluation.speed import bare_decode; "
    "bare_decode([Path(sys.argv[1])])"
)
# Size and loops of about half a minute.
INPUTS = {
    "30 s, 320x240": ((320, 240), 1),
    "10 minutes, 320x240": ((320, 240), 20),
    "1 minute, 1080p": ((1920, 1080), 2),
}
LOOP_FRAMES = 30 * FPS
# In each, {video} and {sheet} are the recording and its labels, and {out} is a new folder.
COMMANDS = {
    "`train`": "train {sheet} -o {out}/m.gbh --jobs 1",
    "`predict`": "predict {out}/m.gbh {video} --jobs 1",
    "`detect`": "detect {out}/m.gbh {video} -o {out}/t.csv --jobs 1",
    "`detect`, with a page": "detect {out}/m.gbh {video} -o {out}/t.html --jobs 1",
    "`summary`, with a page": "summary {out}/t.csv -o {out}/s.html",
    "`index`": "index {video} -o {out}/project --jobs 1",
    "`search`": "search {out}/project --like {video} --start 4 --end 6",
    "`show --model`": "show {video} --model {out}/m.gbh --start 4 --end 6 -o {out}/e.png",
}


def joined_falls():
    """The frames of one loop, and the falls in it."""
    frames, falls = [], []
    for sample in gbhlfd.read_datasets(data_folder() / "le2i.csv")[0].samples:
        offset = len(frames) / FPS
        if sample.label == "fall" and offset + sample.end < LOOP_FRAMES / FPS:
            falls.append((offset + sample.start, offset + sample.end))
            frames += [frame for _, frame in gbhlfd.read_video(sample.path)]
        if len(frames) >= LOOP_FRAMES:
            break
    return frames[:LOOP_FRAMES], falls


def write_input(folder, size, loops):
    frames, falls = joined_falls()
    loop = write_enlarged(folder / "loop.mp4", frames, size, FPS, "h264", {"preset": "superfast"})
    video = write_looped(folder / "video.mp4", loop, loops)
    starts = (turn * LOOP_FRAMES / FPS for turn in range(loops))
    rows = [f"{video},fall,{at + start},{at + end}" for at in starts for start, end in falls]
    (sheet := folder / "sheet.csv").write_text("\n".join(["path,label,start,end", *rows]))
    return video, sheet


def costs(size, loops):
    with tempfile.TemporaryDirectory() as out:
        video, sheet = write_input(Path(out), size, loops)
        yield run(GBHLFD[0], "-c", DECODE, video)
        for number, line in enumerate(COMMANDS.values()):
            words = (word.format(video=video, sheet=sheet, out=out) for word in line.split())
            yield run(*GBHLFD, *words, GBHLFD_CACHE=f"{out}/cache{number}")


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    columns = [list(costs(*each)) for each in INPUTS.values()]
    print_header("CPU seconds (peak MiB)", *INPUTS)
    for name, *runs in zip(["Only decoding", *COMMANDS], *columns, strict=True):
        print_row(name, *(f"{each.cpu_seconds:.1f} ({each.peak_mib:.0f})" for each in runs))


if __name__ == "__main__":
    main()
