"""Saves a small project and its video, for later releases to open.

Run it with the release that introduces a format: python -m released.make_project FOLDER
"""

import sys
from pathlib import Path

import numpy as np

import gbhlfd
import sway
from video.scene import write_video

REGIONS = {"whole": (0, 0, 160, 120), "part": (10, 0, 140, 120)}
IGNORE = [(0, 0, 8, 8), np.tri(30, 40, -25, bool)]
LABELS = 'path,start,end,label,region,crop\nday.mp4,1,3,across,whole,"0,0,160,120"\n'

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir()
    video = write_video(folder / "day.mp4", sway.recording(1), options={"crf": "30"})
    recipe = gbhlfd.Recipe("balanced", words=4, dimensions=12, codebook_sample=2000)
    clip = gbhlfd.Clip(video, regions=REGIONS, ignore=IGNORE)
    gbhlfd.Project.index(folder, [clip], recipe).labels_path.write_text(LABELS)
    (folder / "index/.lock").unlink(missing_ok=True)
