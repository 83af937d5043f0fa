"""A picture of each event's start, in a folder that is kept under a size."""

import io
import re
from collections import deque
from pathlib import Path

from PIL import Image, ImageDraw

from gbhlfd.errors import GbhlfdError
from gbhlfd.labels.watch_log import Line
from gbhlfd.runtime.atomic import check_output, replacing
from gbhlfd.video import RawFrame, to_rgb
from gbhlfd.video.view import Area

_JPEG_QUALITY = 85
_LONGEST_PART = 40
# Only files with such names are counted, and ever deleted.
_OWN_NAME = re.compile(r"\d{4}-\d\d-\d\dT\d{6}_[\w-]+_[0-9a-f]{16}\.jpg")


class SnapshotFolder:
    def __init__(self, folder: Path, megabytes: float) -> None:
        if not megabytes > 0:
            raise GbhlfdError(f"--snapshots-mb must be above 0, got {megabytes:g}")
        if folder.exists() and not folder.is_dir():
            raise GbhlfdError(f"cannot save snapshots in {folder}: it is not a folder")
        folder.mkdir(parents=True, exist_ok=True)
        check_output(folder / "a snapshot.jpg", ())
        self._folder, self._most_bytes = folder.absolute(), megabytes * 1e6
        own = [(p.stat(), p) for p in self._folder.iterdir() if _OWN_NAME.fullmatch(p.name)]
        own.sort(key=lambda each: (each[0].st_mtime_ns, each[1]))
        self._oldest_first = deque((path, status.st_size) for status, path in own)
        self._bytes = sum(size for _, size in self._oldest_first)

    def path_for(self, line: Line) -> Path:
        moment = line["clock"][:19].replace(":", "")
        parts = filter(None, (line["source"], line["region"], line["label"]))
        # In bytes, as a name's limit is.
        short = (re.sub(r"\W+", "-", part).encode()[:_LONGEST_PART] for part in parts)
        middle = b"_".join(short).decode(errors="ignore")
        return self._folder / f"{moment}_{middle}_{line['id']}.jpg"

    def save(self, path: Path, frame: RawFrame, box: Area | None) -> None:
        jpeg = _jpeg(frame, box)
        if len(jpeg) > self._most_bytes:
            raise GbhlfdError("one picture is larger than --snapshots-mb")
        while self._bytes + len(jpeg) > self._most_bytes:
            oldest, size = self._oldest_first.popleft()
            self._bytes -= size
            oldest.unlink(missing_ok=True)
        self._folder.mkdir(exist_ok=True)
        with replacing(path) as temporary:
            temporary.write_bytes(jpeg)
        self._oldest_first.append((path, len(jpeg)))
        self._bytes += len(jpeg)


def _jpeg(frame: RawFrame, box: Area | None) -> bytes:
    image = Image.fromarray(to_rgb(frame))
    if box:
        x, y, width, height = box
        corners = x, y, x + width - 1, y + height - 1
        ImageDraw.Draw(image).rectangle(corners, outline="gold", width=max(image.height // 240, 2))
    jpeg = io.BytesIO()
    image.save(jpeg, "JPEG", quality=_JPEG_QUALITY)
    return jpeg.getvalue()
